// How each file was read.

import { element } from "./fields.js";

const SHEETS_SHOWN = 12;
const DIRECTIONS = ["normal", "reversed", "middle", "unjudged"].map((direction) => `rating:${direction}`);
const count = (number) => number.toLocaleString("en");

// A choice becomes a line of the field for columns' roles, for this kind of input alone.
function roleChooser(sheet, column) {
  const role = sheet.roles[column];
  if (!sheet.choices.length) return role ?? "not used";
  const roles = [role, ...(role.startsWith("rating") ? DIRECTIONS : []), ...sheet.choices];
  const select = element("select", { ariaLabel: `Role of ${column}` }, ...[...new Set(roles)].map((its) => new Option(its, its)));
  select.onchange = () => {
    const [field, key] = [document.getElementById("field-read"), `${sheet.option}:${column}=`];
    const others = field.value.split("\n").filter((line) => line && !line.startsWith(key));
    field.value = [...others, key + select.value].join("\n");
  };
  return select;
}

function columnsTable(sheet) {
  const cells = (tag, texts) => texts.map((text) => element(tag, {}, text));
  const rows = sheet.columns.map((column) => {
    const isUsed = !(sheet.roles[column] ?? "ignore").startsWith("ignore");
    const examples = (sheet.examples[column] ?? []).map((text) => text.slice(0, 40)).join(" · ");
    return element("tr", { className: isUsed ? "" : "unused" }, ...cells("td", [column, roleChooser(sheet, column), examples]));
  });
  const header = element("tr", {}, ...cells("th", ["Column", "Read as", "First values"]));
  return element("div", { className: "scroll", tabIndex: 0 }, element("table", {}, header, ...rows));
}

function sheetDetails(sheet, position) {
  const facts = [`${count(sheet.used)} of ${count(sheet.read)} rows used`, ...sheet.layouts].join("; ");
  const leftOut = Object.entries(sheet.left_out).map(([reason, [rows, places]]) =>
    element("p", { className: "note" }, `${count(rows)} left out: ${reason}${places.length ? ` (${places.join(", ")})` : ""}`));
  const summary = element("summary", {}, sheet.file, " ", element("span", {}, facts));
  return element("details", { open: position === 0 }, summary, ...leftOut, sheet.columns.length ? columnsTable(sheet) : "");
}

export function showPreview(sheets, notes) {
  const note = (text) => element("p", { className: "note" }, text);
  sheets.sort((a, b) => (b.option === "files") - (a.option === "files"));
  const more = sheets.length - SHEETS_SHOWN;
  document.getElementById("preview").replaceChildren(
    ...sheets.slice(0, SHEETS_SHOWN).map(sheetDetails),
    ...(more > 0 ? [note(`And ${count(more)} more. The report's import log lists them all.`)] : []),
    ...notes.slice(0, SHEETS_SHOWN).map(([file, text]) => note(`${file}: ${text}`)),
    ...(sheets.length ? [] : [note("Nothing has been read yet.")]),
  );
}

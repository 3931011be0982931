// The form's fields: their values, what was matched for them, and their faults.

export const fields = new Map([...document.querySelectorAll(".field")].map((f) => [f.dataset.name, f]));
export const takesFiles = (field) => field.dataset.kind.startsWith("file");
const control = (field) => document.getElementById(`field-${field.dataset.name}`);
const labelOf = (field) => field.querySelector(".name").textContent;

// Text only ever enters the page as text nodes, so users' markup stays text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function valueOf(field) {
  const input = control(field);
  if (field.querySelector(".picker")) return [...field.querySelectorAll(":checked")].map((box) => box.value);
  if (input.type === "checkbox") return input.checked === input.defaultChecked ? "" : input.checked;
  if (input.type === "textarea") return input.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return input.value.trim();
}

export function values() {
  const typed = [...fields].filter(([, field]) => !takesFiles(field));
  return Object.fromEntries(typed.map(([name, f]) => [name, valueOf(f)]).filter(([, v]) => v.length !== 0));
}

export function setValues(given) {
  for (const [name, value] of Object.entries(given)) {
    const field = fields.get(name);
    const input = control(field);
    if (field.dataset.columnsOf) offerColumns(field, [], value);
    else if (input.type === "checkbox") input.checked = value;
    else if (Array.isArray(value)) input.value = value.join("\n");
    else if (typeof value === "object") input.value = Object.entries(value).map((p) => p.join("=")).join("\n");
    else input.value = value;
  }
}

function offerColumns(field, columns, chosen) {
  const offered = [...new Set([...columns, ...[chosen].flat().filter(Boolean)])];
  const list = field.querySelector(".picker div");
  const shown = list ? [...list.querySelectorAll("input")] : [...control(field).options].slice(1);
  // Rebuilding an unchanged list would take the keyboard's focus away.
  if (JSON.stringify(shown.map((item) => item.value)) === JSON.stringify(offered)) return;
  if (list) {
    const box = (value) => element("input", { type: "checkbox", value, checked: chosen.includes(value) });
    list.replaceChildren(...offered.map((name) => element("label", {}, box(name), name)));
  } else {
    const select = control(field);
    select.replaceChildren(select.options[0], ...offered.map((name) => new Option(name, name)));
    select.value = chosen;
  }
}

export function showMatches(sheets, matched) {
  for (const [name, field] of fields) {
    if (takesFiles(field)) continue;
    const input = control(field);
    const found = [matched[name] ?? []].flat().join(", ");
    const automatic = found ? `Automatic: ${found}` : "";
    if (field.dataset.columnsOf) {
      const own = sheets.filter((sheet) => (sheet.option ?? "files") === field.dataset.columnsOf);
      offerColumns(field, own.flatMap((sheet) => sheet.columns), valueOf(field));
    }
    if (input.tagName === "SUMMARY") input.textContent = valueOf(field).join(", ") || automatic || "Automatic";
    else {
      const [holder, hint] = input.options ? [input.options[0], "text"] : [input, "placeholder"];
      input.dataset.usual ??= holder[hint];
      holder[hint] = automatic || input.dataset.usual;
    }
    if (found) bringForward(field);
  }
}

function bringForward(field) {
  if (field.closest("#more")) document.getElementById("matched").append(field);
}

// Messages name options as the command does; here they are fields.
function inPageWords(message) {
  return message.replace(/--([a-z][a-z-]*)/g, (flag, name) => {
    const field = fields.get(name.replaceAll("-", "_"));
    return field ? `“${labelOf(field)}”` : flag;
  });
}

function takeAnswer(field, answer) {
  const input = control(field);
  input.value = input.type === "textarea" ? `${input.value}\n${answer}`.trim() : answer;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

export function showFaults(faults) {
  for (const list of document.querySelectorAll(".faults")) list.replaceChildren();
  for (const field of fields.values()) control(field).removeAttribute("aria-invalid");
  for (const { message, option, answer } of faults) {
    const field = fields.get(option);
    const list = field?.querySelector(".faults") ?? document.getElementById("faults");
    const accept = () => element("button", { type: "button", onclick: () => takeAnswer(field, answer) }, `Use ${answer}`);
    list.append(element("li", {}, inPageWords(message), ...(field && answer ? [" ", accept()] : [])));
    if (field) {
      control(field).setAttribute("aria-invalid", "true");
      bringForward(field);
    }
  }
}

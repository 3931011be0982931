// Uploads, previews and runs for one tab.

import { element, fields, setValues, showFaults, showMatches, takesFiles, values } from "./fields.js";
import { showPreview } from "./preview.js";

const form = document.querySelector("form");
const [runButton, cancelButton, status, result] = ["run", "cancel", "status", "result"].map((id) => document.getElementById(id));
const progress = form.querySelector("progress");
const GONE = "textclust is no longer running. Start it again, and open the address that it prints.";
let desk;
let uploads = Promise.resolve();
let latest = 0;
let running = false;

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject([{ message: GONE }]));
  if (response.status === 400) throw (await response.json()).faults;
  if (!response.ok) throw [{ message: await response.text() }];
  return response;
}

function fail(faults) {
  showFaults(Array.isArray(faults) ? faults : [{ message: GONE }]);
  const marked = form.querySelector(".field:has(.faults li)");
  busy(false, marked ? `Please see the message under “${marked.querySelector(".name").textContent}”.` : "");
  marked?.scrollIntoView({ block: "nearest" });
}

function busy(on, text, fraction = null) {
  status.textContent = text;
  progress.hidden = !on;
  if (fraction === null) progress.removeAttribute("value");
  else progress.value = fraction;
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// Resolves to the outcome, or to nothing when a later job has taken this one's place.
async function job(query, text) {
  const mine = ++latest;
  history.replaceState({ ...history.state, desk, values: values() }, "", form.dataset.analysis);
  busy(true, text);
  const response = await ask(`${desk}/job${query}`, { method: "POST", body: JSON.stringify(values()) });
  for await (const event of linesOf(response)) {
    if (mine !== latest) return null;
    if (!event.step) return event;
    busy(true, `${event.step}…`, event.fraction);
  }
  return null;
}

async function preview() {
  if (running) return;
  const outcome = form.querySelector(".uploads li") ? await job("", "Reading…") : { sheets: [], faults: [] };
  if (!outcome || outcome.cancelled) return;
  if (outcome.sheets) {
    showPreview(outcome.sheets, outcome.notes ?? []);
    showMatches(outcome.sheets, outcome.matched ?? {});
  }
  if (outcome.faults.length) throw outcome.faults;
  showFaults([]);
  const changed = result.hidden ? "Ready to run." : "Run again to bring any changes into the report.";
  busy(false, outcome.sheets.length ? changed : "");
}

async function run() {
  await uploads;
  running = runButton.disabled = true;
  cancelButton.hidden = false;
  cancelButton.focus({ preventScroll: true });
  showFaults([]);
  try {
    const outcome = await job("?run", "Starting…");
    if (outcome?.faults) throw outcome.faults;
    busy(false, outcome?.report ? "Finished." : "Cancelled. Your files are still here.");
    if (outcome?.report) showReport(outcome);
  } catch (faults) {
    fail(faults);
    form.querySelector("[aria-invalid]")?.focus();
  } finally {
    running = runButton.disabled = false;
    if (document.activeElement === cancelButton) runButton.focus({ preventScroll: true });
    cancelButton.hidden = true;
  }
}

function showReport({ report, files }) {
  history.replaceState({ ...history.state, finished: { report, files } }, "");
  const address = (name) => `${desk}/${report}/${name.split("/").map(encodeURIComponent).join("/")}`;
  for (const link of result.querySelectorAll("[data-file]")) link.href = address(link.dataset.file);
  const links = files.map((name) => element("a", { href: address(name), download: "" }, name));
  document.getElementById("downloads").replaceChildren(...links.map((link) => element("li", {}, link)));
  result.querySelector("iframe").contentWindow.location.replace(address("report.html"));
  result.hidden = false;
  result.querySelector("h2").focus({ preventScroll: true });
  result.scrollIntoView();
}

async function changeFile(method, option, name, body) {
  if (body?.size > form.dataset.mostBytes) throw [{ option, message: `${name} is larger than the page's limit.` }];
  showFiles(await (await ask(`${desk}/files/${option}?${new URLSearchParams({ name })}`, { method, body })).json());
}

function showFiles(listing) {
  for (const [option, names] of Object.entries(listing)) {
    const item = (name) => {
      const onclick = () => changeFile("DELETE", option, name).then(preview).catch(fail);
      return element("li", {}, name, element("button", { type: "button", ariaLabel: `Remove ${name}`, onclick }, "Remove"));
    };
    fields.get(option).querySelector(".uploads").replaceChildren(...names.map(item));
  }
}

// A name that is taken may be a corrected file, or a namesake from another folder.
function nameFor(option, name, added) {
  const field = fields.get(option);
  const taken = [...field.querySelectorAll(".uploads li")].map((item) => item.firstChild.textContent);
  const question = `There is already a file called ${name}. Keep both?\n\nOK keeps both. Cancel replaces the earlier one.`;
  if (field.dataset.kind === "file" || !taken.includes(name) || !(added.has(name) || confirm(question))) return name;
  let free = name;
  for (let copy = 2; taken.includes(free); copy++) free = name.replace(/(\.[^.]*(\.gz)?)?$/, ` (${copy})$&`);
  return free;
}

function upload(option, files) {
  uploads = uploads.then(async () => {
    const added = new Set();
    for (const file of files) {
      busy(true, `Adding ${file.name}…`);
      await changeFile("PUT", option, nameFor(option, file.name, added), file);
      added.add(file.name);
    }
    preview().catch(fail);
  }).catch(fail);
}

// The history entry keeps the desk, so a reload finds its uploads and report, and a new tab starts afresh.
async function start() {
  const isExample = location.search.includes("example");
  let state = history.state;
  if (!state) {
    const opened = await (await ask(`${form.dataset.analysis}/desks${location.search}`, { method: "POST" })).json();
    state = { desk: `desks/${opened.desk}`, values: opened.values };
  }
  desk = state.desk;
  setValues(state.values);
  showFiles(await (await ask(`${desk}/files`)).json());
  if (state.finished) showReport(state.finished);
  if (!form.querySelector(".uploads li")) return;
  preview().then(() => isExample && !running && run()).catch(fail);
}

for (const [option, field] of fields) {
  if (!takesFiles(field)) continue;
  const input = field.querySelector("input");
  input.onchange = (event) => {
    event.stopPropagation();
    upload(option, [...input.files]);
    input.value = "";
  };
  field.ondragover = () => field.classList.add("over");
  field.ondragleave = () => field.classList.remove("over");
  field.ondrop = (event) => {
    field.classList.remove("over");
    const isFolder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (isFolder) fail([{ option, message: "Open the folder, select its files, and drop those here." }]);
    else upload(option, [...event.dataTransfer.files]);
  };
}
// A file dropped beside its field would otherwise replace the page.
window.ondragover = window.ondrop = (event) => event.preventDefault();
form.onchange = () => preview().catch(fail);
form.onsubmit = (event) => {
  event.preventDefault();
  run();
};
cancelButton.onclick = () => ask(`${desk}/job`, { method: "DELETE" }).catch(fail);
uploads = start().catch(fail);

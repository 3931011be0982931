// Sends each change to the server, in order, and shows the screen that the server then makes.
// The tab keeps nothing but the requests that are on their way.

import { chosenFiles, droppedFiles } from "./files.js";
import { morph } from "./morph.js";

const [POLL_MS, TYPING_MS] = [400, 500];
const GONE = "textclust does not answer, so nothing is saved now. Start it again: your studies are kept.";
const main = document.querySelector("main");
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
let [queue, pending, changes, timer] = [Promise.resolve(), 0, 0, 0];

function warn(message, kind = "fault") {
  const alert = document.getElementById("alert");
  Object.assign(alert, { textContent: message, hidden: !message, className: kind });
}

async function send(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Error(GONE)));
  if (response.ok || response.type === "opaqueredirect") return response;
  throw new Error(parsed(await response.text()).getElementById("refusal")?.textContent ?? GONE);
}

function enqueue(change, pause = 0) {
  [pending, changes, main.dataset.busy] = [pending + 1, changes + 1, ""];
  clearTimeout(timer);
  warn("");
  const settle = (hasLeft) => (pending -= 1) || hasLeft || (timer = setTimeout(refresh, pause));
  queue = queue.then(change).catch((error) => warn(error.message)).then(settle);
}

async function refresh() {
  clearTimeout(timer);
  const seen = changes;
  try {
    const page = parsed(await (await send(location.href)).text());
    if (pending || seen !== changes) return; // It is out of date already.
    const focused = document.activeElement;
    const around = focused.parentElement?.closest("[tabindex='-1']");
    morph(main, page.querySelector("main"));
    if (!focused.isConnected) around?.focus({ preventScroll: true });
    document.title = page.title;
  } catch (error) {
    return warn(error.message);
  }
  if ("busy" in main.dataset) timer = setTimeout(refresh, POLL_MS);
}

// Returns whether the server sent the tab to another screen.
async function post(address, body) {
  const { url } = await send(address, { method: "POST", body });
  const isElsewhere = new URL(url).pathname !== location.pathname || new URL(url).search !== location.search;
  if (isElsewhere) location.assign(url);
  return isElsewhere;
}

const bodyOf = (form, button) => new URLSearchParams(new FormData(form, button));

function save({ target, type }) {
  const isTyped = target.matches("[type=text], textarea");
  if (!target.form || !("autosave" in target.form.dataset) || isTyped !== (type === "input")) return;
  const [address, body] = [target.form.getAttribute("action"), bodyOf(target.form)];
  const options = { method: "POST", body, redirect: "manual", keepalive: true };
  enqueue(async () => void (await send(address, options)), isTyped ? TYPING_MS : 0);
}

function upload(slot, files) {
  const { option, study, mostBytes } = slot.dataset;
  enqueue(async () => {
    const found = await files;
    const [large] = found.find(([, file]) => file.size > mostBytes) ?? [];
    if (large) throw new Error(`${large} is over ${mostBytes / 2 ** 30} GB. Split it.`);
    if (!found.length) throw new Error("There is no file in that.");
    const stay = (event) => event.preventDefault();
    addEventListener("beforeunload", stay);
    try {
      for (const [name, body] of found) {
        warn(`Adding ${name}…`, "banner");
        await send(`${study}upload?${new URLSearchParams({ option, name })}`, { method: "PUT", body });
      }
    } finally {
      removeEventListener("beforeunload", stay);
    }
    warn("");
    return post(`${study}admit?${new URLSearchParams({ option })}`);
  });
}

main.addEventListener("input", save);
main.addEventListener("change", save);
main.addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !target.files.length) return;
  upload(target.closest(".slot"), chosenFiles(target));
  target.value = "";
});
main.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const [address, body] = [form.getAttribute("action"), bodyOf(form, event.submitter)];
  enqueue(async () => {
    const hasLeft = await post(address, body);
    if (!("autosave" in form.dataset)) form.reset();
    return hasLeft;
  });
  if ("next" in form.dataset && !event.submitter?.name) form.nextElementSibling.querySelector(".accept, a")?.focus();
});
// A link waits for the changes that are on their way.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a:not([download], [target], [href^='#'])");
  if (!link || !pending || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  queue.then(() => location.assign(link.href));
});
// A file that misses its place must not open in the tab.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const slot = event.target.closest?.(".slot");
    if (kind === "dragover") event.dataTransfer.dropEffect = slot ? "copy" : "none";
    else if (slot) upload(slot, droppedFiles(event.dataTransfer));
  });
}
// Another tab may have changed the study meanwhile.
addEventListener("pageshow", (event) => event.persisted && refresh());
document.addEventListener("visibilitychange", () => document.hidden || refresh());
if ("busy" in main.dataset) timer = setTimeout(refresh, POLL_MS / 2);

// The files that were chosen or dropped, each with its path inside any folder.

const isHidden = (path) => /(^|\/)(\.|~\$|__MACOSX)/.test(path);
const visible = (files) => files.filter(([path]) => !isHidden(path));
const awaited = (source, method) => new Promise((done, failed) => source[method](done, failed));

export function chosenFiles(input) {
  return visible([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
}

export async function droppedFiles(transfer) {
  // The items are gone once the event has passed, so all are taken before any is awaited.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const lists = found.map(([entry, file]) => (entry?.isDirectory ? below(entry) : [[file.name, file]]));
  return visible((await Promise.all(lists)).flat());
}

async function below(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await awaited(entry, "file")]];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await awaited(reader, "readEntries")).length; ) {
    for (const inner of batch) files.push(...(await below(inner)));
  }
  return files;
}

// Makes the page equal to a newer copy of itself, without moving the focus or closing anything.

const FIELDS = "select, textarea, input[type=text], input[type=checkbox]";

export function morph(old, fresh) {
  const isField = old.matches(FIELDS);
  const property = old.type === "checkbox" ? "checked" : "value";
  // A saved field shows what the server holds, unless it is being typed in.
  const isSaved = isField && "autosave" in old.form.dataset && old !== document.activeElement;
  const value = (isSaved ? fresh : old)[property];
  copyAttributes(old, fresh);
  copyChildren(old, fresh);
  if (isField && old[property] !== value) old[property] = value;
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open") {
      // What the user closed stays closed, unless it has a fault to show.
      if (value !== null && fresh.querySelector(".fault, .doubt")) old.open = true;
    } else if (value === null) old.removeAttribute(name);
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// Elements are matched by id, or else in their order among those of the same tag. One that is
// matched is not moved, which would blur it or reload its frame; the text around it is made anew.
function copyChildren(old, fresh) {
  if (old.innerHTML === fresh.innerHTML && !old.querySelector(FIELDS)) return;
  const key = (node) => `${node.nodeName}#${node.getAttribute("id")}`;
  const spare = Map.groupBy(old.children, key);
  const matchOf = (node) => node.nodeType === Node.ELEMENT_NODE && spare.get(key(node))?.shift();
  const pairs = [...fresh.childNodes].map((node) => [matchOf(node), node]);
  const kept = new Set(pairs.map(([match]) => match));
  for (const node of [...old.childNodes]) if (!kept.has(node)) node.remove();
  let next = old.firstChild;
  for (const [match, node] of pairs) {
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match || node, next);
    if (match) morph(match, node);
  }
}

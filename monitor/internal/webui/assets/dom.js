// Every string reaches the page through append or setAttribute, and never as markup.
// Attributes are a class name, or an object. Children that are false or empty are left out.
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes ?? {};
  for (const [name, value] of Object.entries(named)) {
    if (value !== "") node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

// patch gives a parent the wanted children by changing those that it has. Replacing them would
// lose a click that is under way, the focus, and any text that is selected.
export function patch(parent, wanted) {
  const unused = [...parent.childNodes];
  const children = wanted.filter(Boolean).map((node) => {
    const i = unused.findIndex((old) => old.nodeName === node.nodeName && old.id === node.id);
    return i < 0 ? node : update(unused.splice(i, 1)[0], node);
  });
  for (const old of unused) old.remove();
  children.forEach((child, i) => {
    if (parent.childNodes[i] !== child) parent.insertBefore(child, parent.childNodes[i] ?? null);
  });
}

function update(old, wanted) {
  if (old.isEqualNode(wanted)) return old;
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = wanted.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) old.setAttribute(name, value);
  patch(old, [...wanted.childNodes]);
  return old;
}

export const count = (n) => n.toLocaleString("en-US");
export const percent = (share) => `${Math.floor(100 * share)}%`;
export const empty = (text) => element("p", "empty", text);
export const figure = (name, value, className) => element("div", className, element("dt", "", name), element("dd", "", value));
export const bar = (share, label) => element("progress", { value: share, "aria-label": label });

export function bytes(n) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const step = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), units.length - 1);
  return `${(n / 1024 ** step).toFixed(step ? 1 : 0)} ${units[step]}`;
}

export function duration(nanoseconds) {
  const ms = nanoseconds / 1e6;
  if (ms < 1000) return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  if (ms < 60000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60000)} min ${Math.floor(ms / 1000) % 60} s`;
}

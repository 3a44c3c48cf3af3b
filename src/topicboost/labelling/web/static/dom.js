// Building the page. Strings always become text nodes, so users' text is never read as markup.

const SVG = "http://www.w3.org/2000/svg";

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** An element, such as el("p.quiet.small", {title: "…"}, "text"). Attributes named on… are listeners. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS(SVG, tag), attributes, children);
}

/** Replace a node's children. Lists are flattened, and false, null and "" are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Redraw a node only when its data has changed, so that it keeps the focus and the scroll position. */
export function redraw(node, data, draw) {
  const drawn = JSON.stringify(data);
  if (node.drawn === drawn) return;
  node.drawn = drawn;
  fill(node, draw());
}

export function button(text, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, text);
}

export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return el(selector, { onsubmit }, children);
}

export function textBox(attributes) {
  return el("input", { type: "text", dir: "auto", autocomplete: "off", ...attributes });
}

export const field = (name, control) => el("label.field", {}, el("span", {}, name), control);
export const tag = (name) => el("bdi.tag", {}, name);
export const key = (name) => el("kbd", { "aria-hidden": "true" }, name);
export const busy = (text) => el("p.state", { role: "status" }, el("span.spinner"), text);
export const link = (screen, text) => el("a.button.primary", { href: `#${screen}` }, text);

export function empty(heading, ...more) {
  return el("div.card.state", {}, el("h2", {}, heading), more);
}

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// A model is never quite certain, so nothing is rounded up to 100%.
export const percent = (share) => `${Math.min(Math.round(100 * share), share < 1 ? 99 : 100)}%`;
export const folded = (text) => text.normalize("NFKC").toLowerCase().trim();
export const keywordsIn = (text) =>
  text
    .split(/[,;，、；،\n]/)
    .map((word) => word.trim())
    .filter(Boolean);

/** Show a modal dialog, which is removed when it closes. */
export function showDialog(heading, ...children) {
  const dialog = el("dialog.card", { "aria-label": heading, onclose: () => dialog.remove() });
  document.body.append(fill(dialog, el("h2", { dir: "auto" }, heading), children));
  dialog.showModal();
  return dialog;
}

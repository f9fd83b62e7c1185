// Elements are built from values and never from markup, so whatever a user or an engine wrote stays text.

export const PLAYERS = ["White", "Black"];

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [key, text] of Object.entries(value)) element.style.setProperty(key, text);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, ...children);
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** Replaces the children. Lists are flattened, and false, null and "" are left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** As put, but the keyboard's focus stays with the element of the same data-target or data-key. */
export function redraw(element, ...children) {
  const { target, key } = element.contains(document.activeElement) ? document.activeElement.dataset : {};
  put(element, ...children);
  if (target) findTarget(element, target)?.focus({ preventScroll: true });
  else if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const findTarget = (root, target) => root.querySelector(`[data-target="${CSS.escape(target)}"]`);

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

let toastTimer;

export function toast(message) {
  const element = document.getElementById("toast");
  element.textContent = message;
  // Shown afresh, it lies over any dialog.
  element.togglePopover(false);
  element.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), 3000 + 50 * message.length);
}

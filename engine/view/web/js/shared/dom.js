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
  const hadFocus = element.contains(document.activeElement);
  const { target, key } = hadFocus ? document.activeElement.dataset : {};
  put(element, ...children);
  if (target) findTarget(element, target)?.focus({ preventScroll: true });
  else if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  if (hadFocus) recoverFocus();
}

/** If what had the focus is gone, gives it to the board, or else to the first thing that there is to do. */
export function recoverFocus() {
  if (document.activeElement !== document.body) return;
  const root = document.querySelector("dialog[open]") ?? document.querySelector("main");
  const wanted = ['.arena .cell[tabindex="0"]', "button.primary", "button:not([inert] *), a"];
  wanted
    .map((selector) => root.querySelector(selector))
    .find(Boolean)
    ?.focus({ preventScroll: true });
}

/** A button that is switched off so can keep the focus. It hears no clicks. */
export const enable = (element, enabled) => element.setAttribute("aria-disabled", !enabled);

/** A message with its full stop and its capital. A first word that may be a name or a path is left as it is. */
export const sentence = (text) =>
  text.replace(/^[a-z](?=[a-z]*(?:[ :]|$))/, (letter) => letter.toUpperCase()).replace(/(?<![.!?])$/, ".");

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const findTarget = (root, target) => root.querySelector(`[data-target="${CSS.escape(target)}"]`);

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

let toastTimer;

/** `offer` is a button's label and its action. */
export function toast(message, offer) {
  const element = document.getElementById("toast");
  const hide = () => element.togglePopover(false);
  const accept = () => {
    hide();
    offer[1]();
  };
  put(element, sentence(message), offer && button(offer[0], accept));
  // Shown afresh, it lies over any dialog.
  hide();
  element.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, (offer ? 8000 : 3000) + 50 * message.length);
}

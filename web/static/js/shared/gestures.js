// Clicks, keys and drags on anything with a data-target.

import { html } from "./dom.js";

const DRAG_PIXELS = 6;
const DOUBLE_CLICK_PIXELS = 16;

/**
 * Makes a double click act once, whatever its first half has put under the pointer, and a held Enter too.
 * Text, and anything within data-repeats, hears every click.
 */
export function guardClicks() {
  let first = null;
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const isSecondHalf = ({ detail, clientX, clientY, target }) =>
    detail > 0 &&
    detail % 2 === 0 &&
    first &&
    Math.hypot(clientX - first.clientX, clientY - first.clientY) < DOUBLE_CLICK_PIXELS &&
    target.closest("button, a, label, select, input[type=range], input[type=file]") &&
    !(first.repeats && target.closest("[data-repeats]"));
  const on = (type, handler) => addEventListener(type, handler, { capture: true });
  on("mousedown", (event) => isSecondHalf(event) && swallow(event));
  on("click", (event) => {
    const { detail, clientX, clientY, target } = event;
    if (isSecondHalf(event) || target.closest('[aria-disabled="true"]')) swallow(event);
    if (detail % 2) first = { clientX, clientY, repeats: target.closest("[data-repeats]") !== null };
  });
  on("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !event.target.closest("textarea, [data-repeats]")) swallow(event);
  });
}

/** Notes whether the person is working with a pointer. Tab, Enter and Space say that they are not. */
export function watchPointer() {
  const note = (isPointing) => document.documentElement.classList.toggle("pointing", isPointing);
  addEventListener("pointerdown", () => note(true), { capture: true });
  addEventListener("keydown", ({ key }) => ["Tab", "Enter", " "].includes(key) && note(false), { capture: true });
}

export const isPointing = () => document.documentElement.classList.contains("pointing");

const targetOf = (element) => element?.closest("[data-target]")?.dataset.target;

/** `lift(target)` says whether the target may be dragged; `drop(from, to)` has no `to` if it landed on nothing. */
export function listen(root, { tap, lift, drop, hover = () => {}, cancel = () => {} }) {
  let dragged = false;
  root.addEventListener("keydown", (event) => event.key === "Escape" && cancel());
  root.addEventListener("click", (event) => {
    const target = targetOf(event.target);
    if (target && !(dragged && event.detail)) tap(target, !event.detail);
  });
  root.addEventListener("pointerover", (event) => hover(targetOf(event.target)));
  root.addEventListener("focusin", (event) => hover(targetOf(event.target)));
  root.addEventListener("pointerdown", (down) => {
    dragged = false;
    const source = down.target.closest("[data-target]");
    if (!source || down.button !== 0) return;
    const ended = new AbortController();
    let ghost = null;
    const on = (type, handler) => document.addEventListener(type, handler, { signal: ended.signal });
    const end = (to) => {
      ended.abort();
      ghost?.remove();
      source.classList.remove("lifted");
      if (ghost) drop(source.dataset.target, to);
    };
    on("pointermove", ({ clientX, clientY }) => {
      if (!ghost && Math.hypot(clientX - down.clientX, clientY - down.clientY) > DRAG_PIXELS) {
        if (!lift(source.dataset.target)) return end();
        ghost = ghostOf(source);
        dragged = true;
      }
      if (ghost) ghost.style.translate = `${clientX}px ${clientY}px`;
    });
    on("pointerup", (up) => end(targetOf(document.elementFromPoint(up.clientX, up.clientY))));
    on("pointercancel", () => end(source.dataset.target));
  });
}

function ghostOf(source) {
  const picture = (source.querySelector(".piece") ?? source.querySelector(".ground"))?.cloneNode(true);
  const ghost = html("div", { class: "ghost", style: { "--size": `${source.offsetWidth}px` } }, picture);
  source.classList.add("lifted");
  document.body.append(ghost);
  return ghost;
}

// Clicks, keys and drags on anything with a data-target.

import { html } from "./dom.js";

const DRAG_PIXELS = 6;

const targetOf = (element) => element?.closest("[data-target]")?.dataset.target;

/** `lift(target)` says whether the target may be dragged; `drop(from, to)` has no `to` if it landed on nothing. */
export function listen(root, { tap, lift, drop, hover = () => {} }) {
  let dragged = false;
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
    on("pointercancel", () => end());
  });
}

function ghostOf(source) {
  const picture = (source.querySelector(".piece") ?? source.querySelector(".ground"))?.cloneNode(true);
  const ghost = html("div", { class: "ghost", style: { "--size": `${source.offsetWidth}px` } }, picture);
  source.classList.add("lifted");
  document.body.append(ghost);
  return ghost;
}

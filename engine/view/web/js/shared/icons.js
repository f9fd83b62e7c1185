import { button, svg } from "./dom.js";

const OUTLINES = {
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  comment: "M4 5h16v11H11l-4 4v-4H4z",
  promote: "M5 4h14M12 20V9M7 14l5-5 5 5",
  bin: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  restore: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  save: "M12 4v11M7 10l5 5 5-5M5 20h14",
  first: "M6 6v12M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  earlier: "M6 15l6-7 6 7",
  later: "M6 9l6 7 6-7",
  close: "M6 6l12 12M18 6L6 18",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: OUTLINES[name] }));

export const iconButton = (name, label, onclick, attributes = {}) =>
  button(icon(name), onclick, { class: "quiet", "aria-label": label, title: label, ...attributes });

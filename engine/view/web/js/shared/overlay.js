// What is drawn over the board: the last move and its effects, hints, routes and lines of fire.

import { html, svg } from "./dom.js";

const SLIDE_MS = 220;
const EFFECT_MS = 350;

const points = (board, cells) => cells.map((cell) => board.middle(cell).join(",")).join(" ");

export const trail = (board, cells, kind) => svg("polyline", { class: `trail ${kind}`, points: points(board, cells) });

/** An arrow along the cells, or a ring if there is only one. */
export function arrow(board, cells, kind) {
  const spots = cells.map((cell) => board.middle(cell));
  const [x, y] = spots.pop();
  if (!spots.length) return svg("circle", { class: `ring ${kind}`, cx: x, cy: y, r: 0.46 });
  const angle = Math.atan2(y - spots.at(-1)[1], x - spots.at(-1)[0]);
  const neck = [x - 0.36 * Math.cos(angle), y - 0.36 * Math.sin(angle)];
  return svg(
    "g",
    { class: `arrow ${kind}` },
    svg("polyline", { points: [...spots, neck].join(" ") }),
    svg("path", { d: "M0 0l-.4 .23v-.46z", transform: `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})` }),
  );
}

/** An outline round a straight run of cells. */
function capsule(board, { kind, cells }, order) {
  const [[x, y], [toX, toY]] = [board.middle(cells[0]), board.middle(cells.at(-1))];
  const diagonal = x !== toX && y !== toY;
  const half = diagonal ? 0.42 : 0.5 - 0.04 * (order % 3);
  return svg("rect", {
    class: `construct ${kind}`,
    x: -half,
    y: -half,
    width: Math.hypot(toX - x, toY - y) + 2 * half,
    height: 2 * half,
    rx: diagonal ? half : 0.2,
    transform: `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`,
    style: { "animation-delay": `${order * EFFECT_MS}ms` },
  });
}

const constructs = (view) => view.effects.filter((effect) => effect.label && effect.kind !== "check");

export function drawEffects(board, view) {
  const shots = view.effects.filter(({ kind }) => kind === "shot").map(({ cells }) => arrow(board, cells, "shot"));
  const routes = view.effects
    .filter(({ label, cells }) => !label && cells.length > 2)
    .map(({ cells }) => trail(board, cells, "last"));
  return svg(
    "g",
    {},
    shots,
    routes,
    constructs(view).map((effect, order) => capsule(board, effect, order)),
  );
}

/** Plays the last move's animations, and returns how many milliseconds it takes to see them. */
export function playEffects(board, view, slide) {
  for (const { kind, cells } of view.effects) {
    const [toX, toY] = board.spots.get(cells.at(-1));
    const offsets = cells
      .map((cell) => board.spots.get(cell))
      .map(([x, y]) => ({ translate: `${(x - toX) * 100}% ${(y - toY) * 100}%`, zIndex: 3 }));
    if (kind === "place" || (kind === "swap" && cells.length === 1))
      board.animate(cells[0], { scale: [1.35, 1], opacity: [0, 1] }, { duration: SLIDE_MS });
    else if (slide && ["move", "capture", "swap"].includes(kind))
      board.animate(cells.at(-1), offsets, { duration: SLIDE_MS * Math.max(1, 0.7 * (cells.length - 1)) });
  }
  constructs(view).forEach(({ kind, cells, label }, order) => {
    const delay = order * EFFECT_MS;
    if (kind === "take")
      for (const cell of cells.slice(1, -1))
        board.animate(cell, { scale: ["0 1", "1 1"] }, { duration: EFFECT_MS, delay });
    const [[x, y], [toX, toY]] = [board.middle(cells[0]), board.middle(cells.at(-1))];
    const style = { "--x": (x + toX) / 2, "--y": (y + toY) / 2, "--order": order, "animation-delay": `${delay}ms` };
    board.surface.append(
      html(
        "span",
        { class: `shout ${kind}`, style, "aria-hidden": true, onanimationend: (event) => event.target.remove() },
        label,
      ),
    );
  });
  const count = constructs(view).length;
  return 2 * SLIDE_MS + (count && 700 + count * EFFECT_MS);
}

// A piece with a diagram of its moves, and the key to such diagrams.

import { html, svg } from "./dom.js";

const REACH = 4;
const MEANINGS = { capture: "moves or captures", move: "only moves", shot: "only attacks" };

const mark = (kind, cx, cy) => svg("circle", { class: `reach ${kind}`, cx, cy, r: kind === "shot" ? 0.36 : 0.26 });

/** The piece among the cells that it reaches on an empty board, or alone where that depends on the board. */
export function drawPortrait(art, piece) {
  if (!piece.diagram.length) return html("span", { class: "portrait" }, art.piece(piece));
  const side = 2 * REACH + 1;
  const squares = Array.from(
    { length: side * side },
    (_, index) => index % 2 === 0 && svg("rect", { x: index % side, y: Math.floor(index / side), width: 1, height: 1 }),
  );
  const marks = piece.diagram
    .filter(([right, forward]) => Math.max(Math.abs(right), Math.abs(forward)) <= REACH)
    .map(([right, forward, kind]) => mark(kind, REACH + right + 0.5, REACH - forward + 0.5));
  return html(
    "span",
    { class: "portrait diagram" },
    svg("svg", { viewBox: `0 0 ${side} ${side}`, "aria-hidden": true }, squares, marks),
    art.piece(piece),
  );
}

/** For the marks in one piece's diagram, or for all. */
export function drawKey(piece) {
  const kinds = Object.keys(MEANINGS).filter((kind) => !piece || piece.diagram.some((square) => square[2] === kind));
  const entry = (kind) =>
    html("span", {}, svg("svg", { viewBox: "0 0 1 1", "aria-hidden": true }, mark(kind, 0.5, 0.5)), MEANINGS[kind]);
  return kinds.length > 0 && html("p", { class: "key" }, kinds.map(entry));
}

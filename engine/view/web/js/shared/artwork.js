// A game's artwork, or plain artwork where it has none.
//
// art.js may export drawPiece(piece) and drawGround(key), which return SVG nodes for a square of 100 by 100,
// and `examples`: for each line of the primer, pieces to show before it. pieceOfMove(text, side) may give
// a piece to show beside a move's text.

import { svg } from "./dom.js";

const plainArt = {
  drawPiece: (piece) => [
    svg("circle", { class: "figure", cx: 50, cy: 50, r: 37 }),
    svg("text", { x: 50, y: 51, "font-size": 44 }, piece.letter),
  ],
  drawGround: () => null,
  examples: [],
  pieceOfMove: () => null,
};

/** `script` is what the game's art.js exports, if it has one. */
export function artOf(name, script) {
  const { drawPiece, drawGround, examples, pieceOfMove } = { ...plainArt, ...script };
  const square = (kind, nodes) => svg("svg", { class: kind, viewBox: "0 0 100 100", "aria-hidden": true }, nodes);
  const piece = (piece) => square(`piece side-${piece.side}`, drawPiece(piece));
  return {
    name,
    examples,
    piece,
    movePicture: ({ text, side }) => [pieceOfMove(text, side)].filter(Boolean).map(piece),
    ground: (key) => square("ground", drawGround(key)),
  };
}

/** A function that gives a copy of a group of an SVG file, by its name, or null if the file has no such group. */
export async function loadSprites(url) {
  const sheet = new DOMParser().parseFromString(await (await fetch(url)).text(), "image/svg+xml");
  return (name) => {
    const copy = sheet.getElementById(name.toLowerCase().replaceAll(" ", "-"))?.cloneNode(true);
    copy?.removeAttribute("id");
    return copy ?? null;
  };
}

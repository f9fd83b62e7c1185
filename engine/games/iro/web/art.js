// Each colour has a shape too, on squares and on pieces, for players who cannot tell the colours apart.

import { svg } from "../../js/shared/dom.js";

const SHAPES = {
  b: "M0-9.3a9.3 9.3 0 0 1 0 18.6a9.3 9.3 0 0 1 0-18.6z",
  g: "M0-11L11 8H-11z",
  r: "M-8.3-8.3h16.6v16.6h-16.6z",
  y: "M0-11.5l3.6 7.2 7.9 1.2-5.7 5.6 1.3 7.9L0 6.6l-7.1 3.8 1.3-7.9-5.7-5.6 7.9-1.2z",
};
const GEM_PLACES = ["50 30.5", "33.5 58", "66.5 58"];

export const drawGround = (colour) =>
  svg("path", { class: "emblem", d: SHAPES[colour], transform: "translate(13 13) scale(.72)" });

export const drawPiece = (piece) => [
  svg("circle", { class: "iro-disc", cx: 50, cy: 50, r: 39.5 }),
  [...piece.look.colours].map((colour, index) =>
    svg("path", {
      class: `gem gem-${colour}`,
      d: SHAPES[colour],
      transform: `translate(${GEM_PLACES[index]}) scale(1.27)`,
    }),
  ),
  svg("text", { x: 50, y: 79, "font-size": 14 }, piece.letter),
];

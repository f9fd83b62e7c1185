import { loadSprites } from "../../js/shared/artwork.js";
import { svg } from "../../js/shared/dom.js";

const sprite = await loadSprites(new URL("pieces.svg", import.meta.url));

export const drawGround = sprite;

export const drawPiece = (piece) => [
  svg("circle", { class: piece.letter === "K" ? "unit-disc royal" : "unit-disc", cx: 50, cy: 50, r: 37 }),
  svg("g", { class: "stamp", transform: "translate(21 21) scale(.58)" }, sprite(piece.name)),
  piece.look.stuck && [
    svg("path", { class: "flood", d: "M10 66q10-9 20 0t20 0 20 0 20 0v16q0 10-10 10H20q-10 0-10-10z" }),
    svg("text", { class: "stuck", x: 50, y: 81 }, "STUCK"),
  ],
];

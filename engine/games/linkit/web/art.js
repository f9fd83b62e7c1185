import { svg } from "../../js/shared/dom.js";

const DEGREES = { N: 0, E: 90, S: 180, W: 270 };

export const drawGround = () => svg("rect", { class: "vacancy", x: 9, y: 9, width: 82, height: 82, rx: 13 });

export const drawPiece = (piece) => [
  svg("rect", { class: "tile-depth", x: 6, y: 9, width: 88, height: 87, rx: 14 }),
  svg("rect", { class: "tile-face", x: 6, y: 5, width: 88, height: 86, rx: 14 }),
  svg("path", {
    class: "tile-arrow",
    d: "M0-29L26 1H10v26h-20V1h-16z",
    transform: `translate(50 48) rotate(${DEGREES[piece.letter]})`,
  }),
];

const row = (letters) => [...letters].map((letter) => ({ letter: letter.toUpperCase(), side: Number(letter > "Z") }));

export const examples = ["", "EnsW", "EW", "NESN"].map(row);

export const pieceOfMove = (text, side) => (text[0] in DEGREES ? { letter: text[0], side } : null);

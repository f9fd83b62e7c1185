// The choices that finish a move, such as a promotion's piece or a tile's direction.

import { ARROW_KEYS } from "../shared/board.js";
import { findTarget, html } from "../shared/dom.js";

const LEAST_PIXELS = 42;
const WHEEL_REACH = 1.5; // in choices, from its middle

export const drawChoice = (art, { target, label, piece, offset }) =>
  html(
    "button",
    {
      type: "button",
      class: piece ? "choice pictured" : "choice",
      "data-target": target,
      "aria-label": label,
      title: label,
      style: offset ? { "--dx": offset[0], "--dy": -offset[1] } : {},
    },
    piece ? art.piece(piece) : label,
  );

/** A wheel round the cell where one fits the screen, and else a strip beside it. Neither covers the cell's middle. */
export function drawPicker(board, cell, choices) {
  const box = findTarget(board.cells, cell).getBoundingClientRect();
  const size = Math.max(0.86 * box.width, LEAST_PIXELS);
  const [middleX, middleY] = [box.x + box.width / 2, box.y + box.height / 2];
  const room = Math.min(middleX, middleY, innerWidth - middleX, innerHeight - middleY);
  const isWheel = choices.every((choice) => choice.offset) && room >= WHEEL_REACH * size;
  const [x, y] = board.middle(cell);
  const buttons = choices.map((choice) => drawChoice(board.art, choice));
  const walk = (event) => {
    const step = ARROW_KEYS[event.key];
    if (!step && !["Home", "End"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) return;
    const pointed = choices.findIndex(({ offset }) => offset?.[0] === step[0] && offset[1] === -step[1]);
    const next = (buttons.indexOf(event.target) + step[0] + step[1] + buttons.length) % buttons.length;
    buttons[isWheel && pointed >= 0 ? pointed : next].focus();
  };
  const shape = isWheel ? "compass" : y < board.height / 2 ? "strip below" : "strip above";
  const style = { "--x": x, "--y": y, "--count": buttons.length, "--size": `${size}px` };
  return html("div", { class: `picker ${shape}`, style, onkeydown: walk }, buttons);
}

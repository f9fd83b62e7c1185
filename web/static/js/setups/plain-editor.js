// The editor of a game that has none of its own: the setup as text, beside the position that it would make.

import { ask, attempt } from "../shared/api.js";
import { Board } from "../shared/board.js";
import { html } from "../shared/dom.js";

function mount({ art, side, token, onChange }) {
  const board = new Board(art);
  const input = html("input", { class: "code", "aria-label": "Setup", value: token, spellcheck: "false" });
  // A setup that breaks a rule leaves the last picture; the screen says what is wrong with it.
  const preview = () =>
    attempt(html("p"), async () => {
      const { fen } = await ask("setup/join", { game: art.name, setups: [input.value, input.value] });
      board.draw((await ask("position", { game: art.name, fen })).view, side === 1);
    });
  input.addEventListener("input", () => {
    onChange(input.value);
    preview();
  });
  preview();
  return { board: board.element, tools: input };
}

export const steps = [
  { title: "write your setup", help: "The rules give its notation. The board shows it for both sides.", mount },
];

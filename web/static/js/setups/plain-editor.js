// The editors of a game that has none of its own: a setup or a FEN as text, beside the position that it would make.

import { ask, attempt } from "../shared/api.js";
import { Board } from "../shared/board.js";
import { html } from "../shared/dom.js";

const textEditor =
  (label, fenOf) =>
  ({ art, kind, side, token, onChange }) => {
    const board = new Board(art);
    const input = html("input", {
      class: "code",
      "aria-label": label,
      value: token,
      spellcheck: "false",
      maxlength: 10_000,
    });
    // Text that breaks a rule leaves the last picture; the screen says what is wrong with it.
    const preview = () =>
      attempt(html("p"), async () => {
        board.draw((await ask("position", { ...kind, fen: await fenOf(kind, input.value) })).view, side === 1);
      });
    input.addEventListener("input", () => {
      onChange(input.value);
      preview();
    });
    preview();
    return { board: board.element, tools: input };
  };

export const steps = [
  {
    title: "write your setup",
    help: "The rules give its notation. The board shows it for both sides.",
    mount: textEditor(
      "Setup",
      async (kind, token) => (await ask("setup/join", { ...kind, setups: [token, token] })).fen,
    ),
  },
];

export const fenStep = {
  title: "Edit the position",
  help: "The rules give its notation.",
  mount: textEditor("FEN", (_, fen) => fen),
};

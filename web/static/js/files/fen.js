// The dialog in which a position is copied or pasted.

import { chosenPlayers } from "../setups/new-game.js";
import { ask, attempt } from "../shared/api.js";
import { openDialog, problemLine } from "../shared/dialog.js";
import { button, html } from "../shared/dom.js";
import { newMatch } from "../shared/match.js";

export function openFen(room, fen) {
  const box = html("textarea", { rows: 4, "aria-label": "FEN", spellcheck: "false", autofocus: true }, fen);
  const problem = problemLine();
  const copy = button("Copy", async () => {
    box.select();
    copy.textContent = await navigator.clipboard.writeText(box.value).then(
      () => "Copied",
      () => "Press Ctrl-C",
    );
  });
  const play = () =>
    attempt(problem, async () => {
      const position = await ask("position", { game: room.game.name, fen: box.value });
      room.start(newMatch({ fen: position.fen, players: chosenPlayers(room) }));
    });
  openDialog(
    "Position",
    "",
    html("p", { class: "dim" }, "Copy this FEN, or paste another over it."),
    box,
    problem,
    html("footer", {}, copy, button("Play from here", play, { class: "primary" })),
  );
  box.select();
}

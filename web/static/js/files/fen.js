// The dialog in which a position is copied or pasted.

import { createGame, newId, openGame } from "../library/game-link.js";
import { attempt } from "../shared/api.js";
import { openDialog, problemLine } from "../shared/dialog.js";
import { button, html } from "../shared/dom.js";
import { PERSON } from "../shared/players.js";

const MAX_LENGTH = 10_000;

/** A new game that nobody plays, of the kind and under the rules of the one on the table. */
export const createStudy = ({ link }, details) =>
  createGame({ source: link.id, players: [PERSON, PERSON], study: true, ...details });

export function openFen(room, fen) {
  const box = html(
    "textarea",
    { rows: 4, "aria-label": "FEN", spellcheck: "false", maxlength: MAX_LENGTH, autofocus: true },
    fen,
  );
  const [problem, id] = [problemLine(), newId()];
  const copy = button("Copy", async () => {
    box.select();
    copy.textContent = await navigator.clipboard.writeText(box.value).then(
      () => "Copied",
      () => "Press Ctrl-C",
    );
  });
  const study = () => attempt(problem, async () => openGame(await createStudy(room, { id, fen: box.value })));
  openDialog(
    "Position",
    "",
    html(
      "p",
      { class: "dim" },
      "Copy this FEN, or paste another over it. The game on the table stays in your library.",
    ),
    box,
    problem,
    html("footer", {}, copy, button("Study it", study, { class: "primary" })),
  );
  box.select();
}

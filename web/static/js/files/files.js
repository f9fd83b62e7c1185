// Games on their way in and out: PGN files and the folders of runs.

import { ask, attempt } from "../shared/api.js";
import { closeDialog, openDialog, problemLine } from "../shared/dialog.js";
import { button, html, put } from "../shared/dom.js";
import { PERSON, nameOf, newMatch } from "../shared/match.js";

export async function savePgn({ here, match, outcome }) {
  const names = [0, 1].map((side) => nameOf(match, side));
  const { pgn } = await ask("pgn/write", {
    ...here,
    moves: match.moves,
    names,
    result: outcome?.result ?? "*",
    tags: match.tags,
  });
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  html("a", { href, download: `${here.game}.pgn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The last list stays, so that the next game of a run is two clicks away.
let shelf = null;

export function openLoad(room) {
  const problem = problemLine();
  const list = html("div", { class: "shelf" });
  const fetchPage = (source, start = 0) =>
    attempt(problem, async () => {
      shelf = { source, start, ...(await source(start)) };
      if (shelf.games.length === 1 && !start) replay(room, shelf.games[0]);
      else drawShelf();
    });
  const drawShelf = () =>
    put(
      list,
      shelf && [
        shelf.games.map((game, index) => drawEntry(game, shelf.start + index + 1, () => replay(room, game))),
        html(
          "footer",
          {},
          shelf.start > 0 && button("Earlier", () => fetchPage(shelf.source, shelf.start - shelf.page)),
          shelf.more && button("Later", () => fetchPage(shelf.source, shelf.start + shelf.page)),
        ),
      ],
    );
  const readFile = (file) => fetchPage((start) => ask(`pgn/read?game=${room.game.name}&start=${start}`, file));
  const file = html("input", {
    type: "file",
    "aria-label": "PGN file",
    onchange: () => file.files[0] && readFile(file.files[0]),
  });
  const { runs } = room.catalogue;
  openDialog(
    "Load a game",
    "wide",
    html("h3", {}, "From a PGN file"),
    file,
    html("h3", {}, "From a run"),
    runs.length
      ? html(
          "div",
          { class: "row" },
          runs.map((name, run) => button(name, () => fetchPage((start) => ask("run", { run, start })))),
        )
      : html(
          "p",
          { class: "dim" },
          "To replay a match or a tournament, start with ",
          html("code", {}, "tilefish serve --run FOLDER"),
          ".",
        ),
    problem,
    list,
  );
  drawShelf();
}

function drawEntry({ names, result, moves, tags, error }, number, open) {
  if (error)
    return button([html("span", { class: "dim" }, number), html("span", { class: "problem" }, error)], null, {
      class: "entry",
      disabled: true,
    });
  return button(
    [
      html("span", { class: "dim" }, number),
      html(
        "span",
        {},
        html("b", {}, names[0]),
        " – ",
        html("b", {}, names[1]),
        html("small", {}, [tags.Event, tags.Termination].filter(Boolean).join(" · ")),
      ),
      html("span", { class: "dim" }, `${moves.length} ${moves.length === 1 ? "ply" : "plies"}`),
      html("b", {}, result),
    ],
    open,
    { class: "entry" },
  );
}

function replay(room, { game, fen, moves, names, result, tags }) {
  const verdict = result === "*" ? null : { result, ending: tags.Termination ?? "" };
  const match = newMatch({ fen, moves, tags, verdict, players: names.map((name) => ({ ...PERSON, name })) });
  closeDialog();
  room.start({ ...match, ply: verdict ? 0 : moves.length }, game);
}

// Games on their way in and out: PGN files and the folders of runs.

import { openGame } from "../library/game-link.js";
import { Refusal, ask, attempt } from "../shared/api.js";
import { openDialog, problemLine } from "../shared/dialog.js";
import { button, counted, html, redraw, sentence, toast } from "../shared/dom.js";

/** `which` is a game's { id }, or a search of the library. */
export async function savePgn(which, name) {
  const { pgn, count } = await ask("library/export", which);
  if (!count) return toast("There is no game to export. One that is still being set up has no moves yet.");
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  html("a", { href, download: `${name}.pgn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The last list stays, so that the next game of a run is two clicks away. Its source has a name, and
// question(start, take), which lists a page, or takes "one" game or "all" into the library.
let shelf = null;

export function openLoad(catalogue, game) {
  const problem = problemLine();
  const list = html("div", { class: "shelf" });
  const news = html("p", { class: "verdict", role: "status" });
  const take = (number) =>
    attempt(problem, async () => {
      shelf.seen = number;
      openGame(await shelf.source.question(number, "one"));
    });
  const takeAll = async (event) => {
    event.target.setAttribute("aria-disabled", true);
    news.textContent = "Adding them…";
    const worked = await attempt(problem, async () => {
      const { taken, refused } = await shelf.source.question(0, "all");
      news.textContent = `${counted(taken, "game")} in your library.${refused ? ` ${refused} could not be read.` : ""}`;
    });
    if (!worked) news.textContent = "";
    event.target.setAttribute("aria-disabled", false);
  };
  const turnTo = async (source, start = 0) => {
    const seen = shelf?.source === source ? shelf.seen : null;
    shelf = null;
    news.textContent = "";
    await attempt(problem, async () => (shelf = { source, start, seen, ...(await source.question(start, "")) }));
    drawShelf();
    if (start) list.scrollIntoView();
    else list.closest(".body")?.scrollTo(0, 0);
    if (shelf?.games.length === 1 && !start) await take(0);
  };
  const turn = (label, step) =>
    button(label, () => turnTo(shelf.source, shelf.start + step * shelf.page), { "data-key": label });
  const drawShelf = () =>
    redraw(
      list,
      shelf && [
        html(
          "div",
          { class: "spread" },
          html("h3", {}, shelf.source.name),
          button("Add all to the library", takeAll, { class: "link" }),
        ),
        shelf.games.map((entry, index) => drawEntry(catalogue, entry, shelf.start + index, take)),
        html("footer", {}, shelf.start > 0 && turn("Earlier", -1), shelf.more && turn("Later", 1)),
      ],
    );
  const readFile = (file) =>
    turnTo({
      name: file.name,
      async question(start, taking) {
        await file
          .slice(0, 1)
          .arrayBuffer()
          .catch(() => {
            throw new Refusal(`the file ${file.name} has changed or gone; choose it again`);
          });
        return ask(`pgn/read?game=${game.name}&start=${start}&take=${taking}`, file);
      },
    });
  const chooser = html("input", {
    type: "file",
    "aria-label": "PGN file",
    onchange: () => chooser.files[0] && readFile(chooser.files[0]),
  });
  const runButton = (name, run) =>
    button(name, () => turnTo({ name, question: (start, taking) => ask("run", { run, start, take: taking }) }));
  openDialog(
    "Load a game",
    "wide",
    html("h3", {}, "From a PGN file"),
    chooser,
    html("h3", {}, "From a run"),
    catalogue.runs.length
      ? html("div", { class: "row" }, catalogue.runs.map(runButton))
      : html(
          "p",
          { class: "dim" },
          "To replay a match or a tournament, start with ",
          html("code", {}, "tilefish serve --run FOLDER"),
          ".",
        ),
    problem,
    news,
    list,
  );
  drawShelf();
  list.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "center" });
}

function drawEntry({ games }, { game, names, result, moves, tags, ending, error }, index, take) {
  const number = html("span", { class: "dim" }, index + 1);
  if (error)
    return html("div", { class: "entry refused" }, number, html("span", { class: "problem" }, sentence(error)));
  const isSeen = index === shelf.seen;
  const { title } = games.find(({ name }) => name === game);
  const event = tags.Event !== "?" && tags.Event;
  const details = [isSeen && "Just seen", title, counted(moves.length, "ply", "plies"), event, ending];
  return button(
    [
      number,
      html("span", {}, html("b", {}, names.join(" – ")), html("small", {}, details.filter(Boolean).join(" · "))),
      html("b", {}, result),
    ],
    () => take(index),
    { class: "entry", "aria-current": isSeen },
  );
}

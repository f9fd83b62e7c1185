import { ask } from "./api.js";
import { openDialog } from "./dialog.js";
import { html } from "./dom.js";
import { drawKey, drawPortrait } from "./portrait.js";

const MOST_COLUMNS = 8;

export const drawPrimer = ({ game, art }) =>
  game.primer.map((line, index) =>
    html(
      "li",
      {},
      art.examples[index]?.length > 0 && html("span", { class: "examples" }, art.examples[index].map(art.piece)),
      line,
    ),
  );

/** Gives each cell its column's name, so that a narrow screen can show a row as a short list. */
function labelCells(table) {
  const names = [...table.rows[0].cells].map((cell) => cell.textContent);
  table.classList.toggle("long", names.length > MOST_COLUMNS);
  for (const cell of table.querySelectorAll("td")) cell.dataset.label = names[cell.cellIndex];
}

export async function openRules(room) {
  const { page, pieces } = await ask("rules", room.kind);
  // The only markup that the page takes in: the package's own rules, rendered with raw HTML switched off.
  const article = html(
    "article",
    { tabindex: 0 },
    ...new DOMParser().parseFromString(page, "text/html").body.childNodes,
  );
  article.querySelectorAll("table").forEach(labelCells);
  // The one link is to the rules common to all games, which come last.
  article.querySelector("a")?.addEventListener("click", (event) => {
    event.preventDefault();
    [...article.querySelectorAll("h2")].at(-1).scrollIntoView();
  });
  const drawPiece = (piece) =>
    html(
      "div",
      { class: "about" },
      drawPortrait(room.art, piece),
      html("p", {}, html("b", {}, `${piece.name}. `), piece.help),
    );
  openDialog(
    `The rules of ${room.game.title}`,
    "wide rules",
    html("ul", { class: "primer" }, drawPrimer(room)),
    pieces.length > 0 && [
      html("h3", {}, "How the pieces move"),
      drawKey(),
      html("div", { class: "gallery" }, pieces.map(drawPiece)),
    ],
    article,
  );
}

import { ask } from "./api.js";
import { openDialog } from "./dialog.js";
import { html } from "./dom.js";

export const drawPrimer = ({ game, art }) =>
  game.primer.map((line, index) =>
    html(
      "li",
      {},
      art.examples[index]?.length > 0 && html("span", { class: "examples" }, art.examples[index].map(art.piece)),
      line,
    ),
  );

export async function openRules(room) {
  const { game } = room;
  const { page } = await ask("rules", { game: game.name });
  // The only markup that the page takes in: the package's own rules, rendered with raw HTML switched off.
  const article = html(
    "article",
    { tabindex: 0 },
    ...new DOMParser().parseFromString(page, "text/html").body.childNodes,
  );
  openDialog(`The rules of ${game.title}`, "wide rules", html("ul", { class: "primer" }, drawPrimer(room)), article);
}

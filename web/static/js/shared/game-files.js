// Fetches a game's own scripts and style. The server shows a game's web folder at static/games/NAME/.

import { GONE, Refusal } from "./api.js";
import { artOf } from "./artwork.js";
import { html } from "./dom.js";

const loading = new Map();

export function loadArt(game) {
  if (!loading.has(game.name)) loading.set(game.name, load(game));
  return loading.get(game.name);
}

/** One of a game's scripts. The browser's error does not tell a fault in it from a server that is away. */
export const importScript = (game, name) =>
  import(`../../games/${game.name}/${name}`).catch(async (error) => {
    const isServed = await fetch(`/static/games/${game.name}/${name}`).then(Boolean, () => false);
    throw new Refusal(isServed ? `${game.title}'s ${name} failed: ${error.message}` : GONE, true);
  });

async function load(game) {
  const art = artOf(game.name, game.files.includes("art.js") && (await importScript(game, "art.js")));
  if (game.files.includes("style.css")) {
    const href = `/static/games/${game.name}/style.css`;
    await new Promise((done) =>
      document.head.append(html("link", { rel: "stylesheet", href, onload: done, onerror: done })),
    );
  }
  return art;
}

// A game's artwork, or plain artwork where it has none. The server shows a game's web folder at static/games/NAME/.
//
// art.js may export drawPiece(piece) and drawGround(key), which return SVG nodes for a square of 100 by 100,
// and `examples`: for each line of the primer, pieces to show before it. pieceOfMove(text, side) may give
// a piece to show beside a move's text.

import { GONE, Refusal } from "./api.js";
import { html, svg } from "./dom.js";

const plainArt = {
  drawPiece: (piece) => [
    svg("circle", { class: "figure", cx: 50, cy: 50, r: 37 }),
    svg("text", { x: 50, y: 51, "font-size": 44 }, piece.letter),
  ],
  drawGround: () => null,
  examples: [],
  pieceOfMove: () => null,
};

const loading = new Map();

export function loadArt(game) {
  if (!loading.has(game.name)) loading.set(game.name, load(game));
  return loading.get(game.name);
}

/** One of a game's scripts. The browser's error does not tell a fault in it from a server that is away. */
export const importScript = (game, name) =>
  import(`../../games/${game.name}/${name}`).catch(async (error) => {
    const isServed = await fetch(`static/games/${game.name}/${name}`).then(Boolean, () => false);
    throw new Refusal(isServed ? `${game.title}'s ${name} failed: ${error.message}` : GONE, true);
  });

async function load(game) {
  const { drawPiece, drawGround, examples, pieceOfMove } = {
    ...plainArt,
    ...(game.files.includes("art.js") && (await importScript(game, "art.js"))),
  };
  if (game.files.includes("style.css")) {
    const href = `static/games/${game.name}/style.css`;
    await new Promise((done) =>
      document.head.append(html("link", { rel: "stylesheet", href, onload: done, onerror: done })),
    );
  }
  const square = (name, nodes) => svg("svg", { class: name, viewBox: "0 0 100 100", "aria-hidden": true }, nodes);
  const piece = (piece) => square(`piece side-${piece.side}`, drawPiece(piece));
  return {
    name: game.name,
    examples,
    piece,
    movePicture: ({ text, side }) => [pieceOfMove(text, side)].filter(Boolean).map(piece),
    ground: (key) => square("ground", drawGround(key)),
  };
}

/** A function that gives a copy of a group of an SVG file, by its name, or null if the file has no such group. */
export async function loadSprites(url) {
  const sheet = new DOMParser().parseFromString(await (await fetch(url)).text(), "image/svg+xml");
  return (name) => {
    const copy = sheet.getElementById(name.toLowerCase().replaceAll(" ", "-"))?.cloneNode(true);
    copy?.removeAttribute("id");
    return copy ?? null;
  };
}

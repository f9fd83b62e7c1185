// Iro's setup: the tiles in secret, then the pieces with the whole board in view.

import { Workbench, cellName, exchange, readRanks, writeRanks } from "../../js/setups/editing.js";
import { button, html, put, redraw, svg } from "../../js/shared/dom.js";

const HOME_RANKS = 4;
const PIECE_RANKS = 2;

function mountTiles({ art, kit, token, onChange }) {
  const [field, pieces] = token.split(":");
  const colours = readRanks(field);
  const tileOf = (cell) => kit.tiles.find((tile) => tile.includes(cell));
  let chosen = null;

  function changed() {
    draw();
    onChange(`${writeRanks(colours, kit.files, HOME_RANKS)}:${pieces}`);
  }
  function turn() {
    for (const cell of chosen.slice(1)) exchange(colours, chosen[0], cell);
    changed();
  }
  function swap(first, second) {
    first.forEach((cell, index) => exchange(colours, cell, second[index]));
    chosen = null;
    changed();
  }
  function tap(cell) {
    if (chosen === tileOf(cell)) return turn();
    if (chosen) return swap(chosen, tileOf(cell));
    chosen = tileOf(cell);
    draw();
  }
  function release() {
    chosen = null;
    draw();
  }
  function draw() {
    bench.draw((cell) => colours.get(cell), []);
    const edge = (tile) => {
      const [x, y] = bench.board.spots.get(tile[1]);
      return svg("rect", {
        class: tile === chosen ? "tile-edge chosen" : "tile-edge",
        x,
        y,
        width: 2,
        height: 2,
        rx: 0.1,
      });
    };
    put(bench.board.overlay, kit.tiles.map(edge), chosen && edge(chosen));
    redraw(
      bench.tools,
      html(
        "p",
        {},
        chosen
          ? "Click the tile again to turn it, or another tile to exchange the two."
          : "Click a tile to pick it up, or drag it onto another.",
      ),
      html(
        "div",
        { class: "files" },
        button("Turn", turn, { "aria-disabled": !chosen, "data-key": "turn", "data-repeats": true }),
        button("Put down", release, { "aria-disabled": !chosen, "data-key": "release" }),
      ),
    );
  }

  const bench = new Workbench(
    art,
    { ...kit, open: HOME_RANKS },
    { tap, cancel: release, lift: () => true, drop: (from, to) => tileOf(to) && swap(tileOf(from), tileOf(to)) },
  );
  bench.board.element.dataset.repeats = true; // a tile is turned by quick clicks
  draw();
  return bench.parts;
}

function mountPieces({ art, kit, side, token, other, onChange }) {
  const [field, placed] = token.split(":");
  const [near, far] = [field, other.split(":")[0]].map(readRanks);
  const letters = readRanks(placed);
  const spares = kit.pieces
    .filter(({ letter }) => !placed.includes(letter))
    .map(({ letter }, index) => {
      letters.set(`spare-${index}`, letter);
      return `spare-${index}`;
    });
  const pieceAt = (place) => ({ ...kit.pieces.find(({ letter }) => letter === letters.get(place)), place, side });
  let chosen = null;

  function swap(from, to) {
    if (letters.has(to)) exchange(letters, from, to);
    chosen = null;
    draw();
    onChange(`${field}:${writeRanks(letters, kit.files, PIECE_RANKS)}`);
  }
  function tap(place) {
    if (chosen) return swap(chosen, place);
    chosen = letters.has(place) ? place : null;
    draw();
  }
  function draw() {
    const slot = (place) =>
      html(
        "button",
        { type: "button", class: "slot", "data-target": place, "aria-label": `Reserve: ${pieceAt(place).name}` },
        art.piece(pieceAt(place)),
      );
    redraw(bench.tools, html("b", {}, "Your reserve"), html("div", { class: "spares" }, spares.map(slot)));
    const colourOf = (cell, x, y) => near.get(cell) ?? far.get(cellName(kit.files - 1 - x, kit.ranks - 1 - y));
    bench.draw(colourOf, [...letters.keys()].map(pieceAt), [chosen]);
  }

  const cancel = () => chosen && swap(chosen, chosen);
  const bench = new Workbench(art, kit, { tap, cancel, lift: (place) => letters.has(place), drop: swap });
  draw();
  return bench.parts;
}

export const steps = [
  {
    title: "lay your tiles",
    help: "Your half of the board is six tiles of four colours each. Arrange and turn them as you like; rank 1 must show all four colours.",
    mount: mountTiles,
  },
  {
    title: "place your pieces",
    help: "Twelve pieces start on the board and four in reserve. Click or drag two to exchange them. A piece is quick where the squares ahead have its colours.",
    open: true,
    mount: mountPieces,
    adopt: (current, offered) => `${current.split(":")[0]}:${offered.split(":")[1]}`,
    adopted:
      "Only its pieces were taken, since your tiles are laid. To take its tiles too, go Back and choose it there.",
  },
];

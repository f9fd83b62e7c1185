// Sitrang's homeland: tiles are painted or exchanged, and units placed or moved.

import { Workbench, exchange, readRanks, writeRanks } from "../../js/setups/editing.js";
import { button, html, redraw } from "../../js/shared/dom.js";

const SIZE = { files: 8, ranks: 8, open: 4 };

function mount({ art, kit, side, token, memory, onChange }) {
  const [terrain, units] = token.split(":").map(readRanks);
  const pieceOf = (letter, place) => ({ ...kit.units.find(({ piece }) => piece.letter === letter).piece, place, side });
  const groundOf = (cell) => kit.tiles.find(({ letter }) => letter === terrain.get(cell))?.ground ?? "grass";
  // A tool works on one layer. It paints its letter, or without one exchanges two cells.
  const mover = { layer: units, help: "Click or drag a unit to another tile." };
  let tool = memory.tool ? { ...memory.tool, layer: memory.onTerrain ? terrain : units } : mover;
  let chosen = null;

  function changed() {
    chosen = null;
    draw();
    onChange([terrain, units].map((layer) => writeRanks(layer, SIZE.files, SIZE.open)).join(":"));
  }
  function swap(from, to) {
    if (to) exchange(tool.layer, from, to);
    changed();
  }
  function tap(cell) {
    if (tool.letter) {
      if (tool.layer.get(cell) === tool.letter) tool.layer.delete(cell);
      else tool.layer.set(cell, tool.letter);
      return changed();
    }
    if (chosen) return swap(chosen, cell);
    chosen = lift(cell) ? cell : null;
    draw();
  }
  function cancel() {
    chosen = null;
    draw();
  }
  function clear() {
    terrain.clear();
    units.clear();
    changed();
  }
  const lift = (cell) => !tool.letter && (tool.layer === terrain || units.has(cell));

  function toolButton(name, content, option, kind = "", label = name) {
    const pick = () => {
      [tool, chosen] = [option, null];
      Object.assign(memory, { tool, onTerrain: tool.layer === terrain });
      draw();
    };
    const pressed = tool.layer === option.layer && tool.letter === option.letter;
    return button(content, pick, {
      class: kind,
      "data-key": name,
      title: name,
      "aria-label": label,
      "aria-pressed": pressed,
    });
  }
  function brush(name, picture, layer, letter, count, help) {
    const used = [...layer.values()].filter((other) => other === letter).length;
    const tally = html("small", { class: used === count ? "" : "problem" }, `${used}/${count}`);
    return toolButton(
      name,
      [picture, tally],
      { layer, letter, help: `${name}: ${help} Click a tile to put one there, or to take it away.` },
      "brush",
      `${name} ${tally.textContent}`,
    );
  }
  function draw() {
    const tileBrush = ({ letter, ground, count }) =>
      brush(
        kit.grounds[ground].name,
        html("span", { class: `ground-${ground}` }, art.ground(ground)),
        terrain,
        letter,
        count,
        kit.grounds[ground].help,
      );
    const held = tool.layer === units && chosen && pieceOf(units.get(chosen));
    const unitBrush = ({ piece, count }) =>
      brush(piece.name, art.piece({ ...piece, side }), units, piece.letter, count, piece.help);
    redraw(
      bench.tools,
      html(
        "div",
        { class: "files" },
        toolButton("Move units", "Move units", mover),
        toolButton("Swap tiles", "Swap tiles", {
          layer: terrain,
          help: "Click two tiles, or drag one onto another, to exchange them.",
        }),
        button("Clear", clear, { "data-key": "clear" }),
      ),
      html(
        "div",
        { class: "homeland-tools game-sitrang" },
        kit.tiles.filter(({ ground }) => ground !== "ruin").map(tileBrush),
        html("span"),
        kit.units.map(unitBrush),
      ),
      html("p", { class: "dim", "aria-live": "polite" }, held ? `${held.name}: ${held.help}` : tool.help),
    );
    bench.draw(
      groundOf,
      [...units].map(([cell, letter]) => pieceOf(letter, cell)),
      [chosen],
    );
  }

  const bench = new Workbench(art, { ...SIZE, grounds: kit.grounds }, { tap, lift, drop: swap, cancel });
  draw();
  return bench.parts;
}

export const steps = [
  {
    title: "lay your homeland",
    help: "Lay your terrain and place your army on it. No three mountains may hang together, and only the Dragon may stand on one.",
    mount,
  },
];

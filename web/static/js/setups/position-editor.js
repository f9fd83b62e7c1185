// Any game's position editor. Its token is a sketch as JSON, and the game's palette says what can go into one.

import { ask, attempt } from "../shared/api.js";
import { Board, markTargets } from "../shared/board.js";
import { radios } from "../shared/dialog.js";
import { PLAYERS, button, html, redraw } from "../shared/dom.js";
import { listen } from "../shared/gestures.js";

const MOVER = "move";
const ERASER = "erase";

function mount({ art, kind, kit, token, memory, onChange }) {
  const sketch = JSON.parse(token);
  const [board, tools] = [new Board(art), html("div", { class: `game-${art.name}` })];
  let chosen = null;
  memory.palette ??= kit.palette;
  memory.tool ??= { name: MOVER };
  memory.side ??= 0;

  /** The board's size, a piece's look and the settings may all depend on the sketch. */
  const fetchPalette = (asked) =>
    attempt(html("p"), async () => {
      const { palette } = await ask("sketch/palette", { ...kind, token: asked });
      if (asked !== token || JSON.stringify(palette) === JSON.stringify(memory.palette)) return;
      memory.palette = palette;
      draw();
    });
  function store() {
    token = JSON.stringify(sketch);
    onChange(token);
    fetchPalette(token);
  }
  function changed() {
    chosen = null;
    drawBoard();
    store();
  }
  function move(from, to) {
    const letter = sketch.pieces[from];
    delete sketch.pieces[from];
    if (to) sketch.pieces[to] = letter;
    changed();
  }
  function place(cell, letter) {
    const isThere = sketch.pieces[cell] === letter;
    for (const [other, standing] of Object.entries(sketch.pieces))
      if (other === cell || (memory.palette.unique && standing === letter)) delete sketch.pieces[other];
    if (letter && !isThere) sketch.pieces[cell] = letter;
  }
  function tap(cell) {
    const { name, letter, ground } = memory.tool;
    if (name === MOVER && chosen) return move(chosen, cell);
    if (name === MOVER) return select(cell in sketch.pieces ? cell : null);
    if (ground) sketch.grounds[cell] = ground;
    else place(cell, letter);
    changed();
  }
  function select(cell) {
    chosen = cell;
    markTargets(board.element, new Map([[chosen, ["selected"]]]));
  }
  function clear() {
    sketch.pieces = {};
    changed();
  }

  function drawBoard() {
    const { columns, rows, cells, grounds, pieces, paints } = memory.palette;
    board.draw({
      columns,
      rows,
      grounds,
      cells: cells.map((cell) => ({ ...cell, ground: paints.length ? sketch.grounds[cell.name] : cell.ground })),
      pieces: Object.entries(sketch.pieces).map(([cell, letter]) => ({ ...pieces[letter], place: cell })),
    });
    select(chosen);
  }
  function toolButton(label, content, tool, kindOfButton = "brush") {
    const pick = () => {
      memory.tool = tool;
      select(null);
      drawTools();
    };
    return button(content, pick, {
      class: kindOfButton,
      title: label,
      "aria-label": label,
      "data-key": tool.name,
      "aria-pressed": memory.tool.name === tool.name,
    });
  }
  function drawSetting({ key, label, values }) {
    const current = sketch.settings[key] ?? values[0] ?? "";
    const set = (value) => {
      sketch.settings[key] = value;
      store();
    };
    const shared = { "data-key": key, onchange: (event) => set(event.target.value) };
    if (values.join() === "no,yes")
      return html(
        "label",
        {},
        label,
        html("input", {
          ...shared,
          type: "checkbox",
          checked: current === "yes",
          onchange: (event) => set(values[Number(event.target.checked)]),
        }),
      );
    const options = values.map((value) => html("option", { selected: value === current }, value));
    return html(
      "label",
      {},
      label,
      values.length
        ? html("select", shared, options)
        : html("input", { ...shared, type: "number", min: 0, value: current }),
    );
  }
  function drawTools() {
    const { pieces, grounds, paints, settings } = memory.palette;
    const pieceBrush = ([letter, piece]) =>
      piece.side === memory.side &&
      toolButton(`${PLAYERS[piece.side]} ${piece.name}`, art.piece(piece), { name: `piece ${letter}`, letter });
    const groundBrush = (ground) =>
      toolButton(grounds[ground].name, html("span", { class: `ground-${ground}` }, art.ground(ground)), {
        name: `ground ${ground}`,
        ground,
      });
    const showSide = (side) => {
      memory.side = Number(side);
      drawTools();
    };
    const setTurn = (side) => {
      sketch.side = Number(side);
      store();
    };
    redraw(
      tools,
      html(
        "div",
        { class: "files" },
        toolButton("Move", "Move", { name: MOVER }, ""),
        toolButton("Erase", "Erase", { name: ERASER }, ""),
        button("Clear", clear, { "data-key": "clear" }),
      ),
      radios(
        "Pieces",
        PLAYERS.map((player) => `${player}'s pieces`),
        String(memory.side),
        showSide,
        "compact bare",
      ),
      html("div", { class: "palette" }, Object.entries(pieces).map(pieceBrush), paints.map(groundBrush)),
      radios(
        "Turn",
        PLAYERS.map((player) => `${player} to move`),
        String(sketch.side),
        setTurn,
        "compact bare",
      ),
      html("div", { class: "settings" }, settings.map(drawSetting)),
    );
  }
  function draw() {
    drawBoard();
    drawTools();
  }

  listen(board.element, { tap, lift: (cell) => cell in sketch.pieces, drop: move, cancel: () => select(null) });
  draw();
  fetchPalette(token);
  return { board: board.element, tools };
}

export const positionStep = {
  title: "Edit the position",
  help: "Choose a piece and click where it goes. Drag one to move it, or off the board to remove it.",
  mount,
};

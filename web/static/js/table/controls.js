// The buttons beside the board.

import { openFen } from "../files/fen.js";
import { openLoad, savePgn } from "../files/files.js";
import { openCollection } from "../setups/collection.js";
import { openNewGame } from "../setups/new-game.js";
import { button, html, redraw } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { isEngine, undoPoint } from "../shared/match.js";

export class Controls {
  constructor(table) {
    const { room } = table;
    this.table = table;
    this.element = html("div", { class: "controls" });
    this.files = html(
      "div",
      { class: "files" },
      button("New game", () => openNewGame(room), { class: "primary" }),
      room.game.collects && button("Collection", () => openCollection(room)),
      button("FEN", () => openFen(room, table.position.fen), { title: "Copy or paste a position" }),
      button("Save", () => savePgn(table), { title: "Save the game as PGN" }),
      button("Load", () => openLoad(room), { title: "Load a PGN file, or the games of a run" }),
    );
  }

  draw() {
    const { table } = this;
    const { match, position } = table;
    const control = (name, label, action, enabled, key = name) =>
      button([icon(name), label], action, { disabled: !enabled, "data-key": key });
    const watching = match.players.every(isEngine);
    redraw(
      this.element,
      control("undo", "Undo", () => table.undo(), match.verdict || undoPoint(match, position.record) >= 0),
      control("hint", "Hint", () => table.hint(), table.mayMove),
      control("flip", "Flip", () => table.flip(), true),
      watching
        ? control(
            match.paused ? "play" : "pause",
            match.paused ? "Resume" : "Pause",
            () => table.togglePause(),
            !table.outcome,
            "pause",
          )
        : control("resign", "Resign", () => table.resign(), table.atEnd && !table.over),
    );
  }
}

// The table's buttons: the toolbar, the game's menu, and the tabs of a screen that has room for one card at a time.

import { createStudy, openFen } from "../files/fen.js";
import { openLoad, savePgn } from "../files/files.js";
import { openGame } from "../library/game-link.js";
import { openCollection } from "../setups/collection.js";
import { openNewGame } from "../setups/new-game.js";
import { button, enable, html } from "../shared/dom.js";
import { icon, iconButton } from "../shared/icons.js";
import { recallInTab, rememberInTab } from "../shared/memory.js";
import { isEngine } from "../shared/players.js";

const TABS = { moves: "Moves", lines: "Best lines", review: "Review", help: "Help", menu: "Game" };

export class Controls {
  constructor(table) {
    const { room, link } = table;
    const step = (name, label, distance) =>
      iconButton(name, label, () => table.step(distance), { "data-repeats": true });
    const tool = (name, label) => button([icon(name), html("span", {}, label)], () => table[name](), { title: label });
    const fen = () => (table.preview?.position ?? link.position).fen;
    const edit = async () => openGame(await createStudy(room, { draft: "position", fen: fen(), provisional: true }));
    this.table = table;
    this.undo = tool("undo", "Undo");
    this.redo = tool("redo", "Redo");
    this.hint = tool("hint", "Hint");
    this.resign = button("Resign", () => table.resign());
    this.toolbar = html(
      "div",
      { class: "toolbar" },
      html(
        "div",
        { class: "steps" },
        step("first", "To the start", -Infinity),
        step("back", "Back", -1),
        step("forward", "Forward", 1),
        step("last", "To the end", Infinity),
      ),
      html("div", { class: "controls" }, this.undo, this.redo, this.hint, tool("flip", "Flip")),
    );
    this.menu = html(
      "section",
      { class: "menu" },
      button("New game", () => openNewGame(room), { class: "primary" }),
      this.resign,
      button("Edit board", edit, { title: "Set up a position, starting from this one" }),
      button("FEN", () => openFen(room, fen()), { title: "Copy or paste a position" }),
      button("Export", () => savePgn({ id: link.id }, room.game.name), { title: "Save a copy as PGN" }),
      button("Load", () => openLoad(room.catalogue, room.game), { title: "Load a PGN file, or the games of a run" }),
      room.game.collects && button("Collection", () => openCollection(room)),
      html("a", { class: "button", href: "#" }, "All games"),
    );
    this.tab = recallInTab("tab") ?? "moves";
    this.tabs = html(
      "div",
      { class: "tabs" },
      Object.entries(TABS).map(([name, label]) => button(label, () => this.openTab(name), { value: name })),
    );
  }

  openTab(name) {
    this.tab = this.table.element.dataset.tab = name;
    rememberInTab("tab", name === "menu" ? "moves" : name);
    this.table.stage.select([]);
    this.draw();
  }

  draw() {
    const { saved, mayUndo, mayRedo, mayMove } = this.table;
    enable(this.undo, mayUndo);
    enable(this.redo, mayRedo);
    enable(this.hint, mayMove);
    enable(this.resign, !(saved.outcome || saved.study || saved.players.every(isEngine)));
    for (const tab of this.tabs.children) tab.setAttribute("aria-current", tab.value === this.tab);
  }
}

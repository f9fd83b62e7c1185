// The library's games, the unfinished ones first.

import { openLoad, savePgn } from "../files/files.js";
import { ask, attempt } from "../shared/api.js";
import { problemLine } from "../shared/dialog.js";
import { PLAYERS, button, counted, html, redraw, toast } from "../shared/dom.js";
import { icon, iconButton } from "../shared/icons.js";

const WATCH_MS = 3000;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class GameList {
  constructor(catalogue) {
    Object.assign(this, { catalogue, start: 0, asked: 0, total: 0 });
    const restart = () => this.turnTo(0);
    this.search = html("input", {
      type: "search",
      "aria-label": "Search the games",
      placeholder: "Player, game, comment…",
      maxlength: 500,
      oninput: restart,
    });
    this.deleted = html("input", { type: "checkbox", role: "switch", onchange: restart });
    this.count = html("span", { class: "dim", role: "status" });
    this.problem = problemLine();
    this.list = html("ul", { class: "game-list" });
    this.pages = html("footer", { class: "row" });
    this.element = html(
      "section",
      { class: "library" },
      html(
        "div",
        { class: "spread" },
        html("h2", {}, "Your games"),
        this.count,
        html("label", { class: "switch" }, this.deleted, "Deleted"),
      ),
      html(
        "div",
        { class: "row" },
        this.search,
        button("Load", () => openLoad(catalogue, catalogue.games[0]), { title: "Add games from a PGN file or a run" }),
        button("Export", () => savePgn(this.query, "tilefish"), {
          title: "Save every game that is found as one PGN file",
        }),
      ),
      this.problem,
      this.list,
      this.pages,
    );
  }

  get query() {
    return { search: this.search.value, deleted: this.deleted.checked };
  }

  watch() {
    this.timer = setInterval(() => document.hidden || this.fetch(), WATCH_MS);
  }

  close() {
    clearInterval(this.timer);
  }

  turnTo(start) {
    this.start = start;
    return this.fetch();
  }

  async fetch() {
    const asked = ++this.asked;
    const worked = await attempt(this.problem, async () => {
      const found = await ask("library/list", { ...this.query, start: this.start });
      if (asked !== this.asked) return;
      if (this.start && !found.games.length) return this.turnTo(Math.max(0, this.start - found.page));
      const drawn = JSON.stringify([found, this.query]);
      if (drawn !== this.drawn) this.draw(found);
      this.drawn = drawn;
    });
    if (worked) return;
    this.drawn = null;
    redraw(
      this.pages,
      button("Try again", () => this.fetch(), { "data-key": "again" }),
    );
  }

  draw({ games, total, page }) {
    const { search, deleted } = this.query;
    const none = search
      ? "No game has all those words."
      : deleted
        ? "Nothing is deleted."
        : "Every game that you play is kept here.";
    const turn = (label, start) =>
      button(label, () => this.turnTo(start).then(() => this.element.scrollIntoView()), { "data-key": label });
    this.total = total;
    this.count.textContent =
      total > page
        ? `${this.start + 1}–${this.start + games.length} of ${counted(total, "game")}`
        : counted(total, "game");
    redraw(
      this.list,
      games.length ? games.map((game) => this.drawGame(game)) : html("li", { class: "dim none" }, none),
    );
    redraw(
      this.pages,
      this.start > 0 && turn("Previous", this.start - page),
      this.start + page < total && turn("Next", this.start + page),
    );
  }

  drawGame({ id, game, names, event, plies, outcome, kind, changed }) {
    const title = this.catalogue.games.find(({ name }) => name === game)?.title ?? game;
    const isUnnamed = names.every((name, side) => name === PLAYERS[side]);
    const heading = isUnnamed ? kind || "Two people" : names.join(" – ");
    const details = [title, !isUnnamed && kind, plies > 0 && counted(plies, "ply", "plies"), event].filter(Boolean);
    const when = html("time", {}, WHEN.format(1000 * changed));
    return html(
      "li",
      {},
      html(
        "a",
        { href: `#${game}/${id}`, "data-key": id },
        html("span", {}, html("b", {}, heading), html("small", {}, details.join(" · "), " · ", when)),
        html(
          "span",
          { class: outcome ? "result" : "result open", title: outcome?.ending },
          outcome?.result.replaceAll("1/2", "½") ?? "Unfinished",
        ),
      ),
      iconButton("save", `Export ${heading}`, () => savePgn({ id }, game), { "data-key": `export ${id}` }),
      this.deleted.checked
        ? button([icon("undo"), " Restore"], () => this.setDeleted(id, false), { "data-key": `restore ${id}` })
        : iconButton("bin", `Delete ${heading}`, () => this.setDeleted(id, true), { "data-key": `delete ${id}` }),
    );
  }

  async setDeleted(id, deleted) {
    await ask("library/delete", { id, deleted });
    if (deleted) toast("The game is now under Deleted.", ["Undo", () => this.setDeleted(id, false)]);
    else toast("The game is back.");
    await this.fetch();
  }
}

// Chooses the screen: the address ends in #GAME for a game's table, and in nothing for the list of games.

import { homeScreen } from "./home.js";
import { firstMatch } from "./setups/new-game.js";
import { SetupScreen, forgetDraft } from "./setups/setup.js";
import { GONE, Refusal, ask } from "./shared/api.js";
import { loadArt } from "./shared/artwork.js";
import { closeDialog } from "./shared/dialog.js";
import { html, put, toast } from "./shared/dom.js";
import { recall, remember } from "./shared/memory.js";
import { Table } from "./table/table.js";

let screen = null;

function show(next) {
  screen?.close();
  closeDialog();
  screen = next;
  put(document.getElementById("screen"), next.element);
  scrollTo(0, 0);
  return next;
}

/** What a game's screens and dialogs share, with the ways from one screen to another. */
class Room {
  constructor(game, art) {
    Object.assign(this, { game, art, catalogue });
  }

  async start(match, game = this.game.name) {
    forgetDraft(game);
    if (game === this.game.name) return show(new Table(this, match)).refresh();
    remember(`match.${game}`, match);
    location.hash = game;
  }

  /** Goes on with the setup that was being made, or else with the last game. */
  async resume() {
    const draft = recall(`setup.${this.game.name}`);
    try {
      if (draft) return await this.prepare(draft);
    } catch (error) {
      if (error.message === GONE) throw error;
      const cause = error instanceof Refusal ? error.message : "the game's pieces have changed";
      toast(`The setup that you were making cannot go on: ${cause}`);
    }
    await this.resumeMatch();
  }

  async resumeMatch() {
    try {
      await this.start(recall(`match.${this.game.name}`) ?? firstMatch(this));
    } catch (error) {
      if (error.message === GONE) throw error;
      toast(`The last game cannot go on: ${error.message}`);
      await this.start(firstMatch(this));
    }
  }

  prepare(draft) {
    return show(new SetupScreen(this, draft)).run();
  }

  here() {
    return screen.here;
  }
}

async function route() {
  const { hash } = location;
  const game = catalogue.games.find(({ name }) => `#${name}` === hash.toLowerCase());
  const loaded = await (game ? loadArt(game) : homeScreen(catalogue));
  if (hash !== location.hash) return;
  document.title = game ? `${game.title} · Tilefish` : "Tilefish";
  put(
    document.getElementById("games"),
    catalogue.games.map(({ name, title }) =>
      html("a", { href: `#${name}`, "aria-current": name === game?.name && "page" }, title),
    ),
  );
  if (game) await new Room(game, loaded).resume();
  else show(loaded);
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

addEventListener("keydown", (event) => {
  if (
    event.altKey ||
    event.ctrlKey ||
    event.metaKey ||
    event.target.closest("input:not([type=checkbox]), textarea, select, dialog")
  )
    return;
  if (screen?.moveList?.step(event.key)) event.preventDefault();
});

const catalogue = await ask("catalogue");
addEventListener("hashchange", route);
await route();

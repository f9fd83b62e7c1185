// Chooses the screen. The address ends in #GAME/ID for a game of the library, in #GAME for the latest of that kind,
// and in nothing for the home page.

import { homeScreen } from "./library/home.js";
import { GameLink, createGame } from "./library/game-link.js";
import { takeOver } from "./library/takeover.js";
import { SetupScreen } from "./setups/setup.js";
import { Refusal, ask, attempt } from "./shared/api.js";
import { loadArt } from "./shared/game-files.js";
import { closeDialog, problemLine } from "./shared/dialog.js";
import { button, html, put, recoverFocus, sentence, toast } from "./shared/dom.js";
import { guardClicks, watchPointer } from "./shared/gestures.js";
import { PERSON } from "./shared/players.js";
import { Table } from "./table/table.js";

let catalogue = null;
let screen = null;
let lastVisit = 0;

function show(next) {
  const isFirst = !screen;
  screen?.close();
  closeDialog();
  screen = next;
  put(document.getElementById("screen"), next.element);
  scrollTo(0, 0);
  next.start?.();
  if (!isFirst) recoverFocus();
}

/** The first game that someone meets: they have White against Tilefish, at an easy level. */
async function latestOrFirst(game) {
  const players = [PERSON, { engine: catalogue.engines[0], level: catalogue.level }];
  const { id } = await ask("library/latest", { game: game.name });
  return id ?? (await createGame({ game: game.name, players, provisional: true })).id;
}

async function gameScreen(id) {
  const link = await GameLink.open(id);
  const game = catalogue.games.find(({ name }) => name === link.saved.game);
  // What a game's screens and dialogs share. `kind` is how requests name the game and the rules that it is under.
  const kind = { game: game.name, rules: link.saved.rules };
  const room = { catalogue, game, kind, link, art: await loadArt(game), reopen: route };
  return link.saved.draft ? SetupScreen.load(room) : new Table(room);
}

/** A reload also fetches any script that failed, but without a server it would leave the browser's own error page. */
function troubleScreen(error) {
  const problem = put(problemLine(), sentence(error.message));
  const retry = async () => {
    element.setAttribute("aria-busy", true);
    if (await attempt(problem, () => ask("catalogue"))) location.reload();
    else element.setAttribute("aria-busy", false);
  };
  const element = html(
    "div",
    { class: "curtain" },
    html("h1", {}, "That cannot be opened"),
    problem,
    button("Try again", retry, { class: "primary" }),
    location.hash && html("a", { href: "#" }, "All games"),
  );
  return { element, close() {} };
}

function drawMasthead(game) {
  document.title = game ? `${game.title} · Tilefish` : "Tilefish";
  put(
    document.getElementById("games"),
    catalogue.games.map(({ name, title }) =>
      html("a", { href: `#${name}`, "aria-current": name === game?.name && "page" }, title),
    ),
  );
}

async function route() {
  const visit = ++lastVisit;
  const [name, given] = location.hash.slice(1).toLowerCase().split("/");
  screen?.close();
  screen?.element.setAttribute("aria-busy", true);
  try {
    catalogue ??= await ask("catalogue");
    await takeOver(catalogue);
    const game = catalogue.games.find((game) => game.name === name);
    const id = game && (given || (await latestOrFirst(game)));
    const next = await (game ? gameScreen(id) : homeScreen(catalogue));
    if (visit !== lastVisit) return;
    drawMasthead(next.room?.game);
    if (game) history.replaceState(null, "", `#${next.room.game.name}/${id}`);
    show(next);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (visit !== lastVisit) return;
    if (catalogue) drawMasthead(null);
    show(troubleScreen(error));
  }
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

addEventListener("keydown", (event) => {
  if (event.altKey || event.target.closest("input:not([type=checkbox]), textarea, select, dialog")) return;
  const key =
    event.ctrlKey || event.metaKey ? `Control+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}` : event.key;
  const named = { "Control+z": "Undo", "Control+Shift+z": "Redo", "Control+y": "Redo" };
  if (screen?.press?.(named[key] ?? key)) event.preventDefault();
});

guardClicks();
watchPointer();
addEventListener("hashchange", route);
await route();

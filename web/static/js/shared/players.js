// Who plays a game of the library. A player is PERSON, perhaps with a name, or { engine: its name, level }.

import { PLAYERS } from "./dom.js";

export const PERSON = { engine: null };

export const isEngine = (player) => player.engine !== null;

/** The side of the only person, or null if there are two or none. */
export function loneSide({ players }) {
  return isEngine(players[0]) === isEngine(players[1]) ? null : Number(isEngine(players[0]));
}

/** What stands under a player's name. An engine that has limits of its own has no level. */
export function noteOf({ players, names }, side, catalogue) {
  const { engine, level } = players[side];
  if (engine === null) return names[side] === PLAYERS[side] ? "" : PLAYERS[side];
  return `${PLAYERS[side]} · ${limitsOf(catalogue, engine) ?? `level ${level ?? catalogue.topLevel}`}`;
}

export const limitsOf = ({ limits }, engine) => (Object.hasOwn(limits, engine) ? limits[engine] : null);

export const winnerOf = (result) => ({ "1-0": 0, "0-1": 1 })[result] ?? null;

// One game between two players. It is plain data, so that it can be remembered.

import { PLAYERS } from "./dom.js";

export const PERSON = { engine: null };

export const isEngine = (player) => player.engine !== null;

/** A player is PERSON, perhaps with a name, or { engine: its name, level }. `setups` are given for a collection game. */
export function newMatch({ fen, players, moves = [], verdict = null, tags = {}, setups = null }) {
  return {
    id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    fen,
    players,
    moves,
    tags,
    setups,
    verdict, // an end that the rules do not know of, such as a resignation: { result, ending }
    ply: moves.length,
    flipped: isEngine(players[0]) && !isEngine(players[1]),
    paused: false,
  };
}

/** The side of the only person, or null if there are two or none. */
export function loneSide({ players }) {
  return isEngine(players[0]) === isEngine(players[1]) ? null : Number(isEngine(players[0]));
}

export function nameOf(match, side) {
  const player = match.players[side];
  return player.engine ?? player.name ?? (loneSide(match) === side ? "You" : PLAYERS[side]);
}

export function noteOf(match, side) {
  const player = match.players[side];
  if (isEngine(player)) return `${PLAYERS[side]} · level ${player.level}`;
  return nameOf(match, side) === PLAYERS[side] ? "" : PLAYERS[side];
}

export function playMove(match, move) {
  Object.assign(match, { moves: [...match.moves.slice(0, match.ply), move], ply: match.ply + 1, verdict: null });
}

/** How many plies are left after an undo, which goes back to the last decision of a person; -1 if there was none. */
export function undoPoint(match, record) {
  if (match.players.every(isEngine)) return match.ply - 1;
  return record.slice(0, match.ply).findLastIndex(({ side }) => !isEngine(match.players[side]));
}

export const winnerOf = (result) => ({ "1-0": 0, "0-1": 1 })[result] ?? null;

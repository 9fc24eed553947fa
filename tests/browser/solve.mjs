// Finds a best game on a small board, so that a test can win without a hint.

import { trace } from "../../judge/server/assets/games/game.js";
import { DIRECTIONS, keyOf } from "../../judge/server/assets/games/grid.js";
import { Klotski } from "../../judge/server/assets/puzzles/klotski/rules.js";
import { PLAYER, Sokoban } from "../../judge/server/assets/puzzles/sokoban/rules.js";

/** @import { Move, State, View } from "../../judge/server/assets/games/types.js" */

const MAX_POSITIONS = 300_000;

/** @param {View} view */
export const rulesOf = (view) =>
  view.puzzle === "klotski" ? new Klotski(view) : new Sokoban(view);

/**
 * @param {Klotski | Sokoban} rules
 * @param {State} state
 * @returns {Move[]} Some may be illegal.
 */
function candidates(rules, state) {
  if (rules instanceof Sokoban) {
    const isLost = state.places.slice(1).some((box) => rules.isDeadCorner(box));
    return isLost ? [] : Object.keys(DIRECTIONS).map((path) => ({ piece: PLAYER, path }));
  }
  return state.places.flatMap((_, piece) =>
    [...rules.reach(state, piece).values()].slice(1).map(({ path }) => ({ piece, path })),
  );
}

/**
 * Pieces of one kind are interchangeable.
 * @param {Klotski | Sokoban} rules
 */
function kindsOf(rules) {
  if (rules instanceof Sokoban) return rules.start.places.map((_, piece) => piece === PLAYER);
  const shapes = rules.shapes.map((squares) => squares.map(keyOf).join(" "));
  return shapes.map((shape, piece) => (piece === rules.hero ? -1 : shapes.indexOf(shape)));
}

/**
 * The moves of a game that is cheapest in the board's metric.
 * @param {View} view
 * @returns {Move[]}
 */
export function solve(view) {
  const rules = rulesOf(view);
  const kinds = kindsOf(rules);
  const seen = new Set();
  /** @type {{state: State, moves: Move[]}[][]} */
  const byCost = [[{ state: rules.start, moves: [] }]];
  for (const games of byCost) {
    for (const { state, moves } of games ?? []) {
      if (rules.isSolved(state)) return moves;
      const pieces = state.places.map((place, piece) => `${kinds[piece]}:${keyOf(place)}`);
      const position = pieces.sort().join(" ");
      if (seen.has(position)) continue;
      if (seen.add(position).size > MAX_POSITIONS) throw new Error("This board is too large.");
      for (const move of candidates(rules, state)) {
        const next = trace(rules, state, move)?.at(-1);
        if (!next) continue;
        (byCost[next.counts[view.metric]] ??= []).push({ state: next, moves: [...moves, move] });
      }
    }
  }
  throw new Error("This board has no solution.");
}

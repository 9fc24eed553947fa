// The games' rules against the move vectors in the file that VECTORS names. The Rust test
// `the_browser_plays_by_the_same_rules` makes them and runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Game, trace } from "../../judge/server/assets/games/game.js";
import { same } from "../../judge/server/assets/games/grid.js";
import { Klotski } from "../../judge/server/assets/puzzles/klotski/rules.js";
import { PLAYER, Sokoban } from "../../judge/server/assets/puzzles/sokoban/rules.js";
import { rulesOf, solve } from "./solve.mjs";

/** @import { Point, State, View } from "../../judge/server/assets/games/types.js" */

/**
 * One step, and what the Rust rules make of it. For Klotski, also a travel from there to a place.
 * @typedef {object} Vector
 * @property {string} [tile]
 * @property {string} letter
 * @property {boolean} legal
 * @property {string} drawn
 * @property {Record<string, number>} counts
 * @property {boolean} solved
 * @property {Point} to
 * @property {Record<string, number> | null} travel
 */

/** @type {{case: string, view: View, vectors: Vector[]}[]} */
const games = JSON.parse(readFileSync(process.env.VECTORS ?? "", "utf8"));

/**
 * @param {Klotski | Sokoban} rules
 * @param {State} state
 */
function draw(rules, state) {
  /** @type {(symbol: string, square: Point) => string} */
  const symbolAt = (symbol, square) => {
    if ("#_".includes(symbol)) return "#";
    if (rules instanceof Klotski) {
      const covers = state.places.map((at, tile) =>
        rules.squares(tile, at).some((own) => same(own, square)),
      );
      return rules.names[covers.indexOf(true)] ?? ".";
    }
    const piece = state.places.findIndex((place) => same(place, square));
    return (piece === PLAYER ? "@+" : piece > 0 ? "$*" : " .")[Number(rules.isGoal(square))];
  };
  return rules.rows
    .map((row, y) => `${[...row].map((at, x) => symbolAt(at, { x, y })).join("")}\n`)
    .join("");
}

/**
 * Plays a board's vectors, and gives each with the position after it.
 * @param {(typeof games)[number]} game
 */
function* replay({ view, vectors }) {
  const rules = rulesOf(view);
  let state = rules.start;
  for (const vector of vectors) {
    const piece = rules instanceof Klotski ? rules.names.indexOf(vector.tile ?? "") : PLAYER;
    const next = rules.step(state, piece, vector.letter);
    state = next ?? state;
    yield { rules, piece, vector, state, legal: next !== null };
  }
}

for (const puzzle of ["klotski", "sokoban"]) {
  test(`steps in ${puzzle}`, () => {
    const outcomes = new Set();
    for (const game of games.filter(({ view }) => view.puzzle === puzzle)) {
      for (const { rules, vector, state, legal } of replay(game)) {
        const found = [legal, draw(rules, state), state.counts, rules.isSolved(state)];
        const expected = [vector.legal, vector.drawn, vector.counts, vector.solved];
        assert.deepEqual([game.case, ...found], [game.case, ...expected]);
        outcomes.add(`${vector.legal} ${vector.solved}`);
      }
    }
    assert.equal(outcomes.size, 4, "legal and illegal steps, in solved and unsolved positions");
  });
}

test("a tile takes the cheapest way to a place", () => {
  let winding = 0;
  for (const game of games.filter(({ view }) => view.puzzle === "klotski")) {
    for (const metric of ["steps", "slides"]) {
      const rules = new Klotski({ ...game.view, metric });
      for (const { piece, vector, state } of replay(game)) {
        const start = { ...rules.start, places: state.places };
        const end = trace(rules, start, {
          piece,
          path: rules.route(start, piece, vector.to) ?? "",
        })?.at(-1);
        assert.equal(end?.counts[metric], vector.travel?.[metric], game.case);
        if (end) assert.deepEqual(end.places[piece], vector.to);
        winding += Number((vector.travel?.slides ?? 0) > 2);
      }
    }
  }
  assert.ok(winding > 0);
});

/** @type {Omit<View, "puzzle" | "rows">} */
const SETTINGS = { metric: "steps", requires_optimal: true, optimum: null };

test("a tile that moves twice running is charged for where it ends", () => {
  const board = { rows: ["A..", "B.."], goal_tile: "A", goal: { x: 2, y: 1 } };
  const game = new Game(new Klotski({ ...SETTINGS, ...board, puzzle: "klotski" }));
  for (const path of ["RR", "LD"]) game.play({ piece: 0, path });
  assert.deepEqual([game.state.record, game.state.counts.steps], ["A RD", 2]);
  game.play({ piece: 0, path: "UL" });
  assert.deepEqual([game.state.record, game.canUndo], ["", false]);
});

test("a dragged box is pushed from behind, as far as it goes", () => {
  const rows = ["########", "#      #", "# $@ $ #", "#  ..  #", "########"];
  const rules = new Sokoban({ ...SETTINGS, puzzle: "sokoban", rows });
  const pushing = (letter, most) => rules.pushing(rules.start, 1, letter, most);
  assert.equal(pushing("R", 1), "ULLDR");
  assert.equal(pushing("R", 9), "ULLDRR");
  assert.equal(pushing("L", 9), "L");
  const cornered = trace(rules, rules.start, { piece: PLAYER, path: "L" })?.[0] ?? rules.start;
  for (const letter of "LR") assert.equal(rules.pushing(cornered, 1, letter, 1), null);
});

test("the tests' own solver finds the optimum", () => {
  const small = games.filter(({ view }) => (view.optimum?.cost ?? Infinity) <= 12);
  assert.equal(new Set(small.map(({ view }) => view.puzzle)).size, 2);
  for (const { view } of small) {
    const game = new Game(rulesOf(view));
    for (const move of solve(view)) game.play(move);
    assert.deepEqual([game.isSolved, game.state.counts[view.metric]], [true, view.optimum?.cost]);
  }
});

test("undo, redo, restart and saving keep the game", () => {
  const rules = new Sokoban({
    ...SETTINGS,
    puzzle: "sokoban",
    rows: ["#######", "#@ $ .#", "#######"],
  });
  const game = new Game(rules);
  for (const path of ["RR", "U", "L"]) game.play({ piece: PLAYER, path });
  assert.equal(game.state.record, "rRl");
  game.undo();
  const copy = new Game(rules);
  copy.load(game.save());
  assert.equal(copy.state.record, "rR");
  copy.restart();
  while (copy.redo());
  assert.equal(copy.state.record, "rRl");
  game.play({ piece: PLAYER, path: "R" });
  assert.deepEqual([game.state.record, game.isSolved, game.canRedo], ["rRR", true, false]);
  assert.equal(game.play({ piece: PLAYER, path: "L" }), null);
});

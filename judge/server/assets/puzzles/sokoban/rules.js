// The rules of Sokoban. The server's replay has the last word.

import { DIRECTIONS, explore, keyOf, minus, plus, same, squaresWith } from "../../games/grid.js";

/** @import { Point, State, View } from "../../games/types.js" */

/** The piece that moves. All the others are boxes. */
export const PLAYER = 0;

export class Sokoban {
  joinsMoves = false;

  /** @param {View} view */
  constructor({ rows }) {
    this.rows = rows;
    this.goals = squaresWith(rows, ".*+");
    /** @type {State} */
    this.start = {
      places: [...squaresWith(rows, "@+"), ...squaresWith(rows, "$*")],
      counts: { moves: 0, pushes: 0, "moves+pushes": 0 },
      record: "",
    };
  }

  /** @param {Point} square */
  isWall({ x, y }) {
    return "#_".includes(this.rows[y]?.[x] ?? "#");
  }

  /** @param {Point} square */
  isGoal({ x, y }) {
    return ".*+".includes(this.rows[y][x]);
  }

  /**
   * The piece that is the box on this square, or -1.
   * @param {State} state
   * @param {Point} square
   */
  boxAt(state, square) {
    return state.places.findIndex((place, piece) => piece !== PLAYER && same(place, square));
  }

  /** @param {State} state */
  boxesOnGoals(state) {
    return state.places.slice(1).filter((box) => this.isGoal(box)).length;
  }

  /** @param {State} state */
  isSolved(state) {
    return this.boxesOnGoals(state) === this.goals.length;
  }

  /**
   * Whether a box here is off a goal and can never move again.
   * @param {Point} square
   */
  isDeadCorner(square) {
    const walled = (/** @type {string} */ letters) =>
      [...letters].some((letter) => this.isWall(plus(square, DIRECTIONS[letter])));
    return !this.isGoal(square) && walled("LR") && walled("UD");
  }

  /**
   * @param {State} state
   * @param {number} piece
   * @param {string} letter
   * @returns {State | null}
   */
  step(state, piece, letter) {
    const next = plus(state.places[PLAYER], DIRECTIONS[letter]);
    if (piece !== PLAYER || this.isWall(next)) return null;
    const places = [next, ...state.places.slice(1)];
    const box = this.boxAt(state, next);
    if (box >= 0) {
      places[box] = plus(next, DIRECTIONS[letter]);
      if (this.isWall(places[box]) || this.boxAt(state, places[box]) >= 0) return null;
    }
    const moves = state.counts.moves + 1;
    const pushes = state.counts.pushes + Number(box >= 0);
    return {
      places,
      counts: { moves, pushes, "moves+pushes": moves + pushes },
      record: state.record + (box >= 0 ? letter : letter.toLowerCase()),
      last: { piece, letter },
    };
  }

  /**
   * @param {State} state
   * @param {number} piece
   * @param {Point} to
   */
  route(state, piece, to) {
    const boxes = new Set(state.places.slice(1).map(keyOf));
    const reached = explore(state.places[piece], (at) => !this.isWall(at) && !boxes.has(keyOf(at)));
    return reached.get(keyOf(to))?.path ?? null;
  }

  /**
   * The player's way behind a box and on, as far as the box goes. Null if it does not budge.
   * @param {State} state
   * @param {number} box
   * @param {string} letter
   * @param {number} most In squares.
   */
  pushing(state, box, letter, most) {
    const direction = DIRECTIONS[letter];
    const walk = this.route(state, PLAYER, minus(state.places[box], direction));
    let [pushes, ahead] = [0, plus(state.places[box], direction)];
    while (pushes < most && !this.isWall(ahead) && this.boxAt(state, ahead) < 0) {
      [pushes, ahead] = [pushes + 1, plus(ahead, direction)];
    }
    return walk === null || pushes === 0 ? null : walk + letter.repeat(pushes);
  }
}

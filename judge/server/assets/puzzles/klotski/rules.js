// The rules of Klotski. The server's replay has the last word.

import { DIRECTIONS, explore, keyOf, minus, plus, same, squaresWith } from "../../games/grid.js";

/** @import { Point, State, View } from "../../games/types.js" */

export class Klotski {
  joinsMoves = true;

  /** @param {View & {goal_tile?: string, goal?: Point}} view */
  constructor({ rows, goal_tile, goal = { x: 0, y: 0 }, metric }) {
    this.rows = rows;
    this.metric = metric;
    this.goal = goal;
    this.names = [...new Set(rows.join("").replace(/[.#]/g, ""))];
    this.hero = this.names.indexOf(goal_tile ?? "");
    const tiles = this.names.map((name) => squaresWith(rows, name));
    /** Each tile's squares, as offsets from its place. */
    this.shapes = tiles.map((squares) => squares.map((square) => minus(square, squares[0])));
    /** @type {State} */
    this.start = {
      places: tiles.map((squares) => squares[0]),
      counts: { moves: 0, slides: 0, steps: 0 },
      record: "",
    };
  }

  /** @param {State} state */
  isSolved(state) {
    return same(state.places[this.hero], this.goal);
  }

  /**
   * @param {number} piece
   * @param {Point} place
   */
  squares(piece, place) {
    return this.shapes[piece].map((offset) => plus(place, offset));
  }

  /**
   * A test of whether the tile can lie at a place while the others stay.
   * @param {State} state
   * @param {number} piece
   * @returns {(place: Point) => boolean}
   */
  fits(state, piece) {
    const others = state.places.flatMap((at, tile) =>
      tile === piece ? [] : this.squares(tile, at),
    );
    const taken = new Set(others.map(keyOf));
    return (place) =>
      this.squares(piece, place).every(
        (square) => (this.rows[square.y]?.[square.x] ?? "#") !== "#" && !taken.has(keyOf(square)),
      );
  }

  /**
   * @param {State} state
   * @param {number} piece
   * @param {string} letter
   * @returns {State | null}
   */
  step(state, piece, letter) {
    const to = plus(state.places[piece], DIRECTIONS[letter]);
    if (!this.fits(state, piece)(to)) return null;
    const { counts, last, record } = state;
    const goesOn = last?.piece === piece;
    return {
      places: state.places.map((place, tile) => (tile === piece ? to : place)),
      counts: {
        moves: counts.moves + Number(!goesOn),
        slides: counts.slides + Number(!goesOn || last.letter !== letter),
        steps: counts.steps + 1,
      },
      record: goesOn ? record + letter : `${record}${record && "\n"}${this.names[piece]} ${letter}`,
      last: { piece, letter },
    };
  }

  /**
   * Where the tile can go alone, its own place first.
   * @param {State} state
   * @param {number} piece
   */
  reach(state, piece) {
    const fewest = this.metric === "slides" ? "slides" : "steps";
    return explore(state.places[piece], this.fits(state, piece), fewest);
  }

  /**
   * @param {State} state
   * @param {number} piece
   * @param {Point} to
   */
  route(state, piece, to) {
    return this.reach(state, piece).get(keyOf(to))?.path ?? null;
  }
}

// The rules of Rush Hour. The server's replay has the last word.

import { DIRECTIONS, explore, keyOf, minus, plus, same, squaresWith } from "../../games/grid.js";

/** @import { Point, State, View } from "../../games/types.js" */

/** Car A comes first among the names. */
export const GOAL_CAR = 0;

export class RushHour {
  joinsMoves = true;

  /** @param {View} view */
  constructor({ rows }) {
    this.rows = rows;
    this.names = [...new Set(rows.join("").match(/[A-Z]/g))].sort();
    const cars = this.names.map((name) => squaresWith(rows, name));
    /** Each car's squares, as offsets from its place. The second is its axis. */
    this.shapes = cars.map((car) => car.map((square) => minus(square, car[0])));
    this.goal = { x: rows[0].length - cars[GOAL_CAR].length, y: cars[GOAL_CAR][0].y };
    /** @type {State} */
    this.start = { places: cars.map(([first]) => first), counts: { moves: 0, steps: 0 }, record: "" };
  }

  /** @type {(state: State) => boolean} */
  isSolved = (state) => same(state.places[GOAL_CAR], this.goal);

  /** @type {(car: number, place: Point) => Point[]} */
  squares = (car, place) => this.shapes[car].map((offset) => plus(place, offset));

  /** @type {(car: number) => boolean} */
  isAcross = (car) => this.shapes[car][1].x === 1;

  /**
   * A test of whether a place is in the car's lane, and free.
   * @param {State} state
   * @param {number} car
   * @returns {(place: Point) => boolean}
   */
  fits({ places }, car) {
    const others = places.flatMap((place, other) => (other === car ? [] : this.squares(other, place)));
    const lane = this.isAcross(car) ? "y" : "x";
    /** @type {(square: Point) => boolean} */
    const isFree = (square) =>
      (this.rows[square.y]?.[square.x] ?? "x") !== "x" && !others.some((at) => same(at, square));
    return (place) => place[lane] === places[car][lane] && this.squares(car, place).every(isFree);
  }

  /**
   * A step that goes on in the same direction lengthens the last move.
   * @param {State} state
   * @param {number} piece
   * @param {string} letter
   * @returns {State | null}
   */
  step(state, piece, letter) {
    const { places, counts, last, record } = state;
    const to = plus(places[piece], DIRECTIONS[letter]);
    if (!this.fits(state, piece)(to)) return null;
    const goesOn = last?.piece === piece && last.letter === letter;
    const sign = "RD".includes(letter) ? "+" : "-";
    return {
      places: places.map((place, car) => (car === piece ? to : place)),
      counts: { moves: counts.moves + Number(!goesOn), steps: counts.steps + 1 },
      record: goesOn
        ? record.replace(/\d$/, (distance) => `${Number(distance) + 1}`)
        : `${record} ${this.names[piece]}${sign}1`.trimStart(),
      last: { piece, letter },
    };
  }

  /**
   * Where the car can go, its own place first.
   * @param {State} state
   * @param {number} car
   */
  reach(state, car) {
    return explore(state.places[car], this.fits(state, car));
  }

  /** @type {(state: State, car: number, to: Point) => string | null} */
  route = (state, car, to) => this.reach(state, car).get(keyOf(to))?.path ?? null;
}

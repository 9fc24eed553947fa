// Squares, directions and paths.

/** @import { Point } from "./types.js" */

/** @type {Record<string, Point & {word: string}>} */
export const DIRECTIONS = {
  L: { x: -1, y: 0, word: "left" },
  U: { x: 0, y: -1, word: "up" },
  R: { x: 1, y: 0, word: "right" },
  D: { x: 0, y: 1, word: "down" },
};

/** @type {Record<string, string>} */
export const ARROW_KEYS = { ArrowLeft: "L", ArrowUp: "U", ArrowRight: "R", ArrowDown: "D" };

/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });

/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });

/** @type {(a: Point, b: Point) => boolean} */
export const same = (a, b) => a.x === b.x && a.y === b.y;

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(point: Point) => string} */
export const keyOf = ({ x, y }) => `${x},${y}`;

/** @type {(point: Point) => string} */
export const inWords = ({ x, y }) => `row ${y + 1}, column ${x + 1}`;

/**
 * The direction that an offset mostly has.
 * @param {Point} offset
 */
export function heading({ x, y }) {
  if (Math.abs(x) > Math.abs(y)) return x < 0 ? "L" : "R";
  return y < 0 ? "U" : "D";
}

/**
 * The squares that hold one of these symbols, in reading order.
 * @param {string[]} rows
 * @param {string} symbols
 * @returns {Point[]}
 */
export function squaresWith(rows, symbols) {
  return rows.flatMap((row, y) =>
    [...row].flatMap((symbol, x) => (symbols.includes(symbol) ? [{ x, y }] : [])),
  );
}

/**
 * The places along a path, with the one that it starts from.
 * @param {Point} start
 * @param {string} path
 */
export function placesAlong(start, path) {
  const places = [start];
  for (const letter of path) places.push(plus(places[places.length - 1], DIRECTIONS[letter]));
  return places;
}

/**
 * Every place that can be reached, the nearest first, with a path of the fewest steps or slides.
 * @param {Point} start
 * @param {(place: Point) => boolean} isFree
 * @param {"steps" | "slides"} [fewest]
 */
export function explore(start, isFree, fewest = "steps") {
  const reached = new Map([[keyOf(start), { place: start, path: "" }]]);
  const longestStretch = fewest === "slides" ? Infinity : 1;
  for (const from of reached.values()) {
    for (const [letter, direction] of Object.entries(DIRECTIONS)) {
      let place = plus(from.place, direction);
      for (let length = 1; length <= longestStretch && isFree(place); length += 1) {
        const path = from.path + letter.repeat(length);
        if (!reached.has(keyOf(place))) reached.set(keyOf(place), { place, path });
        place = plus(place, direction);
      }
    }
  }
  return reached;
}

/**
 * The item with the least measure, and the first of them if several tie.
 * @template T
 * @param {T[]} items At least one.
 * @param {(item: T) => number} measure
 */
export function least(items, measure) {
  return items.reduce((best, item) => (measure(item) < measure(best) ? item : best));
}

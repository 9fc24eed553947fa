// Elements, and the shapes that boards are made of.

import { DIRECTIONS, keyOf, minus, placesAlong, plus } from "./grid.js";

/** @import { Point } from "./types.js" */
/** @typedef {Record<string, string | number>} Attributes */

/** The side of a square in a picture's units. A square's middle lies at its coordinates. */
export const SQUARE = 100;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @type {(name: string, d: string) => SVGPathElement} */
export const shape = (name, d) => svg("path", { class: name, d });

/** @type {(name: string, at: Point, r: number) => SVGCircleElement} */
export const circle = (name, { x, y }, r) =>
  svg("circle", { class: name, cx: x * SQUARE, cy: y * SQUARE, r });

/**
 * A picture of these rows, with a margin in its own units.
 * @param {string[]} rows
 * @param {number} margin
 * @param {SVGElement[]} layers
 */
export function picture(rows, margin, layers) {
  const [width, height] = [rows[0].length, rows.length].map((side) => side * SQUARE + 2 * margin);
  const edge = -SQUARE / 2 - margin;
  const viewBox = `${edge} ${edge} ${width} ${height}`;
  return svg("svg", { viewBox, width, height, "aria-hidden": "true" }, ...layers);
}

/**
 * Where the pointer is, in squares and their fractions.
 * @param {SVGSVGElement} board
 * @param {PointerEvent} event
 * @returns {Point}
 */
export function pointed(board, event) {
  const onScreen = new DOMPoint(event.clientX, event.clientY);
  const { x, y } = onScreen.matrixTransform(board.getScreenCTM()?.inverse());
  return { x: x / SQUARE, y: y / SQUARE };
}

/** @type {(point: Point) => Point} */
export const rounded = ({ x, y }) => ({ x: Math.round(x), y: Math.round(y) });

/** @type {(point: Point, factor: number) => Point} */
const times = ({ x, y }, factor) => ({ x: x * factor, y: y * factor });

/** @type {(direction: Point) => Point} */
const clockwise = ({ x, y }) => ({ x: -y, y: x });

/**
 * The outline of some squares, holes included, drawn `inset` inside them with round corners.
 * @param {Point[]} squares
 * @param {number} inset
 * @param {number} radius
 */
export function outline(squares, inset, radius) {
  const inside = new Set(squares.map(keyOf));
  const has = (/** @type {Point} */ square) => inside.has(keyOf(square));
  const traced = new Set();

  /** @type {(square: Point, side: Point) => string} */
  const ring = (square, side) => {
    const corners = [];
    // Follow the edge clockwise, with the squares on the right hand.
    for (let edge; !traced.has((edge = `${keyOf(square)} ${keyOf(side)}`));) {
      traced.add(edge);
      const along = clockwise(side);
      const [ahead, isConvex] = [plus(square, along), !has(plus(square, along))];
      if (!isConvex && !has(plus(ahead, side))) {
        square = ahead;
        continue;
      }
      const middle = plus(times(square, SQUARE), times(side, SQUARE / 2 - inset));
      const corner = plus(middle, times(along, SQUARE / 2 + (isConvex ? -inset : inset)));
      const turn = isConvex ? clockwise(along) : side;
      const [from, to] = [minus(corner, times(along, radius)), plus(corner, times(turn, radius))];
      corners.push(`${keyOf(from)}Q${keyOf(corner)} ${keyOf(to)}`);
      [square, side] = isConvex ? [square, along] : [plus(ahead, side), times(along, -1)];
    }
    return corners.length ? `M${corners.join("L")}Z` : "";
  };

  const sides = Object.values(DIRECTIONS);
  const rings = squares.flatMap((square) =>
    sides.filter((side) => !has(plus(square, side))).map((side) => ring(square, side)),
  );
  return rings.join("");
}

/**
 * An arrow along a path.
 * @param {Point} start
 * @param {string} path At least one step.
 */
export function arrow(start, path) {
  const points = placesAlong(start, path).map((place) => times(place, SQUARE));
  points[0] = plus(points[0], times(DIRECTIONS[path[0]], 34));
  const [tip, last] = [points[path.length], DIRECTIONS[path[path.length - 1]]];
  const base = minus(tip, times(last, 18));
  const barb = times(clockwise(last), 18);
  const head = [plus(base, barb), tip, minus(base, barb)];
  const d = [points, head].map((line) => `M${line.map(keyOf).join("L")}`).join("");
  return svg("g", { class: "game-arrow" }, shape("halo", d), shape("line", d));
}

/**
 * Shows that a piece tried to go somewhere and could not.
 * @param {SVGElement} sprite
 * @param {string} letter
 */
export function bump(sprite, letter) {
  const { x, y } = times(DIRECTIONS[letter], 7);
  sprite.firstElementChild?.animate({ translate: ["0 0", `${x}px ${y}px`, "0 0"] }, 130);
}

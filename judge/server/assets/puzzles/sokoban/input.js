// Swiping, dragging, tapping and typing in Sokoban.

import { pointed, rounded } from "../../games/drawing.js";
import { ARROW_KEYS, distance, heading, minus, same } from "../../games/grid.js";
import { PLAYER } from "./rules.js";

/** @import { Sokoban } from "./rules.js" */
/** @import { Controls, Point } from "../../games/types.js" */

/**
 * @typedef {object} Press
 * @property {PointerEvent} start
 * @property {number} piece The one that it came down on, or -1.
 * @property {Point} square The last that it has been on.
 * @property {boolean} isDrag It has left its first square with a piece.
 */

/** @type {Record<string, string>} */
const LETTER_KEYS = { a: "L", w: "U", d: "R", s: "D" };
const SWIPE_PIXELS = 24;
/** A drag is on a square only this near its middle, so that a shaky hand wastes no move. */
const NEAR = 0.42;

/** @type {(event: PointerEvent) => Point} */
const onScreen = (event) => ({ x: event.clientX, y: event.clientY });

export class SokobanInput {
  /** @type {Press | null} */
  #press = null;

  /**
   * @param {Sokoban} rules
   * @param {SVGSVGElement} board
   * @param {Controls} controls
   */
  constructor(rules, board, controls) {
    this.rules = rules;
    this.board = board;
    this.controls = controls;
  }

  listen() {
    const { board } = this;
    board.addEventListener("pointerdown", (event) => this.#begin(event));
    board.addEventListener("pointermove", (event) => this.#follow(event));
    board.addEventListener("pointerup", (event) => this.#end(event));
    board.addEventListener("pointercancel", () => (this.#press = null));
    return (/** @type {KeyboardEvent} */ { key }) => {
      const letter = ARROW_KEYS[key] ?? LETTER_KEYS[key.toLowerCase()];
      if (letter) this.#go(letter);
      return Boolean(letter);
    };
  }

  /** @param {string} path */
  #go(path) {
    this.controls.play({ piece: PLAYER, path });
  }

  /** @param {PointerEvent} start */
  #begin(start) {
    if (start.button !== 0 || !start.isPrimary) return;
    const square = rounded(pointed(this.board, start));
    const piece = this.controls.state().places.findIndex((place) => same(place, square));
    this.#press = { start, piece, square, isDrag: false };
    this.board.setPointerCapture(start.pointerId);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const press = this.#press;
    if (press?.start.pointerId !== event.pointerId) return;
    if (press.piece < 0) return void this.#swipe(press, event);
    const spot = pointed(this.board, event);
    const square = rounded(spot);
    if (same(square, press.square) || distance(spot, square) > NEAR) return;
    press.square = square;
    press.isDrag = true;
    this.#bring(press.piece, square);
  }

  /** @param {PointerEvent} event */
  #end(event) {
    const press = this.#press;
    if (press?.start.pointerId !== event.pointerId) return;
    this.#press = null;
    if (!press.isDrag && !this.#swipe(press, event)) this.#bring(PLAYER, press.square);
  }

  /**
   * A swipe is worth one square, however long it is. Tells whether this was one.
   * @param {Press} press
   * @param {PointerEvent} event
   */
  #swipe({ start, piece }, event) {
    if (distance(onScreen(event), onScreen(start)) < SWIPE_PIXELS) return false;
    this.#press = null;
    const letter = heading(minus(onScreen(event), onScreen(start)));
    if (piece > PLAYER) this.#push(piece, letter, 1);
    else this.#go(letter);
    return true;
  }

  /**
   * The player walks round boxes, and a box goes only in a straight line.
   * @param {number} piece
   * @param {Point} square
   */
  #bring(piece, square) {
    const state = this.controls.state();
    const offset = minus(square, state.places[piece]);
    const [letter, length] = [heading(offset), Math.hypot(offset.x, offset.y)];
    if (length === 0) return;
    if (piece !== PLAYER) {
      if (offset.x === 0 || offset.y === 0) this.#push(piece, letter, length);
      return;
    }
    const path = length === 1 ? letter : this.rules.route(state, PLAYER, square);
    if (path) this.#go(path);
    else this.controls.refuse(PLAYER, letter);
  }

  /**
   * @param {number} box
   * @param {string} letter
   * @param {number} length
   */
  #push(box, letter, length) {
    const path = this.rules.pushing(this.controls.state(), box, letter, length);
    if (path) this.#go(path);
    else this.controls.refuse(box, letter);
  }
}

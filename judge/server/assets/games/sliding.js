// Dragging, tapping and typing, for puzzles whose pieces slide.

import { circle, pointed, rounded } from "./drawing.js";
import { ARROW_KEYS, DIRECTIONS, distance, explore, heading, inWords } from "./grid.js";
import { keyOf, least, minus, placesAlong, plus, same } from "./grid.js";

/** @import { Controls, Point, State } from "./types.js" */

/**
 * @typedef {object} SlidingRules
 * @property {string[]} names
 * @property {(state: State) => boolean} isSolved
 * @property {(piece: number, place: Point) => Point[]} squares
 * @property {(state: State, piece: number) => (place: Point) => boolean} fits
 * @property {(state: State, piece: number) => Map<string, {place: Point, path: string}>} reach
 */

/** A tile in the hand. It only ever lies on a line between two places that it can reach. */
class Drag {
  /**
   * @param {SlidingRules} rules
   * @param {State} state
   * @param {number} piece
   * @param {Point} grip Where the pointer came down.
   * @param {number} pointer
   */
  constructor(rules, state, piece, grip, pointer) {
    this.state = state;
    this.piece = piece;
    this.pointer = pointer;
    this.place = state.places[piece];
    this.offset = minus(grip, this.place);
    this.reach = rules.reach(state, piece);
  }

  /**
   * Takes the place that is nearest the pointer, and gives the spot beside it that is nearer still.
   * @param {Point} pointer
   */
  aim(pointer) {
    const wanted = minus(pointer, this.offset);
    const places = [this.place, ...[...this.reach.values()].map(({ place }) => place)];
    const place = (this.place = least(places, (place) => distance(place, wanted)));
    const pull = minus(wanted, place);
    const spots = Object.values(DIRECTIONS)
      .filter((direction) => this.reach.has(keyOf(plus(place, direction))))
      .map(({ x, y }) => {
        const lean = Math.max(0, pull.x * x + pull.y * y);
        return plus(place, { x: x * lean, y: y * lean });
      });
    return least([place, ...spots], (spot) => distance(spot, wanted));
  }

  /**
   * The frames of a way between two spots that touches no other tile.
   * @param {Point} from
   * @param {Point} to
   */
  frames(from, to) {
    const [start, end] = [rounded(from), rounded(to)];
    const path = explore(start, (place) => this.reach.has(keyOf(place))).get(keyOf(end))?.path;
    const spots = [from, ...placesAlong(start, path ?? ""), to];
    // A place is passed only where the way turns.
    const turns = spots.reduce((kept, spot) => {
      const [before, last] = kept.slice(-2);
      const inLine = (/** @type {"x" | "y"} */ axis) =>
        last && before[axis] === last[axis] && last[axis] === spot[axis];
      return [...(inLine("x") || inLine("y") ? kept.slice(0, -1) : kept), spot];
    }, /** @type {Point[]} */ ([]));
    const { places } = this.state;
    return turns
      .slice(1)
      .map((spot) => places.map((at, tile) => (tile === this.piece ? spot : at)));
  }
}

export class SlidingInput {
  #selected = -1;
  /** @type {Drag | null} */
  #drag = null;

  /**
   * @param {SlidingRules} rules
   * @param {SVGSVGElement} board
   * @param {SVGElement[]} sprites
   * @param {SVGElement} targets The layer that marks where the selected tile can go.
   */
  constructor(rules, board, sprites, targets) {
    this.rules = rules;
    this.board = board;
    this.sprites = sprites;
    this.targets = targets;
  }

  /**
   * @param {State} state
   * @param {number} piece
   */
  select(state, piece) {
    this.#selected = piece;
    this.#mark(state);
  }

  /**
   * A new position ends any drag, such as one during which a key undid a move.
   * @param {State} state
   */
  show(state) {
    this.#drag = null;
    this.#mark(state);
  }

  /** @param {Controls} controls */
  listen(controls) {
    const { board } = this;
    board.addEventListener("pointerdown", (event) => this.#press(controls, event));
    board.addEventListener("pointermove", (event) => {
      const drag = this.#drag;
      if (drag?.pointer !== event.pointerId) return;
      const spot = drag.aim(pointed(board, event));
      controls.motion.follow(drag.frames(controls.motion.places[drag.piece], spot));
    });
    board.addEventListener("pointerup", (event) => this.#release(controls, event));
    board.addEventListener("pointercancel", (event) => this.#release(controls, event));
    return (/** @type {KeyboardEvent} */ event) =>
      this.#drag !== null || this.#key(controls, event);
  }

  /** @param {State} state */
  #mark(state) {
    if (this.rules.isSolved(state)) this.#selected = -1;
    const piece = this.#selected;
    this.sprites.forEach((sprite, tile) => {
      sprite.classList.toggle("selected", tile === piece);
      sprite.classList.toggle("held", tile === this.#drag?.piece);
    });
    const reach = piece < 0 ? [] : [...this.rules.reach(state, piece).values()];
    const squares = reach.flatMap(({ place }) => this.rules.squares(piece, place));
    const distinct = new Map(squares.map((square) => [keyOf(square), square]));
    this.targets.replaceChildren(...[...distinct.values()].map((at) => circle("game-dot", at, 8)));
  }

  /**
   * @param {Controls} controls
   * @param {PointerEvent} event
   */
  #press(controls, event) {
    const { rules } = this;
    const state = controls.state();
    if (event.button !== 0 || this.#drag || rules.isSolved(state)) return;
    const grip = pointed(this.board, event);
    /** @type {(piece: number, place: Point) => boolean} */
    const covers = (piece, place) =>
      rules.squares(piece, place).some((at) => same(at, rounded(grip)));
    const piece = state.places.findIndex((place, tile) => covers(tile, place));
    if (piece >= 0) {
      this.board.setPointerCapture(event.pointerId);
      controls.motion.jump(state.places);
      this.#drag = new Drag(rules, state, piece, grip, event.pointerId);
      this.select(state, piece);
    } else if (this.#selected >= 0) {
      const ways = [...rules.reach(state, this.#selected).values()];
      const way = ways.find(({ place }) => covers(this.#selected, place));
      if (way) controls.play({ piece: this.#selected, path: way.path });
      else this.select(state, -1);
    }
  }

  /**
   * @param {Controls} controls
   * @param {PointerEvent} event
   */
  #release({ motion, play }, event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    const { piece, state, reach } = drag;
    const end = event.type === "pointerup" ? this.#landing(drag, event) : state.places[piece];
    const [shown, path] = [motion.places, reach.get(keyOf(end))?.path];
    this.show(state);
    if (path) play({ piece, path });
    // The tile settles from where the hand left it, and does not make its move again.
    motion.jump(shown);
    motion.glide(drag.frames(shown[piece], end));
  }

  /**
   * A short flick from the tile's own place is enough for one square.
   * @param {Drag} drag
   * @param {PointerEvent} event
   */
  #landing(drag, event) {
    const lean = minus(drag.aim(pointed(this.board, event)), drag.place);
    const isFlick =
      same(drag.place, drag.state.places[drag.piece]) && Math.hypot(lean.x, lean.y) > 0.3;
    return isFlick ? plus(drag.place, DIRECTIONS[heading(lean)]) : drag.place;
  }

  /**
   * @param {Controls} controls
   * @param {KeyboardEvent} event
   */
  #key(controls, { key, shiftKey }) {
    const { names } = this.rules;
    const letter = ARROW_KEYS[key];
    const inAnyCase = names.findIndex((name) => name.toLowerCase() === key.toLowerCase());
    if (letter && this.#selected >= 0) controls.play({ piece: this.#selected, path: letter });
    else if (letter || key === " ") this.#choose(controls, this.#nextMovable(controls, shiftKey));
    else if (names.includes(key)) this.#choose(controls, names.indexOf(key));
    else if (inAnyCase >= 0) this.#choose(controls, inAnyCase);
    else return false;
    return true;
  }

  /**
   * @param {State} state
   * @param {number} piece
   */
  #freeDirections(state, piece) {
    const fits = this.rules.fits(state, piece);
    return Object.values(DIRECTIONS).filter((way) => fits(plus(state.places[piece], way)));
  }

  /**
   * In the reading order of their places now.
   * @param {Controls} controls
   * @param {boolean} backwards
   */
  #nextMovable(controls, backwards) {
    const state = controls.state();
    const { places } = state;
    const order = [...places.keys()];
    order.sort((a, b) => places[a].y - places[b].y || places[a].x - places[b].x);
    if (backwards) order.reverse();
    const inTurn = [...order.slice(order.indexOf(this.#selected) + 1), ...order];
    return inTurn.find((piece) => this.#freeDirections(state, piece).length) ?? order[0];
  }

  /**
   * @param {Controls} controls
   * @param {number} piece
   */
  #choose(controls, piece) {
    const state = controls.state();
    this.select(state, piece);
    const ways = this.#freeDirections(state, piece).map(({ word }) => word);
    const freedom = ways.length ? `can go ${ways.join(" or ")}` : "cannot move";
    controls.announce(
      `${this.rules.names[piece]}, at ${inWords(state.places[piece])}, ${freedom}.`,
    );
  }
}

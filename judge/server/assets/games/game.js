// A game's moves, with undo and redo, whatever the puzzle.

/** @import { Move, Rules, State } from "./types.js" */

/**
 * The position after each step of a move, or null if one of them is illegal.
 * @param {Rules} rules
 * @param {State} state
 * @param {Move} move
 */
export function trace(rules, state, { piece, path }) {
  const states = [];
  for (const letter of path) {
    const next = rules.step(state, piece, letter);
    if (!next) return null;
    states.push((state = next));
  }
  return states;
}

/** Each method that changes the position gives the positions on the way, or null if it cannot. */
export class Game {
  /** @type {{move: Move, states: State[]}[]} */
  #turns = [];
  /** The turns from here on were undone. */
  #played = 0;

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
  }

  get state() {
    return this.#turns[this.#played - 1]?.states.at(-1) ?? this.rules.start;
  }

  get isSolved() {
    return this.rules.isSolved(this.state);
  }

  get canUndo() {
    return this.#played > 0;
  }

  get canRedo() {
    return this.#played < this.#turns.length;
  }

  /**
   * A piece that moves twice running is charged only for where it ends, if the rules join moves.
   * @param {Move} move
   */
  play(move) {
    const { piece } = move;
    const way = this.isSolved ? null : trace(this.rules, this.state, move);
    if (!way?.length) return null;
    if (this.rules.joinsMoves) {
      if (this.#turns[this.#played - 1]?.move.piece === piece) this.#played -= 1;
      const end = way[way.length - 1].places[piece];
      move = { piece, path: this.rules.route(this.state, piece, end) ?? "" };
    }
    this.#turns.length = this.#played;
    const states = trace(this.rules, this.state, move);
    if (states?.length) this.#played = this.#turns.push({ move, states });
    return way;
  }

  undo() {
    if (!this.canUndo) return null;
    const { states } = this.#turns[--this.#played];
    return [this.state, ...states.slice(0, -1)].reverse();
  }

  redo() {
    return this.canRedo ? this.#turns[this.#played++].states : null;
  }

  /** The moves can still be redone. */
  restart() {
    if (!this.canUndo) return null;
    this.#played = 0;
    return [this.state];
  }

  save() {
    return { moves: this.#turns.map(({ move }) => move), played: this.#played };
  }

  /** @param {{moves: Move[], played: number}} saved */
  load({ moves, played }) {
    moves.every((move) => this.play(move));
    this.#played = Math.min(played, this.#turns.length);
  }
}

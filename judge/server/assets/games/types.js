// The shapes of data that the games' modules share.

/** @typedef {{x: number, y: number}} Point */

/**
 * A board, as the server describes it. A puzzle may add fields of its own.
 * @typedef {object} View
 * @property {string} puzzle The name of its folder in puzzles/.
 * @property {string[]} rows
 * @property {string} metric
 * @property {boolean} requires_optimal
 * @property {{cost: number | null, proved: boolean} | null} optimum
 */

/**
 * A position, with how it came about. It never changes.
 * @typedef {object} State
 * @property {Point[]} places Of each piece.
 * @property {Record<string, number>} counts By metric.
 * @property {string} record The game so far, in the server's notation.
 * @property {{piece: number, letter: string}} [last] The step that led here.
 */

/** @typedef {{piece: number, path: string}} Move */

/**
 * @typedef {object} Rules
 * @property {State} start
 * @property {(state: State, piece: number, letter: string) => State | null} step Null if illegal.
 * @property {(state: State) => boolean} isSolved
 * @property {(state: State, piece: number, to: Point) => string | null} route A cheapest path that
 *   moves no other piece.
 * @property {boolean} joinsMoves Consecutive moves of one piece are one move.
 */

/**
 * What a puzzle's input may do.
 * @typedef {object} Controls
 * @property {() => State} state
 * @property {(move: Move) => boolean} play Tells whether the move was legal.
 * @property {(piece: number, letter: string) => void} refuse Shows that a piece cannot go that way.
 * @property {(text: string) => void} announce Tells a screen reader.
 * @property {import("./motion.js").Motion} motion
 */

/**
 * A puzzle on the page: what `createTable(view)` in puzzles/NAME/game.js returns.
 * @typedef {object} Table
 * @property {Rules} rules
 * @property {SVGSVGElement} picture
 * @property {SVGElement[]} sprites One for each piece.
 * @property {string} task
 * @property {string[]} counters The metrics to show.
 * @property {{pointer: string, keys: [string, string][]}} help
 * @property {Record<string, "undo" | "redo" | "restart" | "hint">} shortcuts By lower-case key.
 * @property {(controls: Controls) => (event: KeyboardEvent) => boolean} listen Starts to follow the
 *   pointer, and gives a handler that tells whether it used a key.
 * @property {(state: State) => void} show All but the pieces' places.
 * @property {(tile: string | null) => number} pieceNamed
 * @property {(state: State, hint: Move | null) => void} showHint
 * @property {(before: State, after: State) => string} narrate
 * @property {(state: State) => string[]} describe The position in words.
 * @property {(state: State) => string} warning May be empty.
 */

/**
 * @typedef {object} Played
 * @property {string} verdict
 * @property {number | null} score
 * @property {number | null} cost
 * @property {string} message
 * @property {boolean} hinted
 */

/** @typedef {{status: string, tile: string | null, path: string | null, message: string}} Hinted */

export {};

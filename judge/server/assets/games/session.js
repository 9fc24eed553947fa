// Joins a game to its table, its panel and the site.

import { bump } from "./drawing.js";
import { Game, trace } from "./game.js";
import { keyOf } from "./grid.js";
import { Motion, prefersStillness } from "./motion.js";
import { Panel } from "./panel.js";

/** @import { Choice, Command } from "./panel.js" */
/** @import { Site } from "./site.js" */
/** @import { Move, Played, State, Table } from "./types.js" */

/** @type {Record<string, Command>} */
const SHORTCUTS = { backspace: "undo", home: "restart", "?": "hint" };
/** @type {Record<string, Command>} */
const CONTROL_SHORTCUTS = { z: "undo", y: "redo" };

const positionOf = (/** @type {State} */ state) => state.places.map(keyOf).join(" ");

const messageOf = (/** @type {unknown} */ error) => (error instanceof Error ? error.message : "");

export class Session {
  /** @type {Move | null} What is left of the last hint. */
  #hint = null;
  /** @type {{record: string, reply: Promise<Played>} | null} The last game that was sent. */
  #sent = null;
  /** @type {State | null} The position for which a hint is on its way. */
  #asked = null;

  /**
   * @param {HTMLElement} root
   * @param {Site} site
   * @param {Table} table
   */
  constructor(root, site, table) {
    this.site = site;
    this.table = table;
    this.game = new Game(table.rules);
    const kept = site.kept();
    if (kept) this.game.load(kept);
    this.panel = new Panel(root, site.view, table, (command) => this.#obey(command));
    this.motion = new Motion(table.sprites, this.game.state.places);
    const onKey = table.listen({
      state: () => this.game.state,
      play: (move) => this.#play(move),
      refuse: (piece, letter) => this.#refuse(piece, letter),
      announce: (text) => this.panel.announce(text),
      motion: this.motion,
    });
    document.addEventListener("keydown", (event) => {
      // The keys still play after a click beside the board, which leaves the focus on nothing.
      const isIdle = event.target === document.body;
      if (!isIdle && !event.composedPath().includes(root)) return;
      if (!this.#key(event, onKey)) return;
      event.preventDefault();
      if (document.activeElement === document.body) this.panel.focusBoard();
    });
    if (site.isHinted) this.panel.markHinted();
    this.panel.focusBoard();
    this.#show();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {(event: KeyboardEvent) => boolean} onKey
   */
  #key(event, onKey) {
    const key = event.key.toLowerCase();
    const isChord = event.ctrlKey || event.metaKey;
    if (event.altKey || (key === " " && event.target !== this.panel.board)) return false;
    const command = isChord
      ? CONTROL_SHORTCUTS[key]
      : (SHORTCUTS[key] ?? this.table.shortcuts[key]);
    if (command) this.#obey(command === "undo" && event.shiftKey ? "redo" : command);
    return Boolean(command) || (!isChord && onKey(event));
  }

  /** @param {Command} command */
  #obey(command) {
    if (command === "hint") return this.#offerHint();
    const before = this.game.state;
    const way = this.game[command]();
    if (!way) return;
    this.#hint = null;
    if (command === "restart") {
      this.panel.revealBoard();
      this.motion.jump(this.game.state.places);
      this.panel.announce("Back at the start.");
      this.#show();
    } else {
      this.#moved(before, way);
    }
  }

  /** @param {Move} move */
  #play(move) {
    const before = this.game.state;
    const way = this.game.play(move);
    if (way) {
      this.#hint = this.#restOfHint(before);
      this.#moved(before, way);
    } else {
      this.#refuse(move.piece, move.path[0]);
    }
    return way !== null;
  }

  /**
   * @param {number} piece
   * @param {string} letter
   */
  #refuse(piece, letter) {
    if (this.game.isSolved) return;
    if (!prefersStillness()) bump(this.table.sprites[piece], letter);
    this.panel.announce("Blocked.");
  }

  /**
   * @param {State} before
   * @param {State[]} way
   */
  #moved(before, way) {
    const { state } = this.game;
    const { metric } = this.site.view;
    this.motion.glide(way.map(({ places }) => places));
    this.panel.announce(`${this.table.narrate(before, state)} ${metric}: ${state.counts[metric]}.`);
    this.#show();
  }

  /** @param {State} before */
  #restOfHint(before) {
    if (!this.#hint) return null;
    const way = trace(this.table.rules, before, this.#hint) ?? [];
    const done = way.map(positionOf).indexOf(positionOf(this.game.state)) + 1;
    const path = this.#hint.path.slice(done);
    return done && path ? { ...this.#hint, path } : null;
  }

  #show() {
    const { state, isSolved } = this.game;
    this.table.show(state);
    this.table.showHint(state, this.#hint);
    this.panel.show(this.game);
    this.site.keep(this.game.save());
    const warning = this.table.warning(state);
    if (isSolved) this.#finish();
    else if (!this.#hint) this.panel.tell(warning ? { tone: "bad", text: warning } : null);
  }

  #offerHint() {
    const { loginUrl, isHinted } = this.site;
    if (this.game.isSolved) return;
    if (isHinted && !loginUrl) return void this.#takeHint();
    const decline = { label: "Keep trying", act: () => this.panel.tell(null) };
    const [text, accept] = loginUrl
      ? [
          "Hints are for those who sign in. Your game will wait here.",
          { label: "Sign in", act: loginUrl },
        ]
      : [
          "After a hint, your games on this board no longer reach the leaderboard.",
          { label: "Show the hint", act: () => this.#takeHint() },
        ];
    // The first choice takes the focus, and a hint must never come of a stray key.
    this.panel.tell({ text, choices: [decline, accept], takesFocus: true });
  }

  async #takeHint() {
    const { state } = this.game;
    if (this.#asked === state) return;
    this.#asked = state;
    this.panel.tell({ text: "Thinking…" });
    try {
      const wasHinted = this.site.isHinted;
      const { status, tile, path, message } = await this.site.hint(state.record);
      const { isHinted } = this.site;
      if (isHinted) this.panel.markHinted();
      if (state !== this.game.state) {
        // The player has moved on, but has paid for a hint, and so gets one for the new position.
        if (isHinted && !wasHinted) this.#offerHint();
        return;
      }
      this.#hint = path ? { piece: this.table.pieceNamed(tile), path } : null;
      this.table.showHint(state, this.#hint);
      const follow = { label: "Play it", act: () => this.#hint && this.#play(this.#hint) };
      const undo = { label: "Take a move back", act: () => this.#obey("undo") };
      const isLost = status === "hopeless";
      const choices = path ? [follow] : isLost && this.game.canUndo ? [undo] : [];
      const tone = isLost ? "bad" : "plain";
      const text = isHinted ? message : `${message} Your games here are still ranked.`;
      this.panel.tell({ tone, text, choices, takesFocus: !path });
      if (path) this.panel.revealBoard();
    } catch (error) {
      if (state !== this.game.state) return;
      const choices = [{ label: "Ask again", act: () => this.#takeHint() }];
      this.panel.tell({ tone: "bad", text: messageOf(error), choices });
    } finally {
      if (this.#asked === state) this.#asked = null;
    }
  }

  async #finish() {
    const { state } = this.game;
    const { loginUrl, isClosed } = this.site;
    if (isClosed || loginUrl) {
      const text = isClosed
        ? "This set has closed, so games are no longer judged."
        : "Sign in, and this game is judged and ranked.";
      const choices = this.#waysOn(true);
      if (loginUrl && !isClosed) choices.unshift({ label: "Sign in", act: loginUrl });
      this.panel.celebrate();
      return this.panel.tell({ tone: "good", title: "Solved", text, choices, takesFocus: true });
    }
    this.panel.tell({ title: "Solved", text: "The judge is replaying your game…" });
    try {
      const played = await this.#send(state.record);
      if (state !== this.game.state) return;
      // A judged game must not be sent again on a reload.
      this.site.keep(null);
      if (played.verdict === "AC") this.panel.celebrate();
      this.#showVerdict(played);
    } catch (error) {
      if (state !== this.game.state) return;
      const choices = [{ label: "Send it again", act: () => this.#finish() }, ...this.#waysOn(true)];
      const [title, text] = ["Solved, but not judged", messageOf(error)];
      this.panel.tell({ tone: "bad", title, text, choices, takesFocus: true });
    }
  }

  /**
   * Sends a game once, though it be undone and redone, unless that ends without a verdict.
   * @param {string} record
   */
  async #send(record) {
    if (this.#sent?.record !== record) this.#sent = { record, reply: this.site.submit(record) };
    try {
      const played = await this.#sent.reply;
      if (played.verdict === "JE") throw new Error(played.message);
      return played;
    } catch (error) {
      if (this.#sent?.record === record) this.#sent = null;
      throw error;
    }
  }

  /** @param {Played} played */
  #showVerdict({ verdict, score, cost, message, hinted }) {
    const { leaderboardUrl } = this.site;
    const isAccepted = verdict === "AC";
    const choices = this.#waysOn(isAccepted);
    if (leaderboardUrl && isAccepted && !hinted)
      choices.push({ label: "Leaderboard", act: leaderboardUrl });
    const refusal = cost === null ? "Not accepted" : "Solved, but there is a shorter way";
    this.panel.tell({
      tone: isAccepted ? "good" : cost === null ? "bad" : "plain",
      title: isAccepted ? `Accepted: ${Number(score?.toFixed(2))} points` : refusal,
      text: hinted ? `${message} With a hint, it stays off the leaderboard.` : message,
      choices,
      takesFocus: true,
    });
  }

  /**
   * @param {boolean} isDone
   * @returns {Choice[]}
   */
  #waysOn(isDone) {
    const { nextUrl } = this.site;
    const again = { label: "Play again", act: () => this.#obey("restart") };
    if (!nextUrl) return [again];
    const next = { label: "Next board", act: nextUrl };
    return isDone ? [next, again] : [again, next];
  }
}

// What the page says of the site, the requests to it, and the game that this tab keeps.

/** @import { Hinted, Move, Played, View } from "./types.js" */

/** @typedef {{moves: Move[], played: number}} Kept */

/** A search takes a few seconds at most. After this long, the player is offered another try. */
const PATIENCE_MS = 20_000;
const GUEST = "";

export class Site {
  #page;
  #user;

  /**
   * @param {DOMStringMap} page
   * @param {string} [user] Whose games this tab keeps now.
   */
  constructor(page, user = GUEST) {
    this.#user = user;
    this.#page = page;
    /** @type {View} */
    this.view = JSON.parse(page.board ?? "");
    /** Only a stranger has one. */
    this.loginUrl = page.loginUrl;
    this.nextUrl = page.nextUrl;
    this.leaderboardUrl = page.leaderboardUrl;
    this.isHinted = page.hinted === "true";
    this.isClosed = page.closed === "true";
  }

  /**
   * @param {string} moves
   * @returns {Promise<Played>}
   */
  submit(moves) {
    return this.#post(this.#page.solutionsUrl, moves);
  }

  /**
   * @param {string} moves
   * @returns {Promise<Hinted>}
   */
  async hint(moves) {
    const hinted = await this.#post(this.#page.hintsUrl, moves);
    this.isHinted ||= ["best", "hopeless"].includes(hinted.status);
    return hinted;
  }

  /** @param {Kept | null} kept */
  keep(kept) {
    try {
      sessionStorage.setItem(this.#key(this.#user), JSON.stringify(kept));
    } catch {
      // Storage is full or forbidden. The game goes on, but will not outlive the page.
    }
  }

  /**
   * A game that was begun as a guest goes to the first user who comes to its board.
   * @returns {Kept | null}
   */
  kept() {
    try {
      const [own, guests] = [this.#user, GUEST].map((user) =>
        JSON.parse(sessionStorage.getItem(this.#key(user)) ?? "null"),
      );
      sessionStorage.removeItem(this.#key(GUEST));
      return guests?.moves.length ? guests : own;
    } catch {
      return null;
    }
  }

  /**
   * With the board in the key, a changed board starts afresh.
   * @param {string} user
   */
  #key(user) {
    const board = { ...this.view, optimum: null };
    return JSON.stringify(["game", user, this.#page.solutionsUrl, this.#page.case, board]);
  }

  /**
   * Fails with a message for people.
   * @param {string | undefined} url
   * @param {string} moves
   */
  async #post(url, moves) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(url ?? "", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ case: this.#page.case, moves, user: this.#page.player }),
      signal,
    }).catch(() => null);
    const reply = await response?.json().catch(() => null);
    if (response?.ok && reply) return reply;
    if (signal.aborted) throw new Error("The server has not answered.");
    if (!response) throw new Error("The server cannot be reached.");
    if (response.status === 401) throw new Error("You are signed out. Reload the page to sign in.");
    throw new Error(reply?.error ?? `The server answered with status ${response.status}.`);
  }
}

// What the page says of the site, the requests to it, and the game that this tab keeps.

/** @import { Hinted, Move, Played, View } from "./types.js" */

/** @typedef {{moves: Move[], played: number}} Kept */

export class Site {
  #page;
  #key;

  /** @param {DOMStringMap} page */
  constructor(page) {
    this.#page = page;
    /** @type {View} */
    this.view = JSON.parse(page.board ?? "");
    /** Only a stranger has one. */
    this.loginUrl = page.loginUrl;
    this.nextUrl = page.nextUrl;
    this.leaderboardUrl = page.leaderboardUrl;
    this.isHinted = "hinted" in page && page.hinted !== "false";
    // With the board in the key, a changed board starts afresh.
    const board = { ...this.view, optimum: null };
    this.#key = JSON.stringify(["game", page.solutionsUrl, page.case, board]);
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
    this.isHinted = true;
    return hinted;
  }

  /** @param {Kept | null} kept */
  keep(kept) {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(kept));
    } catch {
      // Storage is full or forbidden. The game goes on, but will not outlive the page.
    }
  }

  /** @returns {Kept | null} */
  kept() {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Fails with a message for people.
   * @param {string | undefined} url
   * @param {string} moves
   */
  async #post(url, moves) {
    const response = await fetch(url ?? "", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ case: this.#page.case, moves }),
    }).catch(() => Promise.reject(new Error("The server cannot be reached.")));
    const reply = await response.json().catch(() => null);
    if (response.ok && reply) return reply;
    if (response.status === 401) throw new Error("You are signed out. Reload the page to sign in.");
    throw new Error(reply?.error ?? `The server answered with status ${response.status}.`);
  }
}

// All that stands round the board: counts, buttons, notices and help.

import { html, shape, svg } from "./drawing.js";
import { prefersStillness } from "./motion.js";

/** @import { Game } from "./game.js" */
/** @import { Table, View } from "./types.js" */
/** @typedef {"undo" | "redo" | "restart" | "hint"} Command */
/** @typedef {{label: string, act: string | (() => void)}} Choice A link, or a button. */

/**
 * @typedef {object} Notice
 * @property {"plain" | "good" | "bad"} [tone]
 * @property {string} [title]
 * @property {string} text
 * @property {Choice[]} [choices] The first is the likely one.
 * @property {boolean} [takesFocus]
 */

/** @type {[Command, string, string][]} */
const BUTTONS = [
  ["undo", "Undo", "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3"],
  ["redo", "Redo", "M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3"],
  ["restart", "Restart", "M4 4v5h5M4.6 9A8 8 0 1 1 4.3 14"],
  ["hint", "Hint", "M10 21h4M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z"],
];

const labelOf = (/** @type {string} */ metric) => metric.replace("+", " + ");

/** @type {(label: string, figure: HTMLElement, kind: string) => HTMLElement} */
const counter = (label, figure, kind) =>
  html("div", { class: kind }, html("dt", {}, label), figure);

/** @param {HTMLElement} element */
function reveal(element) {
  element.scrollIntoView({ block: "nearest", behavior: prefersStillness() ? "auto" : "smooth" });
}

export class Panel {
  #notice = html("div", { class: "game-notice", hidden: "" });
  #words = html("div", { class: "game-words" }, this.#notice);
  #voice = html("p", { class: "game-unseen", role: "status" });
  #position = html("ul", { class: "game-unseen", "aria-label": "The position" });

  /**
   * @param {HTMLElement} root
   * @param {View} view
   * @param {Table} table
   * @param {(command: Command) => void} obey
   */
  constructor(root, view, table, obey) {
    this.root = root;
    this.view = view;
    this.table = table;
    this.figures = table.counters.map((metric) => html("dd", { "data-count": metric }));
    this.buttons = BUTTONS.map(([command, label, icon]) => {
      const picture = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, shape("", icon));
      const button = html("button", { type: "button", class: "button" }, picture, label);
      button.addEventListener("click", (event) => {
        // After a click, the keys should still play.
        if (event.detail > 0) this.focusBoard();
        obey(command);
      });
      return button;
    });
    this.board = html(
      "div",
      {
        class: "game-board",
        tabindex: 0,
        role: "application",
        "aria-label": "The board",
        "aria-describedby": "game-task game-keys",
      },
      table.picture,
    );
    // Despite `touch-action`, Chromium takes a swipe for a fling, and spends the next tap on ending it.
    this.board.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    this.board.addEventListener("blur", () => this.board.classList.remove("quiet"));
    const [width, height] = [table.picture.width, table.picture.height].map(
      (side) => side.baseVal.value,
    );
    this.board.style.setProperty("--width", `${width}`);
    this.board.style.setProperty("--height", `${height}`);
    this.#words.append(this.#help());
    root.classList.add("game", `game-${view.puzzle}`);
    root.replaceChildren(
      this.#counts(),
      this.board,
      html("div", { class: "game-buttons" }, ...this.buttons),
      this.#words,
      this.#position,
      this.#voice,
    );
  }

  /** @param {Game} game */
  show({ state, canUndo, canRedo, isSolved }) {
    const { counters, describe } = this.table;
    const { metric, optimum, requires_optimal } = this.view;
    const isTooLong = requires_optimal && state.counts[metric] > (optimum?.cost ?? Infinity);
    this.figures.forEach(
      (figure, index) => (figure.textContent = `${state.counts[counters[index]]}`),
    );
    this.root.classList.toggle("too-long", isTooLong);
    this.root.classList.toggle("solved", isSolved);
    // A button that is disabled outright would drop the keyboard's focus.
    [canUndo, canRedo, canUndo, !isSolved].forEach((isOfUse, index) => {
      this.buttons[index].setAttribute("aria-disabled", `${!isOfUse}`);
    });
    this.#position.replaceChildren(...describe(state).map((line) => html("li", {}, line)));
  }

  /** @param {string} text */
  announce(text) {
    // A new element is read out even if its words are the same.
    this.#voice.replaceChildren(html("span", {}, text));
  }

  /** Only those who come by Tab need a ring round the board. */
  focusBoard() {
    this.board.classList.add("quiet");
    this.board.focus({ preventScroll: true });
  }

  /** On a phone, a notice may have scrolled it away. */
  revealBoard() {
    reveal(this.board);
  }

  markHinted() {
    this.root.classList.add("hinted");
  }

  /** @param {Notice | null} notice */
  tell(notice) {
    // A page that shrank would scroll, and so move the board under a finger.
    if (scrollY > 0) this.#words.style.minHeight = `${this.#words.offsetHeight}px`;
    if (this.#notice.contains(document.activeElement)) this.focusBoard();
    this.#notice.hidden = !notice;
    if (!notice) return this.#notice.replaceChildren();
    const { tone = "plain", title, text, choices = [], takesFocus } = notice;
    const controls = choices.map(({ label, act }, index) => {
      const look = index === 0 ? "button primary" : "button";
      if (typeof act === "string") return html("a", { class: look, href: act }, label);
      const button = html("button", { type: "button", class: look }, label);
      button.addEventListener("click", act);
      return button;
    });
    this.#notice.dataset.tone = tone;
    this.#notice.replaceChildren(
      ...(title ? [html("strong", {}, title)] : []),
      html("p", {}, text),
      ...(controls.length ? [html("div", { class: "game-choices" }, ...controls)] : []),
    );
    this.announce(title ? `${title}. ${text}` : text);
    if (!takesFocus) return;
    if (this.root.contains(document.activeElement)) controls[0]?.focus({ preventScroll: true });
    reveal(this.#notice);
  }

  /** Throws confetti over the board. */
  celebrate() {
    if (prefersStillness()) return;
    const reach = this.board.clientWidth / 2;
    for (let index = 0; index < 36; index += 1) {
      const scrap = html("i", { class: `game-confetti colour-${index % 5}` });
      const [angle, far] = [Math.random() * 2 * Math.PI, reach * (0.35 + 0.55 * Math.random())];
      const translate = ["0 0", `${Math.cos(angle) * far}px ${Math.sin(angle) * far}px`];
      const flight = { translate, rotate: ["0deg", `${index * 40}deg`], opacity: [1, 1, 1, 1, 0] };
      const timing = { duration: 1100 + 15 * index, easing: "cubic-bezier(.1, .7, .3, 1)" };
      this.board.appendChild(scrap).animate(flight, timing).onfinish = () => scrap.remove();
    }
  }

  #counts() {
    const { metric, optimum } = this.view;
    const counters = this.table.counters.map((name, index) =>
      counter(labelOf(name), this.figures[index], name === metric ? "ranked" : ""),
    );
    const best = html(
      "dd",
      { "data-count": "best" },
      `${optimum ? (optimum.cost ?? "none") : "?"}`,
    );
    const label = optimum?.proved ? "best possible" : "best known";
    return html("dl", { class: "game-counts" }, ...counters, counter(label, best, "best"));
  }

  #help() {
    const { task, help } = this.table;
    const keys = help.keys.flatMap(([key, effect]) => [
      html("dt", {}, html("kbd", {}, key)),
      html("dd", {}, effect),
    ]);
    const { optimum, requires_optimal } = this.view;
    const demand = requires_optimal ? " Only the best count earns points." : "";
    const remark = optimum?.cost === null ? " This board has no solution." : demand;
    const unranked = "You have had a hint here, so new games on this board are not ranked.";
    return html(
      "div",
      { class: "game-help" },
      html("p", { id: "game-task" }, task + remark),
      html("p", { class: "game-unranked" }, unranked),
      html("p", {}, help.pointer),
      html("dl", { id: "game-keys" }, ...keys),
    );
  }
}

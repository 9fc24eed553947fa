// Changes a scoreboard in place, and lets its rows glide to their new ranks.

const GLIDE_MS = 700;
const [SCROLL_TICK_MS, SCROLL_REST_MS] = [30, 8000];

/**
 * The whole table, or else each row's team, its rank and, if they have changed, its other cells.
 * The server has escaped all text in the HTML.
 * @typedef {{table: string} | {rows: [string, number, string?][], solvers: number[]}} Patch
 */

/** @param {Element} board */
function rowsOf(board) {
  return new Map([...board.querySelectorAll("tbody tr")].map((row) => [row.getAttribute("data-team") ?? "", row]));
}

/**
 * @param {Element} board
 * @param {() => void} change
 */
export function glide(board, change) {
  const tops = () => new Map([...rowsOf(board)].map(([team, row]) => [team, row instanceof HTMLElement ? row.offsetTop : 0]));
  const before = tops();
  change();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const after = tops();
  for (const [team, row] of rowsOf(board)) {
    const way = (before.get(team) ?? NaN) - (after.get(team) ?? NaN);
    if (way) row.animate({ translate: [`0 ${way}px`, "0 0"] }, { duration: GLIDE_MS, easing: "ease-in-out" });
  }
}

export class Board {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** By it the server knows what is shown. */
    this.tag = element.dataset.board ?? "";
    this.#markOwn();
  }

  /**
   * @param {Patch} patch
   * @param {string} tag
   */
  patch(patch, tag) {
    glide(this.element, () => {
      if ("table" in patch) this.element.innerHTML = patch.table;
      else this.#change(patch.rows, patch.solvers);
    });
    this.tag = tag;
    this.#markOwn();
  }

  /**
   * @param {[string, number, string?][]} rows
   * @param {number[]} solvers
   */
  #change(rows, solvers) {
    const known = rowsOf(this.element);
    const ordered = rows.map(([team, rank, cells]) => {
      const row = known.get(team) ?? document.createElement("tr");
      row.setAttribute("data-team", team);
      if (cells) row.innerHTML = `<td class="place"></td>${cells}`;
      row.firstElementChild?.replaceChildren(String(rank));
      return row;
    });
    this.element.querySelector("tbody")?.replaceChildren(...ordered);
    this.element.querySelectorAll("thead .problem small").forEach((count, problem) => count.replaceChildren(String(solvers[problem])));
  }

  #markOwn() {
    rowsOf(this.element).get(this.element.dataset.own ?? "")?.classList.add("own");
  }
}

/** Nobody stands at a projector, so a long scoreboard passes by itself, with a rest at each end. */
export async function scrollSlowly() {
  const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
  for (;;) {
    await pause(SCROLL_REST_MS);
    while (scrollY + innerHeight < document.documentElement.scrollHeight - 1) {
      scrollBy(0, 1);
      await pause(SCROLL_TICK_MS);
    }
    await pause(SCROLL_REST_MS);
    scrollTo(0, 0);
  }
}

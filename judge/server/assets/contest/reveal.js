// Steps through the reveal by keys, such as a presenter's remote sends.

import { fetchPart } from "../live.js";
import { glide } from "./board.js";

/** @type {Record<string, string | undefined>} */
const KEYS = { " ": "next", ArrowRight: "next", PageDown: "next", ArrowLeft: "prev", PageUp: "prev" };

/** @param {HTMLElement} stage */
export function takeKeys(stage) {
  // Quick presses each count, in order.
  let steps = Promise.resolve();
  const go = (/** @type {string} */ way) => (steps = steps.then(() => step(stage, way)).catch(() => {}));
  document.addEventListener("keydown", (event) => {
    const way = KEYS[event.key];
    if (!way || event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    go(way);
  });
  stage.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    go(event.target.rel);
  });
  showFocus(stage);
}

/**
 * @param {HTMLElement} stage
 * @param {string} way
 */
async function step(stage, way) {
  const address = stage.querySelector(`a[rel=${way}]`)?.getAttribute("href");
  const fresh = address && (await fetchPart(address)).querySelector("[data-reveal]");
  if (!fresh) return;
  glide(stage, () => stage.replaceChildren(...fresh.childNodes));
  history.replaceState(null, "", address);
  showFocus(stage);
}

/** @param {HTMLElement} stage */
function showFocus(stage) {
  const row = stage.querySelector("a[rel=next]") ? stage.querySelector("tr.focus") : stage.querySelector("thead");
  row?.scrollIntoView({ block: "center", behavior: "smooth" });
}

// Keeps parts of a page as the server has them now.

import { listen } from "./events.js";
import { embellish } from "./touches.js";

const RETRY_MS = 2000;
const PATIENCE_MS = 15_000;
/** The least time between two requests, for one submission and for a whole page. */
const [RESULT_GAP_MS, PAGE_GAP_MS] = [100, 1000];

/** Follows whatever on this page may still change. */
export function goLive() {
  const result = document.querySelector("[data-result]:not([data-state=done])");
  // The whole page has the replays, the place and the title.
  if (result instanceof HTMLElement) follow(result).then(() => location.reload());
  const part = document.querySelector("[data-refresh]");
  if (part) keepFresh(part);
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function fetchPart(url, options) {
  const response = await fetch(url, options);
  if (response.status > 500) throw new Error("The server cannot answer just now.");
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * Puts each new state of a submission in the old one's place, and gives the last.
 * @param {HTMLElement} shown
 */
export async function follow(shown) {
  const id = shown.dataset.result;
  if (shown.dataset.state === "done") return shown;
  const concernsIt = (/** @type {string} */ word) => word === id || word === "anything";
  for await (const page of versions(`/submissions/${id}/result`, concernsIt, RESULT_GAP_MS, () => shown)) {
    const next = page.querySelector("[data-result]");
    if (!(next instanceof HTMLElement && shown.isConnected)) break;
    // A screen reader would read an unchanged state out again.
    if (next.isEqualNode(shown)) continue;
    shown.replaceWith(next);
    shown = next;
    if (shown.dataset.state === "done") break;
  }
  return shown;
}

/**
 * Renews a part for as long as it has `data-refresh`. Without an id, the page then loads anew.
 * @param {Element} part
 */
async function keepFresh(part) {
  const concernsIt = (/** @type {string} */ word) => word !== "nothing" && !document.hidden;
  for await (const page of versions(location.href, concernsIt, PAGE_GAP_MS, () => part)) {
    const fresh = page.querySelector("[data-refresh]") ?? page.getElementById(part.id);
    if (!fresh) return location.reload();
    const focused = part.querySelector("a:focus")?.getAttribute("href");
    part.replaceChildren(...fresh.childNodes);
    embellish(part);
    [...part.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
    if (!fresh.hasAttribute("data-refresh")) return;
  }
}

/**
 * Fetches a page after each event that concerns it, and says so while the server is away.
 * @param {string} url
 * @param {(word: string) => boolean} concernsIt
 * @param {number} gapMs
 * @param {() => Element} shown The part that would be out of date.
 */
async function* versions(url, concernsIt, gapMs, shown) {
  const textContent = "The server cannot be reached just now. What you sent is safe, and this page goes on by itself.";
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "status", textContent });
  let [isStale, wake] = [false, () => {}];
  const stop = listen((words) => {
    isStale ||= words.some(concernsIt);
    if (isStale) wake();
  });
  try {
    for (;;) {
      if (!isStale) await new Promise((resolve) => (wake = () => resolve(null)));
      isStale = false;
      const page = await fetchPart(url, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
      shown().querySelector(".banner:has(.spinner)")?.toggleAttribute("hidden", !page);
      if (page) {
        notice.remove();
        yield page;
      } else {
        if (!notice.isConnected) shown().before(notice);
        isStale = true;
      }
      await new Promise((resolve) => setTimeout(resolve, page ? gapMs : RETRY_MS));
    }
  } finally {
    stop();
  }
}

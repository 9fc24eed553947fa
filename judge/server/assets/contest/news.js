// Renews the parts of a page that have `data-news`, and tells of new verdicts and clarifications.

import { fetchPart } from "../live.js";
import { embellish } from "../touches.js";

/** The least time between two requests. */
const GAP_MS = 1000;

/** @typedef {{mark: string, notices: [string, string][]}} News */

/** What the page shows. A page without it was made a moment before the first news came. */
let mark = document.querySelector("[data-mark]")?.getAttribute("data-mark");
let [isStale, isRenewing] = [false, false];
/** @type {Set<string> | null} */
let told = null;

/**
 * @param {string} home The contest's address.
 * @param {News} news
 */
export function hear(home, news) {
  tell(home, news.notices);
  isStale ||= (mark ?? news.mark) !== news.mark;
  mark = news.mark;
  if (!isRenewing) renew();
}

async function renew() {
  isRenewing = true;
  while (isStale) {
    isStale = false;
    const page = await fetchPart(location.href).catch(() => null);
    isStale ||= !page;
    for (const part of document.querySelectorAll("[data-news]")) {
      const fresh = page?.getElementById(part.id);
      if (fresh) replace(part, fresh);
    }
    await new Promise((resolve) => setTimeout(resolve, GAP_MS));
  }
  isRenewing = false;
}

/**
 * A form that someone has begun to fill in stays as it is, with their place in it.
 * @param {Element} part
 * @param {Element} fresh
 */
function replace(part, fresh) {
  const focused = document.activeElement;
  /** @param {HTMLFormElement} form */
  const identity = (form) => `${form.action} ${new FormData(form).get("reply_to")} ${form.querySelector("button")?.textContent}`;
  /** @param {Element} field */
  const isEdited = (field) => (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) && field.value !== field.defaultValue;
  const begun = [...part.querySelectorAll("form")].filter((form) => form.contains(focused) || [...form.elements].some(isEdited));
  part.replaceChildren(...fresh.childNodes);
  embellish(part);
  for (const form of part.querySelectorAll("form")) {
    const old = begun.find((old) => identity(old) === identity(form) && old.querySelector("textarea, select, input:not([type=hidden])"));
    if (old) form.replaceWith(old);
  }
  if (focused instanceof HTMLElement && part.contains(focused)) focused.focus({ preventScroll: true });
}

/**
 * The tab remembers what it has told, so that nothing is missed between two pages.
 * @param {string} home
 * @param {News["notices"]} notices
 */
function tell(home, notices) {
  const [key, isFirst] = [`told ${document.body.dataset.user} ${home}`, !told];
  try {
    const stored = sessionStorage.getItem(key);
    told ??= stored === null ? null : new Set(stored.split(" "));
    sessionStorage.setItem(key, notices.map(([name]) => name).join(" "));
  } catch {
    // A browser may forbid storage.
  }
  // The main page already shows all that came before it.
  const known = isFirst && location.pathname === home ? null : told;
  told = new Set(notices.map(([name]) => name));
  const shownResult = document.querySelector("[data-result]")?.getAttribute("data-result");
  for (const [name, textContent] of [...notices].reverse()) {
    const isShown = shownResult && name.match(/^s(\d+)/)?.[1] === shownResult;
    if (!known || known.has(name) || isShown) continue;
    const notice = Object.assign(document.createElement("p"), { className: "notice" });
    const close = Object.assign(document.createElement("button"), { className: "button small", textContent: "Close", onclick: () => notice.remove() });
    notice.append(Object.assign(document.createElement("span"), { textContent }), close);
    document.getElementById("notices")?.append(notice);
  }
}

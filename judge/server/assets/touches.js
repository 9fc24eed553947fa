// Buttons that copy, and times in the reader's own terms.

const MINUTE_MS = 60_000;

/** @param {ParentNode} part */
export function embellish(part) {
  for (const time of part.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    // A day's end needs no translating where the reader's day ends then too.
    if (time.dataset.day && new Date(`${time.dataset.day}T24:00`).getTime() === date.getTime()) continue;
    const local = date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    time.title = time.textContent ?? "";
    // Elsewhere the exact time matters: for a deadline, or to settle a tie.
    time.textContent = (time.closest(".solvers") && ago(date)) ?? local;
  }
  // A time that is typed is meant as times are shown.
  for (const zone of part.querySelectorAll("[data-zone]")) {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    zone.querySelector("input")?.setAttribute("value", timeZone);
    zone.querySelector("span")?.replaceChildren(`Times are in your own zone, ${timeZone}.`);
  }
  // Not every browser lets the keyboard reach what scrolls.
  for (const wide of part.querySelectorAll(".statement :is(pre, table, math)")) {
    if (wide.scrollWidth > wide.clientWidth + 1) wide.setAttribute("tabindex", "0");
  }
  for (const listing of part.querySelectorAll("figure[data-copy]")) {
    const text = listing.querySelector("pre");
    if (!text) continue;
    const button = Object.assign(document.createElement("button"), { type: "button", className: "button small", textContent: "Copy" });
    button.addEventListener("click", async () => {
      button.textContent = (await copy(text, listing.getAttribute("data-copy"))) ? "Copied" : "Not copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    listing.querySelector("figcaption")?.append(button);
  }
}

/** @param {Date} date */
function ago(date) {
  const minutes = Math.floor((Date.now() - date.getTime()) / MINUTE_MS);
  const words = new Intl.RelativeTimeFormat("en");
  if (minutes < 1) return "just now";
  if (minutes < 60) return words.format(-minutes, "minute");
  if (minutes < 24 * 60) return words.format(-Math.floor(minutes / 60), "hour");
  return words.format(-Math.floor(minutes / (24 * 60)), "day");
}

/**
 * @param {HTMLElement} shown
 * @param {string | null} wholeUrl Where the text is, if only its start is shown.
 */
async function copy(shown, wholeUrl) {
  try {
    if (wholeUrl) shown.textContent = await (await fetch(wholeUrl)).text();
    if (navigator.clipboard) return await navigator.clipboard.writeText(shown.textContent ?? "").then(() => true);
  } catch {
    return false;
  }
  // A site on a classroom's network has no HTTPS, and so no clipboard interface.
  getSelection()?.selectAllChildren(shown);
  return document.execCommand("copy");
}

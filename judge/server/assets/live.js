// Follows a submission while it is judged.

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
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
 * Puts each new state in the old one's place, and gives the last.
 * @param {HTMLElement} shown
 */
export async function follow(shown) {
  while (shown.dataset.state !== "done" && shown.isConnected) {
    const url = `${shown.dataset.result}?after=${shown.dataset.state}`;
    const page = await fetchPart(url).catch(() => null);
    if (!page) {
      // The server may be restarting.
      await pause(2000);
      continue;
    }
    const next = page.querySelector("[data-result]");
    if (!(next instanceof HTMLElement)) break;
    shown.replaceWith(next);
    shown = next;
  }
  return shown;
}

// Buttons that copy, and times in the reader's own zone.

/** @param {ParentNode} part */
export function embellish(part) {
  for (const time of part.querySelectorAll("time")) {
    time.title = time.textContent ?? "";
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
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

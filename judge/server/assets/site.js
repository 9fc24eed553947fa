// What every page gains from a script. All pages but the games work without it.

import { improveEditor } from "./editor.js";
import { fetchPart, follow, pause } from "./live.js";
import { embellish } from "./touches.js";

const REFRESH_MS = 2000;

/**
 * Keeps a part of the page as the server has it now, for as long as that asks for it.
 * @param {Element} part
 */
async function keepFresh(part) {
  for (;;) {
    await pause(REFRESH_MS);
    if (document.hidden || part.contains(document.activeElement)) continue;
    const page = await fetchPart(location.href).catch(() => null);
    if (!page) continue;
    const fresh = page.querySelector("[data-refresh]");
    if (!fresh) return location.reload();
    part.replaceChildren(...fresh.childNodes);
    embellish(part);
  }
}

embellish(document);

for (const form of document.forms) {
  const question = form.dataset.confirm;
  if (question) form.addEventListener("submit", (event) => confirm(question) || event.preventDefault());
  if (form.dataset.editor) improveEditor(form);
}

const result = document.querySelector("[data-result]:not([data-state=done])");
// The whole page has the replays and the title.
if (result instanceof HTMLElement) follow(result).then(() => location.reload());

document.querySelectorAll("[data-refresh]").forEach(keepFresh);

// What every page gains from a script. All pages but the games work without it.

import { improveEditor } from "./editor.js";
import { goLive } from "./live.js";
import { guardPrivacy } from "./privacy.js";
import { embellish } from "./touches.js";

guardPrivacy();
embellish(document);

for (const form of document.forms) {
  const question = form.dataset.confirm;
  if (question) form.addEventListener("submit", (event) => confirm(question) || event.preventDefault());
  if (form.dataset.editor) improveEditor(form);
}

goLive();

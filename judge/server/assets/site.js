// What every page gains from a script. All pages but the games work without it.

import { improveEditor } from "./editor.js";
import { goLive } from "./live.js";
import { guardPrivacy } from "./privacy.js";
import { embellish } from "./touches.js";

guardPrivacy();
embellish(document);

// A live page gains forms later.
document.addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLFormElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}, { capture: true });
for (const form of document.forms) if (form.dataset.editor) improveEditor(form);

goLive();

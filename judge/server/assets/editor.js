// The form for a program: indenting, line numbers, a draft that outlives the page, and runs in place.

import { fetchPart, follow } from "./live.js";
import { embellish } from "./touches.js";

const INDENT = "    ";
const MAX_NUMBERED_LINES = 10_000;

/** @param {HTMLFormElement} form */
export function improveEditor(form) {
  const [source, language, file, name] = ["source", "language", "file", "file_name"].map((field) => form.elements.namedItem(field));
  if (!(source instanceof HTMLTextAreaElement && language instanceof HTMLSelectElement && file instanceof HTMLInputElement && name instanceof HTMLInputElement)) return;
  document.getElementById("keys")?.removeAttribute("hidden");
  addKeys(form, source);
  keepDraft(form, source, language, name);
  numberLines(source);
  file.addEventListener("change", () => load(file, source, language, name));
  source.addEventListener("input", () => source.value || (name.value = ""));
  form.addEventListener("submit", (event) => {
    if (event.submitter?.getAttribute("value") !== "run") return;
    event.preventDefault();
    run(form, event.submitter);
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} source
 */
function addKeys(form, source) {
  let mayLeave = true;
  // Someone who only tabs through the form is not caught in it.
  source.addEventListener("focus", () => (mayLeave = true));
  source.addEventListener("click", () => (mayLeave = false));
  source.addEventListener("keydown", (event) => {
    const leaves = mayLeave || event.shiftKey;
    mayLeave = event.key === "Escape";
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      form.querySelector("button")?.click();
    } else if (event.key === "Enter") {
      const before = source.value.slice(0, source.selectionStart);
      type(source, "\n" + /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0]);
    } else if (event.key === "Tab" && !leaves) {
      const chosen = source.value.slice(source.selectionStart, source.selectionEnd);
      type(source, chosen.includes("\n") ? chosen.replace(/^(?=.)/gm, INDENT) : INDENT);
    } else {
      return;
    }
    event.preventDefault();
  });
}

/** @param {HTMLTextAreaElement} source */
function numberLines(source) {
  const gutter = Object.assign(document.createElement("div"), { className: "gutter", ariaHidden: "true" });
  let shown = 0;
  const update = () => {
    const lines = Math.min(source.value.split("\n").length, MAX_NUMBERED_LINES);
    if (lines !== shown) gutter.textContent = Array.from({ length: lines }, (_, index) => index + 1).join("\n");
    shown = lines;
    gutter.hidden = lines === MAX_NUMBERED_LINES;
    gutter.scrollTop = source.scrollTop;
  };
  source.before(gutter);
  source.addEventListener("input", update);
  source.addEventListener("scroll", () => (gutter.scrollTop = source.scrollTop));
  update();
}

/**
 * Only the old command keeps the browser's undo.
 * @param {HTMLTextAreaElement} source
 * @param {string} text
 */
function type(source, text) {
  if (!document.execCommand("insertText", false, text)) source.setRangeText(text, source.selectionStart, source.selectionEnd, "end");
}

/**
 * The draft is this tab's and this user's, since a classroom's computers are shared.
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} source
 * @param {HTMLSelectElement} language
 * @param {HTMLInputElement} name
 */
function keepDraft(form, source, language, name) {
  const key = JSON.stringify(["draft", document.querySelector(".own-name")?.textContent, form.dataset.editor]);
  try {
    const draft = JSON.parse(sessionStorage.getItem(key) ?? "null");
    if (draft && !source.value) [source.value, language.value, name.value = ""] = draft;
    // An earlier draft may be in a language that the problem does not take.
    language.selectedIndex = Math.max(language.selectedIndex, 0);
  } catch {
    return;
  }
  addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify([source.value, language.value, name.value])));
}

/**
 * Shows a file of UTF-8 in the editor, and keeps its name. Any other is sent as it is, for the server to read.
 * @param {HTMLInputElement} input
 * @param {HTMLTextAreaElement} source
 * @param {HTMLSelectElement} language
 * @param {HTMLInputElement} name
 */
async function load(input, source, language, name) {
  const file = input.files?.[0];
  if (!file) return;
  const ending = file.name.split(".").pop() ?? "";
  const withEnding = (/** @type {string} */ wanted) => [...language.options].find((option) => option.dataset.extensions?.split(" ").includes(wanted));
  language.value = (withEnding(ending) ?? withEnding(ending.toLowerCase()) ?? language).value;
  const text = file.size > 2 ** 20 ? "\0" : await file.text();
  if (text.includes("\0") || text.includes("\ufffd")) return;
  [source.value, name.value] = [text, file.name];
  source.dispatchEvent(new Event("input"));
  input.value = "";
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} button
 */
async function run(form, button) {
  const place = document.getElementById("trial-result");
  if (!place) return;
  const say = (/** @type {string} */ words) => place.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent: words }));
  // A button named `action` hides the form's property of that name.
  const sent = fetchPart(form.getAttribute("action") ?? "", { method: "POST", body: new FormData(form, button) });
  const page = await sent.catch(() => null);
  const result = page?.querySelector("[data-result]");
  if (!(result instanceof HTMLElement)) return say(page?.querySelector("[role=alert]")?.textContent ?? "The server cannot be reached.");
  place.replaceChildren(result);
  embellish(await follow(result));
  place.scrollIntoView({ block: "nearest" });
}

// The form for a program: indenting, line numbers, chosen files, and runs in place.

import { keepDraft } from "./draft.js";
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
  const fields = { source, language, name };
  // The server asks for no language where a file's name tells it, but the form must show what is sent.
  language.required = true;
  const replaceText = keepDraft(form, fields);
  numberLines(source);
  takeFiles(form, file, fields, replaceText);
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
      /** @type {HTMLElement | null} */ (form.querySelector("[value=submit]"))?.click();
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
 * The form holds either a text or files, so that what it shows is what it sends. One file of UTF-8
 * becomes the text. Other files are sent as they are, until something is typed.
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} input
 * @param {import("./draft.js").Fields} fields
 * @param {(text: import("./draft.js").Text) => void} replaceText
 */
function takeFiles(form, input, { source, language, name }, replaceText) {
  const note = document.getElementById("file-note");
  const say = (/** @type {string} */ words) => Object.assign(note ?? {}, { textContent: words, hidden: !words });
  const dropFiles = () => {
    [input.value, language.disabled] = ["", false];
    if (language.value) say("");
  };
  const languageOf = (/** @type {File} */ file) => {
    const ending = file.name.split(".").pop() ?? "";
    // PyPy takes Python's files only where it is chosen, or alone.
    const options = [...language.selectedOptions, ...[...language.options].filter((option) => !("variant" in option.dataset)), ...language.options];
    const withEnding = (/** @type {string} */ wanted) => options.find((option) => option.dataset.extensions?.split(" ").includes(wanted));
    return (withEnding(ending) ?? withEnding(ending.toLowerCase()))?.value ?? "";
  };
  const choose = async () => {
    const files = [...(input.files ?? [])];
    if (files.length === 0) return dropFiles();
    const most = Number(form.dataset.maxMebibytes);
    if (files.reduce((sum, file) => sum + file.size, 0) > most * 2 ** 20) {
      dropFiles();
      return say(`That is larger than the limit of ${most} MiB, so it was not taken.`);
    }
    const [first] = files;
    const mayBeEdited = files.length === 1 && first.size <= 2 ** 20 && (languageOf(first) || !("takesAnswers" in form.dataset));
    const text = mayBeEdited ? await first.text() : "";
    if (text && !/[\0\ufffd]/.test(text)) {
      replaceText({ source: text, language: languageOf(first), name: first.name });
      return say(language.value ? "" : `${first.name} is not named as a file in any of these languages. If it is in one of them, choose which.`);
    }
    replaceText({ source: "", language: language.value, name: "" });
    language.disabled = true;
    say(`To be sent as ${files.length === 1 ? "it is" : "they are"}: ${files.map((file) => file.name).join(", ")}. The names tell the language. If you type below, that text is sent instead.`);
  };
  input.addEventListener("change", choose);
  language.addEventListener("change", () => say(""));
  source.addEventListener("input", () => {
    if (!source.value) return void (name.value = "");
    if (input.value) say("");
    dropFiles();
  });
  // A browser may bring a chosen file back with the page.
  addEventListener("pageshow", () => (source.value ? dropFiles() : choose()));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} button
 */
async function run(form, button) {
  const place = document.getElementById("trial-result");
  if (!place) return;
  const say = (/** @type {string} */ words) => place.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent: words }));
  const body = new FormData(form, button);
  // Unlike a submission, a run is meant again each time.
  body.delete("once");
  // A button named `action` hides the form's property of that name.
  const sent = fetchPart(form.getAttribute("action") ?? "", { method: "POST", body });
  const page = await sent.catch(() => null);
  const result = page?.querySelector("[data-result]");
  if (!(result instanceof HTMLElement)) return say(page?.querySelector("[role=alert]")?.textContent ?? "The server cannot be reached.");
  place.replaceChildren(result);
  embellish(await follow(result));
  place.scrollIntoView({ block: "nearest" });
}

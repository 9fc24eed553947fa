// Keeps what is typed into the editor. A draft is one tab's and one user's, since a classroom's
// computers are shared. A text that another replaces is set aside, and a button brings it back.

const MAX_SET_ASIDE = 10;

/** @typedef {{source: HTMLTextAreaElement, language: HTMLSelectElement, name: HTMLInputElement}} Fields */
/** @typedef {{source: string, language: string, name: string}} Text */
/** @typedef {{text: Text, from: string | null, setAside: Text[]}} Draft */

/**
 * @param {HTMLFormElement} form
 * @param {Fields} fields
 * @returns {(text: Text) => void} Puts another text in the editor.
 */
export function keepDraft(form, { source, language, name }) {
  const key = JSON.stringify(["draft", document.body.dataset.user, form.dataset.editor]);
  const earlier = document.getElementById("earlier");
  /** The submission that is being edited. */
  const from = new URLSearchParams(location.search).get("from");
  const draft = read(key);
  let setAside = draft?.setAside ?? [];

  const isStarter = (/** @type {string} */ text) => [...language.options].some((option) => option.dataset.starter === text);
  const current = () => ({ source: source.value, language: language.value, name: name.value });
  const save = () => {
    earlier?.toggleAttribute("hidden", setAside.length === 0);
    write(key, { text: current(), from, setAside });
  };
  const show = (/** @type {Text} */ text) => {
    [source.value, language.value, name.value] = [text.source, text.language, text.name];
    source.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const keep = (/** @type {Text} */ text, /** @type {Text} */ successor) => {
    const others = setAside.filter((other) => other.source !== text.source);
    setAside = [text, ...others].filter((kept) => kept.source.trim() && !isStarter(kept.source) && kept.source !== successor.source).slice(0, MAX_SET_ASIDE);
  };
  const replace = (/** @type {Text} */ text) => {
    keep(current(), text);
    show(text);
  };

  form.addEventListener("input", save);
  language.addEventListener("change", () => {
    const starter = language.selectedOptions[0]?.dataset.starter;
    if (isStarter(source.value) || (starter && !source.value.trim())) show({ ...current(), source: starter ?? "" });
  });
  earlier?.querySelector("button")?.addEventListener("click", () => {
    const [text, ...rest] = setAside;
    setAside = source.value.trim() ? [...rest, current()] : rest;
    show(text);
  });
  if (draft?.text?.source) {
    // The server's text is the newer one, unless the draft was made from it.
    if (source.value && !isStarter(source.value) && !(from && from === draft.from)) {
      keep(draft.text, current());
    } else {
      const isKnown = isStarter(source.value) || [draft.text, ...setAside].some((text) => text.source === source.value);
      if (source.value && !isKnown) setAside.push(current());
      show(draft.text);
    }
  }
  save();
  return replace;
}

/**
 * @param {string} key
 * @returns {Draft | null}
 */
function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {Draft} draft
 */
function write(key, draft) {
  try {
    sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // The storage is full or turned off, and the editor works without it.
  }
}

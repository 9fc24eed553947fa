// Leaves nothing of a user in a shared browser: not in its storage, nor in another tab, nor in a page
// that the Back button brings back whole.

/** Each of the two storages notes under this key whose things it holds. */
const OWNER = "gridjudge-user";
const user = document.body.dataset.user ?? "";

/** @param {() => void} work A browser may forbid storage, which then holds nothing. */
function withStorage(work) {
  try {
    work();
  } catch {
    // There is nothing to clear.
  }
}

function clearOwn() {
  sessionStorage.clear();
  for (const key of Object.keys(localStorage)) if (key.includes(user)) localStorage.removeItem(key);
}

/** The other tabs learn of it from this, so it waits until the server has ended the session. */
function clearAll() {
  sessionStorage.clear();
  // The reply may have emptied the storage already, and clearing an empty one tells nobody.
  localStorage.setItem(OWNER, "");
  localStorage.clear();
}

/** @param {() => void} clear It runs after any script that saves its work as the page goes. */
function onLeaving(clear) {
  addEventListener("pagehide", () => withStorage(clear));
}

/** A session that merely ran out clears nothing, so that its drafts are there after signing in again. */
function takeOver() {
  if (user && (localStorage.getItem(OWNER) ?? user) !== user) localStorage.clear();
  if (user) localStorage.setItem(OWNER, user);
  const owner = sessionStorage.getItem(OWNER);
  if (owner && owner !== localStorage.getItem(OWNER)) sessionStorage.clear();
  if (user) sessionStorage.setItem(OWNER, user);
}

function leaveIfSignedOut() {
  let isOwn = false;
  withStorage(() => (isOwn = localStorage.getItem(OWNER) === user));
  if (isOwn || !user) return;
  document.body.replaceChildren();
  document.title = "";
  onLeaving(clearOwn);
  // A reload would send a form again.
  location.replace(location.pathname + location.search);
}

/** A page that comes back is a new visit, whose forms must act again. */
function renewForms() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  const mark = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  for (const input of document.querySelectorAll("input[name=once]")) input.setAttribute("value", mark);
}

export function guardPrivacy() {
  withStorage(takeOver);
  document.querySelector("form[action='/logout']")?.addEventListener("submit", () => onLeaving(clearAll));
  addEventListener("storage", (event) => [OWNER, null].includes(event.key) && leaveIfSignedOut());
  addEventListener("pageshow", (event) => {
    if (!event.persisted) return;
    leaveIfSignedOut();
    renewForms();
  });
  addEventListener("pagehide", () => {
    for (const form of document.forms) if (form.querySelector("[type=password]")) form.reset();
  });
}

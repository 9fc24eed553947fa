// The site's events. A browser keeps only six connections to a site, so its tabs share one: the tab
// that asked last holds it, and passes on what it hears.

const RETRY_MS = 2000;
/** The server speaks every 10 s. */
const SILENCE_MS = 25_000;

/** @typedef {(words: string[]) => void} Listener */
/** @typedef {{claim?: number, words?: string, isLeaving?: boolean}} Message */

/** @type {Set<Listener>} */
const listeners = new Set();
/** @type {BroadcastChannel | undefined} */
let tabs;
/** @type {EventSource | undefined} */
let stream;
/** When this tab took the connection over, or 0 while another has it. */
let claim = 0;
let timer = 0;

/**
 * Calls the listener with what may have changed: submissions' ids, `workers`, `anything` or `nothing`.
 * @param {Listener} listener
 * @returns {() => void} Ends the calls.
 */
export function listen(listener) {
  listeners.add(listener);
  connect();
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) leave();
  };
}

function connect() {
  if (listeners.size === 0) return;
  stream?.close();
  tabs ??= Object.assign(new BroadcastChannel("events"), { onmessage: hear });
  claim = Date.now() + Math.random();
  tabs.postMessage({ claim });
  let hasSpoken = false;
  stream = new EventSource("/api/v1/events");
  stream.addEventListener("message", ({ data }) => {
    hasSpoken = true;
    share(data);
    connectAfter(SILENCE_MS);
  });
  stream.addEventListener("error", () => {
    stream?.close();
    // The server ends each stream after a while. Any other failure the pages look into themselves.
    if (!hasSpoken) share("anything");
    connectAfter(hasSpoken ? 0 : RETRY_MS);
  });
  connectAfter(SILENCE_MS);
}

/**
 * Unless something is heard before then. The tabs wait unequally, so that one goes first.
 * @param {number} ms
 */
function connectAfter(ms) {
  clearTimeout(timer);
  const retry = () => {
    if (ms === SILENCE_MS) tell("anything");
    connect();
  };
  timer = setTimeout(retry, ms + Math.random() * 300);
}

/** @param {MessageEvent<Message>} event */
function hear({ data }) {
  if (data.claim && data.claim > claim) {
    stream?.close();
    claim = 0;
  }
  if (data.words) tell(data.words);
  if (!claim) connectAfter(data.isLeaving ? 0 : SILENCE_MS);
}

/** @param {string} words */
function share(words) {
  tabs?.postMessage({ words });
  tell(words);
}

/** @param {string} words */
function tell(words) {
  for (const listener of listeners) listener(words.split(" "));
}

function leave() {
  if (claim) tabs?.postMessage({ isLeaving: true });
  clearTimeout(timer);
  stream?.close();
  tabs?.close();
  [tabs, claim] = [undefined, 0];
}

addEventListener("pagehide", leave);
addEventListener("pageshow", (event) => event.persisted && connect());
// A tab in the background may be frozen, so the one in sight takes over.
document.addEventListener("visibilitychange", () => document.hidden || connect());

// Keeps a contest's page as the server has it now: its clock, its news and its scoreboard.

import { Board, scrollSlowly } from "./board.js";
import { keepTime } from "./clock.js";
import { hear } from "./news.js";
import { takeKeys } from "./reveal.js";

const RETRY_MS = 2000;
/** The server speaks every 10 s. */
const SILENCE_MS = 25_000;

const home = document.querySelector("[data-contest]")?.getAttribute("data-contest") ?? "";
const table = document.querySelector("[data-board]");
const board = table instanceof HTMLElement ? new Board(table) : null;
const stage = document.querySelector("[data-reveal]");
/** @type {EventSource | undefined} */
let stream;
let timer = 0;

/** A browser keeps only six connections to a site, so a tab that is out of sight holds none. */
function connect() {
  disconnect();
  if (document.hidden) return;
  const query = new URLSearchParams(board ? location.search : "");
  if (board) query.set("board", board.tag);
  let hasSpoken = false;
  const source = (stream = new EventSource(`${home}/live?${query}`));
  /** @type {(name: string, act: (event: MessageEvent<string>) => void) => void} */
  const on = (name, act) =>
    source.addEventListener(name, (event) => {
      hasSpoken = true;
      connectAfter(SILENCE_MS);
      act(event);
    });
  on("nothing", () => {});
  on("news", ({ data }) => hear(home, JSON.parse(data)));
  on("board", ({ data, lastEventId }) => board?.patch(JSON.parse(data), lastEventId));
  source.addEventListener("error", () => {
    source.close();
    // The server ends each stream after a while.
    connectAfter(hasSpoken ? 0 : RETRY_MS);
  });
  connectAfter(SILENCE_MS);
}

/** @param {number} ms Unless something is heard before then. */
function connectAfter(ms) {
  clearTimeout(timer);
  timer = setTimeout(connect, ms + Math.random() * 300);
}

function disconnect() {
  clearTimeout(timer);
  stream?.close();
}

keepTime();
if (stage instanceof HTMLElement) {
  takeKeys(stage);
} else {
  if (document.querySelector(".projector")) scrollSlowly();
  connect();
  document.addEventListener("visibilitychange", connect);
  // Firefox complains of a stream that is open when its page goes.
  addEventListener("beforeunload", () => {
    disconnect();
    connectAfter(RETRY_MS);
  });
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => event.persisted && connect());
}

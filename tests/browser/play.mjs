// Plays the game on a page as a person does: by mouse, by touch or by keyboard.

import assert from "node:assert/strict";

import { SQUARE } from "../../judge/server/assets/games/drawing.js";
import { trace } from "../../judge/server/assets/games/game.js";
import { ARROW_KEYS, DIRECTIONS, placesAlong } from "../../judge/server/assets/games/grid.js";
import { Klotski } from "../../judge/server/assets/puzzles/klotski/rules.js";
import { rulesOf, solve } from "./solve.mjs";

/** @import { Page } from "playwright-core" */
/** @import { Move, Played, Point, State, View } from "../../judge/server/assets/games/types.js" */
/** @typedef {"mouse" | "touch" | "keyboard"} Device Touch needs a context with `hasTouch`. */

const KEYS = Object.fromEntries(Object.entries(ARROW_KEYS).map(([key, letter]) => [letter, key]));

/**
 * Waits for the game, and gives its board.
 * @param {Page} page
 * @returns {Promise<View>}
 */
export async function boardOn(page) {
  await page.locator(".game-board").waitFor();
  return JSON.parse((await page.locator("#game").getAttribute("data-board")) ?? "");
}

/**
 * The counts that the page shows, by metric, and the optimum as `best`.
 * @param {Page} page
 * @returns {Promise<Record<string, number>>}
 */
export function countsOn(page) {
  return page.locator("[data-count]").evaluateAll((figures) => {
    const counts = figures.map(({ dataset, textContent }) => [dataset.count, Number(textContent)]);
    return Object.fromEntries(counts);
  });
}

/**
 * Presses on the first square, goes through the others, and lets go. One square makes a tap.
 * @param {Page} page
 * @param {"mouse" | "touch"} device
 * @param {Point[]} squares
 */
export async function stroke(page, device, squares) {
  const [first, ...rest] = await page.locator(".game-board > svg").evaluate(
    (/** @type {SVGSVGElement} */ picture, points) => {
      picture.scrollIntoView({ block: "nearest", behavior: "instant" });
      const toScreen = picture.getScreenCTM() ?? undefined;
      const onScreen = points.map((point) => DOMPoint.fromPoint(point).matrixTransform(toScreen));
      return onScreen.map(({ x, y }) => ({ x, y }));
    },
    squares.map(({ x, y }) => ({ x: x * SQUARE, y: y * SQUARE })),
  );
  if (device === "mouse") {
    await page.mouse.move(first.x, first.y);
    await page.mouse.down();
    for (const { x, y } of rest) await page.mouse.move(x, y);
    return page.mouse.up();
  }
  // Playwright itself can only tap.
  const chromium = await page.context().newCDPSession(page);
  /** @type {(type: "touchStart" | "touchMove" | "touchEnd", touchPoints: Point[]) => unknown} */
  const touch = (type, touchPoints) =>
    chromium.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [first]);
  for (const point of rest) await touch("touchMove", [point]);
  await touch("touchEnd", []);
  await chromium.detach();
}

/**
 * A Klotski tile is dragged. In Sokoban the mouse clicks on each square, and a finger swipes.
 * @param {Page} page
 * @param {Device} device
 * @param {ReturnType<typeof rulesOf>} rules
 * @param {State} state
 * @param {Move} move
 */
async function playMove(page, device, rules, state, { piece, path }) {
  const places = placesAlong(state.places[piece], path);
  if (device === "keyboard") {
    if (rules instanceof Klotski) await page.keyboard.press(rules.names[piece]);
    for (const letter of path) await page.keyboard.press(KEYS[letter]);
  } else if (rules instanceof Klotski) {
    await stroke(page, device, places);
  } else if (device === "mouse") {
    for (const place of places.slice(1)) await stroke(page, device, [place]);
  } else {
    // No piece ever stands on the top row, so a swipe from there takes hold of none.
    const start = { x: Math.floor(rules.rows[0].length / 2), y: 0 };
    for (const { x, y } of [...path].map((letter) => DIRECTIONS[letter])) {
      await stroke(page, device, [start, { x: start.x + x, y }]);
    }
  }
}

/**
 * Plays from the board's start, and checks the page's count after each move.
 * @param {Page} page
 * @param {Device} device
 * @param {Move[]} moves Never two running by one Klotski tile, which the page would join.
 */
export async function playMoves(page, device, moves) {
  const view = await boardOn(page);
  const rules = rulesOf(view);
  let state = rules.start;
  for (const move of moves) {
    const next = trace(rules, state, move)?.at(-1);
    assert.ok(next, `${JSON.stringify(move)} is illegal after "${state.record}"`);
    await playMove(page, device, rules, state, move);
    state = next;
    const shown = (await countsOn(page))[view.metric];
    assert.equal(shown, state.counts[view.metric], `the count after "${state.record}"`);
  }
}

/**
 * Plays a whole game, and waits until the page has told the verdict.
 * @param {Page} page
 * @param {Device} device
 * @param {Move[]} [moves] By default, those of a best game.
 * @returns {Promise<Played | null>} The server's reply; null for a stranger, who sends nothing.
 */
export async function playToEnd(page, device, moves) {
  moves ??= solve(await boardOn(page));
  const { loginUrl, solutionsUrl } = await page
    .locator("#game")
    .evaluate((game) => ({ ...game.dataset }));
  const address = new URL(solutionsUrl ?? "", page.url()).href;
  const [response] = await Promise.all([
    loginUrl ? null : page.waitForResponse(address, { timeout: 30_000 + 1000 * moves.length }),
    playMoves(page, device, moves),
  ]);
  await page.locator(".game.solved .game-choices").waitFor();
  if (!response) return null;
  assert.ok(response.ok(), `${response.status()}: ${await response.text()}`);
  return response.json();
}

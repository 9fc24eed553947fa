// Rush Hour, played to the end and judged by the server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { plus, squaresWith } from "../../judge/server/assets/games/grid.js";
import { boardOn, countsOn, stroke } from "./play.mjs";
import { DESKTOP, PHONE, useSite } from "./visitor.mjs";

const { visit } = useSite();

/** A best game from the command line: each car with its place before and after, and its keys. */
function bestGame({ rows }) {
  const arguments_ = ["solve", "rush-hour", "--json"];
  const solved = execFileSync(process.env.GRIDJUDGE ?? "", arguments_, { input: rows.join("\n") });
  const places = new Map();
  return JSON.parse(`${solved}`).solution.split(" ").map((move) => {
    const [car, distance] = [move[0], Number(move.slice(1))];
    const [first, second] = squaresWith(rows, car);
    const isAcross = first.y === second.y;
    const from = places.get(car) ?? first;
    const to = plus(from, isAcross ? { x: distance, y: 0 } : { x: 0, y: distance });
    places.set(car, to);
    const arrow = (isAcross ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"])[Number(distance > 0)];
    return { from, to, keys: [car, ...Array(Math.abs(distance)).fill(arrow)] };
  });
}

for (const [index, device] of /** @type {const} */ (["mouse", "touch", "keyboard"]).entries()) {
  test(`Rush Hour is won by ${device}`, () =>
    visit({ newUser: `driver-${device}`, ...(device === "touch" ? PHONE : DESKTOP) }, async (visitor) => {
      const { page } = visitor;
      await visitor.open("/problems/rush-hour/play");
      await visitor.go(`Level ${index + 5}`);
      for (const [played, { from, to, keys }] of bestGame(await boardOn(page)).entries()) {
        if (device === "keyboard") for (const key of keys) await page.keyboard.press(key);
        else await stroke(page, device, [from, to]);
        assert.equal((await countsOn(page)).moves, played + 1);
      }
      await visitor.sees("Accepted: 100 points", ".game-notice");
    }));
}

test("a car stays in its lane, and hints lead to the exit", () =>
  visit({ newUser: "driver-hinted" }, async (visitor) => {
    const { page } = visitor;
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    await visitor.open("/problems/rush-hour/play/practice/01");
    const [first] = squaresWith((await boardOn(page)).rows, "A");
    for (const y of [-2, 2]) await stroke(page, "mouse", [first, plus(first, { x: 0, y })]);
    for (const key of ["A", "ArrowUp", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    const { moves, best } = await countsOn(page);
    assert.equal(moves, 0);
    for (let played = 0; played < best; played += 1) {
      await press("Hint");
      if (played === 0) await press("Show the hint");
      await press("Play it");
    }
    await visitor.sees("Accepted: 100 points", ".game-notice");
  }));

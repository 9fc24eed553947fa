// Both games, played to the end and judged by the server.

import assert from "node:assert/strict";
import { test } from "node:test";

import { boardOn, countsOn, playMoves, playToEnd } from "./play.mjs";
import { solve } from "./solve.mjs";
import { DESKTOP, PHONE, useSite } from "./visitor.mjs";

const { visit } = useSite();

const DEVICES = /** @type {const} */ (["mouse", "touch", "keyboard"]);

async function ranked(visitor, problem) {
  await visitor.open(`/problems/${problem}/leaderboard?kind=games`);
  return (await visitor.rows()).map(([, user, points]) => `${user} ${points}`);
}

for (const problem of ["klotski-moves", "sokoban"]) {
  for (const [index, device] of DEVICES.entries()) {
    const newUser = `${problem}-${device}`;
    test(`${problem} is won by ${device}, and the game is ranked`, () =>
      visit({ newUser, ...(device === "touch" ? PHONE : DESKTOP) }, async (visitor) => {
        await visitor.open(`/problems/${problem}/play`);
        await visitor.go(`Level ${index + 2}`);
        const played = await playToEnd(visitor.page, device);
        assert.equal(played?.cost, (await countsOn(visitor.page)).best);
        await visitor.sees("Accepted: 100 points", ".game-notice");
        await visitor.go("Next board");
        await visitor.sees(`Level ${index + 3}`, "h1");
        // Of equal scores, the latest stands last.
        assert.equal((await ranked(visitor, problem)).at(-1), `${newUser} 100`);
      }));
  }

  test(`a hinted game of ${problem} stays off the leaderboard`, () =>
    visit({ newUser: `${problem}-hinted` }, async (visitor) => {
      const { page } = visitor;
      const press = (name) => page.getByRole("button", { name, exact: true }).click();
      const before = await ranked(visitor, problem);
      await visitor.open(`/problems/${problem}/play/practice/03`);
      const { metric } = await boardOn(page);
      await press("Hint");
      await press("Show the hint");
      await press("Play it");
      assert.ok((await countsOn(page))[metric] > 0);
      await press("Restart");
      // The server remembers the hint, though the page forget it.
      await page.reload();
      assert.equal((await playToEnd(page, "keyboard"))?.verdict, "AC");
      await visitor.sees("it stays off the leaderboard", ".game-notice");
      assert.deepEqual(await ranked(visitor, problem), before);
      await visitor.go("Play");
      await visitor.sees("with a hint", ".boards");
    }));
}

test("a move is undone and redone", () =>
  visit({}, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/klotski-moves/play/practice/05");
    await playMoves(page, "mouse", solve(await boardOn(page)).slice(0, 2));
    await page.getByRole("button", { name: "Undo" }).click();
    assert.equal((await countsOn(page)).moves, 1);
    await page.getByRole("button", { name: "Redo" }).click();
    assert.equal((await countsOn(page)).moves, 2);
  }));

test("a stranger's game is judged once they have registered", () =>
  visit({}, async (visitor) => {
    await visitor.open("/problems/sokoban-cody/play/sample/1");
    await playToEnd(visitor.page, "keyboard");
    await visitor.go("Sign in", ".game-notice");
    await visitor.go("Register.");
    await visitor.enter("passer-by");
    await visitor.sees("Accepted: 100 points", ".game-notice");
    assert.deepEqual(await ranked(visitor, "sokoban-cody"), ["passer-by 100"]);
  }));

// Both games, played to the end and judged by the server.

import assert from "node:assert/strict";
import { test } from "node:test";

import { boardOn, countsOn, playMoves, playToEnd } from "./play.mjs";
import { bundled, writeFile } from "./problems.mjs";
import { PASSWORD, eventually } from "./server.mjs";
import { solve } from "./solve.mjs";
import { DESKTOP, PHONE, useSite } from "./visitor.mjs";

const { server, visit } = useSite();

const DEVICES = /** @type {const} */ (["mouse", "touch", "keyboard"]);

const button = (page, name) => page.getByRole("button", { name, exact: true });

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

/** Changes the user without a page that could tidy up, as when a session ends by itself. */
async function become({ page }, name) {
  await page.context().clearCookies();
  if (name) assert.ok((await page.request.post("/register", { form: { name, password: PASSWORD } })).ok());
}

test("a game belongs to its user, and a guest's goes to one account only", () =>
  visit({}, async (visitor) => {
    const { page } = visitor;
    async function movesFor(name) {
      await become(visitor, name);
      await visitor.open("/problems/klotski-moves/play/practice/05");
      await boardOn(page);
      return (await countsOn(page)).moves;
    }
    await movesFor(null);
    await playMoves(page, "keyboard", solve(await boardOn(page)).slice(0, 2));
    assert.equal(await movesFor("first-heir"), 2);
    await page.reload();
    await boardOn(page);
    assert.equal((await countsOn(page)).moves, 2);
    assert.equal(await movesFor("second-heir"), 0);
    assert.equal(await movesFor(null), 0);
  }));

test("a game on a page that was left open is not ranked for the next user", () =>
  visit({ newUser: "leaver" }, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/sokoban/play/sample/1");
    await boardOn(page);
    await become(visitor, "follower");
    await visitor.isRefused(409, () => page.keyboard.press("ArrowRight"));
    await visitor.sees("played under another name", ".game-notice");
    await page.reload();
    await boardOn(page);
    assert.equal((await countsOn(page)).moves, 0);
    assert.deepEqual(await server.api("follower", "/submissions"), []);
  }));

test("a hint after half a move goes on with that tile", () =>
  visit({ newUser: "halfway" }, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/klotski-moves/play/practice/10");
    await boardOn(page);
    for (const key of "C Right Down B Down Right A Right D Up".split(" ")) {
      await page.keyboard.press(key.length > 1 ? `Arrow${key}` : key);
    }
    await button(page, "Hint").click();
    await button(page, "Show the hint").click();
    await visitor.sees("Go on with D, which costs nothing: up. The goal is 7 moves away.", ".game-notice");
    await button(page, "Play it").click();
    assert.equal((await countsOn(page)).moves, 4);
  }));

test("neither a stray key nor a hint that finds nothing costs the ranking", () =>
  visit({ newUser: "unaided" }, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/sokoban/play/sample/1");
    await boardOn(page);
    await page.keyboard.press("?");
    assert.equal(await page.locator(":focus").innerText(), "Keep trying");
    await page.keyboard.press("Space");
    await page.locator(".game-notice").waitFor({ state: "hidden" });

    await page.route("**/hints", (route) => route.fulfill({ json: { status: "unknown", message: "Too hard." } }));
    await button(page, "Hint").click();
    await button(page, "Show the hint").click();
    await visitor.sees("Too hard. Your games here are still ranked.", ".game-notice");
    assert.ok(await page.locator(".game-unranked").isHidden());
    await button(page, "Hint").click();
    await button(page, "Keep trying").click();
    assert.equal((await playToEnd(page, "keyboard"))?.hinted, false);
  }));

test("a tap just after a swipe counts", () =>
  visit(PHONE, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/sokoban/play/sample/1");
    await boardOn(page);
    await button(page, "Undo").scrollIntoViewIfNeeded();
    const [board, undo] = await Promise.all([page.locator(".game-board"), button(page, "Undo")].map((part) => part.boundingBox()));
    assert.ok(board && undo);
    const chromium = await page.context().newCDPSession(page);
    // The events carry their own times, so that the swipe is a quick one on a busy machine too.
    let timestamp = Date.now() / 1000;
    const touch = (type, ...touchPoints) => chromium.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: (timestamp += 0.01) });
    const along = (step) => ({ x: board.x + board.width - 10 - 30 * step, y: board.y + board.height - 10 });
    await touch("touchStart", along(0));
    for (const step of [1, 2, 3, 4, 5]) await touch("touchMove", along(step));
    await touch("touchEnd");
    await touch("touchStart", { x: undo.x + undo.width / 2, y: undo.y + undo.height / 2 });
    await touch("touchEnd");
    // Only a move that was made and taken back can be redone.
    await button(page, "Redo").and(page.locator("[aria-disabled=false]")).waitFor();
  }));

test("from the games, each link to a leaderboard leads to theirs", () =>
  visit({}, async (visitor) => {
    for (const [path, within] of [["play", "main"], ["play", "header"], ["play/sample/1", "header"]]) {
      await visitor.open(`/problems/sokoban/${path}`);
      await visitor.go("Leaderboard", within);
      await visitor.sees("Games", "main [aria-current=true]");
    }
  }));

test("in a closed set, a solved game leads on", () =>
  visit({ newUser: "after-hours" }, async (visitor) => {
    const { page } = visitor;
    writeFile(server.problems, "past/old-boxes/gridjudge.yaml", "checker: sokoban\n");
    for (const name of ["1.in", "1.ans", "2.in", "2.ans"]) {
      writeFile(server.problems, `past/old-boxes/data/sample/${name}`, bundled(`sokoban/data/sample/${name}`));
    }
    await eventually("the reload", async () => (await page.request.get("/problems/old-boxes/play/sample/2")).ok());
    await visitor.open("/problems/old-boxes/play/sample/1");
    await playMoves(page, "keyboard", solve(await boardOn(page)));
    await visitor.sees("This set has closed", ".game-notice");
    await visitor.go("Next board");
    assert.match(page.url(), /sample\/2$/);
  }));

test("a request that hangs can be sent again", () =>
  visit({ newUser: "patient" }, async (visitor) => {
    const { page } = visitor;
    await page.clock.install();
    await visitor.open("/problems/sokoban/play/sample/1");
    await boardOn(page);
    async function hangs(address, act) {
      await page.route(address, () => {}, { times: 1 });
      await Promise.all([page.waitForRequest(address), act()]);
      await page.clock.fastForward(60_000);
      await visitor.sees("The server has not answered.", ".game-notice");
    }
    await button(page, "Hint").click();
    await hangs("**/hints", () => button(page, "Show the hint").click());
    await button(page, "Ask again").click();
    await hangs("**/solutions", () => button(page, "Play it").click());
    await button(page, "Send it again").click();
    await visitor.sees("Accepted", ".game-notice");
  }));

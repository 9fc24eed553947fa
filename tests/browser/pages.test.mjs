// Every page, with the longest names, on a phone and on a desktop.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { DOUBLER, LONG_NAME } from "./problems.mjs";
import { ADMIN, eventually } from "./server.mjs";
import { DESKTOP, PHONE, useSite } from "./visitor.mjs";

const { server, visit } = useSite();

const USER = "w".repeat(64);

const PROGRAMS = [
  ["AC", LONG_NAME, DOUBLER],
  ["WA", LONG_NAME, `print("${"x".repeat(500)}")`],
  ["CE", "paper", "print(1 +"],
  ["RTE", "paper", "print(1 / 0)"],
  ["TLE", "paper", "while True: pass"],
  ["MLE", "paper", "print(len(b'x' * 2**29))"],
  ["OLE", "paper", "while True: print('x' * 9999)"],
  ["JE", "faulty", DOUBLER],
];

const PROBLEMS = ["guess", "klotski-moves", "latex", "paper", "closed", LONG_NAME];

const FOR_STRANGERS = ["/", "/login", "/register", "/help", "/leaderboard", "/problems/sum"];
const FOR_MEMBERS = [
  "/",
  "/account",
  "/submissions",
  "/leaderboard?set=homework",
  "/leaderboard?kind=games",
  ...PROBLEMS.map((problem) => `/problems/${problem}`),
  ...["submit", "leaderboard"].map((tab) => `/problems/${LONG_NAME}/${tab}`),
  ...["challenge", "play", "play/practice/30", "leaderboard?kind=games"].map((tab) => `/problems/sokoban/${tab}`),
  "/problems/klotski-moves/play/practice/10",
];
const FOR_ADMINS = ["/", "/admin", "/admin/users", "/admin/queue", "/submissions", "/problems/unopened"];

/** @type {Promise<string[]> | undefined} */
let results;

/** The addresses of a submission of every kind and verdict. */
async function makeResults() {
  await server.register(USER);
  for (const [verdict, problem, source] of PROGRAMS) {
    assert.equal((await server.judge(USER, problem, source)).verdict, verdict);
  }
  await server.api(USER, "/problems/sokoban/solutions", { case: "sample/1", moves: "R" });
  await server.api(USER, "/problems/sokoban/challenge");
  await server.api(USER, "/problems/sokoban/challenge", { answer: "3 0\nlll\n" });
  return (await server.api(USER, "/submissions")).map(({ id }) => `/submissions/${id}`);
}

for (const [name, screen] of Object.entries({
  "a dark phone": { ...PHONE, colorScheme: /** @type {const} */ ("dark") },
  "a light desktop": DESKTOP,
})) {
  test(`no page has a fault on ${name}`, async () => {
    const tours = [
      { user: undefined, paths: FOR_STRANGERS },
      { user: USER, paths: [...FOR_MEMBERS, ...(await (results ??= makeResults()))] },
      { user: ADMIN, paths: FOR_ADMINS },
    ];
    for (const { user, paths } of tours) {
      await visit({ user, ...screen }, async (visitor) => {
        for (const path of paths) {
          await visitor.open(path);
          await visitor.page.evaluate(async () => {
            for (const details of document.querySelectorAll("details")) details.open = true;
            // Sizes are measured in the next frame.
            await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
          });
        }
        await visitor.isRefused(404, () => visitor.page.goto(`/problems/${USER}`));
      });
    }
  });
}

test("statements have their mathematics, pictures and PDF", () =>
  visit({}, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/latex");
    assert.ok(await page.locator("math[display=block] munderover").isVisible());
    assert.doesNotMatch(await page.locator(".statement").innerText(), /[\\$]/);
    await visitor.open("/problems/sokoban");
    assert.ok(await page.locator(".statement img").evaluate((/** @type {HTMLImageElement} */ image) => image.naturalWidth));
    await visitor.open("/problems/paper");
    const pdf = await page.request.get((await page.getByRole("link", { name: "PDF" }).getAttribute("href")) ?? "");
    assert.equal(pdf.headers()["content-type"], "application/pdf");
  }));

test("each kind of fault would be noticed", async (context) => {
  const other = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  context.after(() => other.close());
  await once(other, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (other.address());
  const mischiefs = {
    "sideways overflow": `document.body.append("w".repeat(500))`,
    "policy violation": `document.body.setAttribute("style", "color: red")`,
    "foreign request": `location.href = "http://127.0.0.1:${port}/"`,
    uncaught: `setTimeout(() => missing())`,
    complaint: `console.error("complaint")`,
  };
  for (const [fault, mischief] of Object.entries(mischiefs)) {
    const spoilt = visit({}, async (visitor) => {
      await visitor.open("/help");
      await visitor.page.evaluate(mischief);
      await eventually(fault, () => visitor.faults.some((noted) => noted.startsWith(fault)));
    });
    await assert.rejects(spoilt, { operator: "deepStrictEqual" });
  }
});

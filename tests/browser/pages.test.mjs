// Every page, with the longest names, on a phone and on a desktop. None may have a fault or fail
// axe-core. If SCREENSHOTS names a folder, it gets a picture of each.

import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { tableOfPages, violationsOn } from "./audit.mjs";
import { playToEnd } from "./play.mjs";
import { DOUBLER, LONG_NAME, roundabout, writeFile } from "./problems.mjs";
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

const PROBLEMS = ["guess", "klotski-moves", "latex", "paper", "closed", "twice", LONG_NAME];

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
const FOR_ADMINS = [
  "/",
  "/submissions",
  "/problems/unopened",
  ...["", "/users", `/users/${USER}`, "/queue", `/problems/${LONG_NAME}`, "/sets/homework", "/sets/week", `/sets/week/people/${USER}`].map((path) => `/admin${path}`),
];

/** The rows of the table of pages that have no page of their own to show. */
const NO_PAGES = [
  // Files, and a part of a page.
  "GET /problems/{problem}/files/{*name}",
  "GET /problems/{problem}/challenge/input",
  "GET /submissions/{id}/result",
  // These lead to one of the other pages.
  "GET /problems",
  "GET /team/submission/{id}",
  "POST /logout",
  "POST /account/revocations",
  ...["", "/rights", "/merge", "/delete"].map((action) => `POST /admin/users/{name}${action}`),
  "POST /admin/sets/{set}/people/{name}",
  "POST /admin/sets/{set}/extensions",
  "POST /admin/retirements",
  "POST /admin/successors",
  "POST /admin/dropped-rules",
  "POST /admin/registration",
  "POST /admin/rejudges",
];

/** @type {Promise<{results: string[], rejudge: string}> | undefined} */
let history;

/** Makes a submission of every kind and verdict, a rejudge, and each trouble that /admin tells of. */
async function makeHistory() {
  await server.register(USER);
  for (const [verdict, problem, source] of PROGRAMS) {
    assert.equal((await server.judge(USER, problem, source)).verdict, verdict);
  }
  for (const moves of ["R", "ll"]) await server.api(USER, "/problems/sokoban/solutions", { case: "sample/1", moves });
  await server.api(USER, "/problems/sokoban/challenge");
  await server.api(USER, "/problems/sokoban/challenge", { answer: "3 0\nlll\n" });
  const results = (await server.api(USER, "/submissions")).map(({ id }) => `/submissions/${id}`);

  await server.register("copier");
  for (const user of [USER, "copier"]) await server.judge(user, "twice", roundabout(user[0], "total"));
  await server.api(ADMIN, `/admin/sets/week/extensions/${USER}`, { due: "2020-02-02 12:00" }, "PUT");
  await server.api(ADMIN, `/admin/sets/week/adjustments/${USER}/twice`, { points: 15, reason: "Was ill.", comment: "Good work." }, "PUT");

  await server.judge(USER, "average", "print(0)");
  const { id } = await server.api(ADMIN, "/admin/problems/faulty/rejudges", {});
  const version = async () => (await server.api(ADMIN, `/problems/${LONG_NAME}`)).problem_version;
  const before = await version();
  for (const lost of ["average", "exam/set.yaml"]) rmSync(join(server.problems, lost), { recursive: true });
  writeFile(server.problems, `homework/${LONG_NAME}/data/secret/1.ans`, "7\n");
  await eventually("the reload", async () => (await version()) !== before);
  return { results, rejudge: `/admin/rejudges/${id}` };
}

/** Goes from page to page, and notes what is wrong with each and how it was reached. */
class Tour {
  /** @type {string[]} */
  violations = [];
  /** Such as `GET /help`. */
  requests = new Set();
  #seen = 0;

  constructor(name, screen) {
    this.name = name;
    this.screen = screen;
  }

  /** @param {(visitor: import("./visitor.mjs").Visitor, look: () => Promise<void>) => Promise<void>} more */
  as(user, paths, more) {
    return visit({ user, reducedMotion: "reduce", ...this.screen }, async (visitor) => {
      const { page } = visitor;
      page.on("request", (request) => this.requests.add(`${request.method()} ${new URL(request.url()).pathname}`));
      for (const path of paths) {
        await visitor.open(path);
        await this.#look(page);
      }
      await more(visitor, () => this.#look(page));
    });
  }

  async #look(page) {
    if (await page.locator("#game").count()) await page.locator(".game-board").waitFor();
    await page.evaluate(async () => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      // Sizes are measured in the next frame.
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    });
    const path = page.url().slice(server.url.length);
    for (const violation of await violationsOn(page)) this.violations.push(`${path}: ${violation}`);
    if (!process.env.SCREENSHOTS) return;
    const name = `${this.name} ${`${++this.#seen}`.padStart(2, "0")}${path.slice(0, 50)}`.replace(/\W+/g, "-");
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true, caret: "initial" });
  }
}

async function strangersErrors(visitor, look) {
  await visitor.isRefused(404, () => visitor.page.goto(`/problems/${USER}`));
  await look();
  for (const [path, status] of [["/login", 401], ["/register", 409]]) {
    await visitor.open(path);
    await visitor.isRefused(status, () => visitor.enter(USER, "not the password"));
    await look();
  }
}

async function membersForms(visitor, look) {
  const { page } = visitor;
  await visitor.isRefused(403, () => page.goto("/admin"));
  await look();

  await visitor.open("/account");
  await page.getByLabel("Current password").fill("not the password");
  await page.getByLabel("New password").fill("another password");
  await visitor.isRefused(403, () => visitor.go("Change it"));
  await look();

  await page.getByLabel("What it is for").fill("w".repeat(100));
  await visitor.go("Make a token");
  await look();

  await visitor.open("/problems/latex/submit");
  await visitor.isRefused(400, () => visitor.go("Submit", "form[data-editor]"));
  await look();

  await visitor.open("/problems/latex/challenge");
  await page.getByLabel("Your answer").fill(" ");
  await visitor.isRefused(400, () => visitor.go("Check my answer"));
  await look();

  await visitor.open("/problems/klotski-moves/play/practice/01");
  await page.getByRole("button", { name: "Hint" }).click();
  await look();
  await page.getByRole("button", { name: "Keep trying" }).click();
  await playToEnd(page, "keyboard");
  await look();
}

async function adminsForms(visitor, look) {
  const { page } = visitor;
  page.on("dialog", (dialog) => dialog.accept());
  await visitor.open("/admin/users");
  const list = `Name,ID,Groups\nStudent One,1001,lab a\n${"Long".repeat(12)} Name,1002,\n`;
  await page.getByLabel("A CSV file").setInputFiles({ name: "class.csv", mimeType: "text/csv", buffer: Buffer.from(list) });
  for (const name of ["Preview", "Make the accounts"]) {
    await visitor.go(name);
    await look();
  }

  await visitor.open("/admin/users");
  await page.getByLabel("Its name").fill(ADMIN);
  await visitor.isRefused(409, () => visitor.go("Add"));
  await look();

  await visitor.open("/admin/sets/week");
  const gradebook = "Student,ID,Section,Week 1 (5)\nPoints Possible,,,10\nStudent One,1001,A,\nStudent Two,7,A,\n";
  await page.getByLabel("Its gradebook export").setInputFiles({ name: "grades.csv", mimeType: "text/csv", buffer: Buffer.from(gradebook) });
  await visitor.go("Fill in the grades");
  await look();

  await visitor.open("/admin/problems/twice/similar");
  await look();
  await visitor.go(`Compare copier and ${USER}`);
  await look();

  await visitor.open("/admin/users/student.one");
  await visitor.go("Reset password");
  await look();
}

for (const [name, screen] of Object.entries({
  "dark phone": { ...PHONE, colorScheme: /** @type {const} */ ("dark") },
  "light desktop": DESKTOP,
})) {
  test(`no page has a fault on a ${name}`, async () => {
    const { results, rejudge } = await (history ??= makeHistory());
    const tour = new Tour(name, screen);
    await tour.as(undefined, FOR_STRANGERS, strangersErrors);
    await tour.as(USER, [...FOR_MEMBERS, ...results], membersForms);
    await tour.as(ADMIN, [...FOR_ADMINS, rejudge], adminsForms);
    assert.deepEqual(tour.violations, []);
    // The test of a contest visits its pages.
    const missed = tableOfPages().filter(({ name, pattern }) => !name.includes(" /contests/") && ![...tour.requests].some((request) => pattern.test(request)));
    assert.deepEqual(missed.map(({ name }) => name).filter((name) => !NO_PAGES.includes(name)), [], "The tour must visit each page.");
  });
}

test("axe-core would notice a fault", () =>
  visit({}, async (visitor) => {
    await visitor.open("/help");
    await visitor.page.evaluate(`document.querySelector("main").append(document.createElement("input"))`);
    assert.match(`${await violationsOn(visitor.page)}`, /^label: /);
  }));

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
      // A context that is closed while it navigates may never report it.
      if (fault === "foreign request") await visitor.page.waitForURL(`http://127.0.0.1:${port}/`);
    });
    await assert.rejects(spoilt, { operator: "deepStrictEqual" });
  }
});

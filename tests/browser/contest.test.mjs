// A whole short contest: two teams and a jury, through the freeze and the reveal, and then a virtual run.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { tableOfPages, violationsOn } from "./audit.mjs";
import { DOUBLER, writeFile } from "./problems.mjs";
import { ADMIN, PASSWORD, Server, eventually, promptly } from "./server.mjs";
import { DESKTOP, PHONE, Visitor, launch } from "./visitor.mjs";

const [HOME, RED, BLUE] = ["/contests/cup", "Red <b>Pandas</b>", "Blue Whales"];
const CONTEST = "id: cup\nname: Winter Cup\nduration: 1:00:00\nscoreboard_freeze_duration: 0:10:00\nregistration: open\n";

const server = new Server();
/** @type {import("playwright-core").Browser} */
let browser;
/** Such as `GET /help`. */
const requests = new Set();
/** @type {string[]} */
const violations = [];
/** @type {Visitor[]} */
const visitors = [];

before(async () => {
  browser = await launch();
  await server.start((folder) => {
    writeFile(folder, "contest.yaml", CONTEST);
    writeFile(folder, "problems.yaml", "- {id: twice, label: A, rgb: '#e33', color: red}\n- {id: again, label: B, rgb: '#3b3'}\n");
    for (const [problem, number] of Object.entries({ twice: 4, again: 7 })) {
      writeFile(folder, `${problem}/statement.md`, "Read a number $n$, and print $2n$.\n");
      for (const [name, input] of Object.entries({ "sample/1": number, "secret/1": number * 11 })) {
        writeFile(folder, `${problem}/data/${name}.in`, `${input}\n`);
        writeFile(folder, `${problem}/data/${name}.ans`, `${2 * input}\n`);
      }
    }
  });
});

after(async () => {
  await browser?.close();
  await server.stop();
});

async function arrive(screen, name, password = PASSWORD, form = "/login") {
  const visitor = await Visitor.arrive(browser, server.url, screen);
  visitors.push(visitor);
  visitor.page.on("request", (request) => requests.add(`${request.method()} ${new URL(request.url()).pathname}`));
  visitor.page.on("dialog", (dialog) => dialog.accept());
  if (name) assert.ok((await visitor.page.request.post(form, { form: { name, password } })).ok());
  await visitor.open(HOME);
  return visitor;
}

let seen = 0;
async function look({ page }) {
  const path = page.url().slice(server.url.length);
  for (const violation of await violationsOn(page)) violations.push(`${path}: ${violation}`);
  if (!process.env.SCREENSHOTS) return;
  const name = `contest ${`${++seen}`.padStart(2, "0")}${path.slice(HOME.length, 50)}`.replace(/\W+/g, "-");
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true, caret: "initial" });
}

/** As from another tab, so that the verdict must come to the open page by itself. */
async function submit(visitor, problem, source) {
  const response = await visitor.page.request.post(`/problems/${problem}/submit`, { multipart: { language: "python", source } });
  assert.match(response.url(), /submissions\/\d+$/);
}

/** Waits until the scoreboard's rows start so. */
function ranks(visitor, expected) {
  const read = async () => (await visitor.rows(".scoreboard")).map(([rank, team, solved]) => `${rank} ${team.slice(0, 4).trim()} ${solved}`).join("|");
  return eventually(`the scoreboard ${expected}`, async () => (await read()) === expected);
}

async function setLength(jury, seconds) {
  await jury.open(`${HOME}/jury`);
  const contest = await (await fetch(`${server.url}/api/contests/cup`)).json();
  const length = new Date(Date.now() - Date.parse(contest.start_time) + seconds * 1000).toISOString().slice(11, 19);
  await jury.page.getByLabel("The contest’s length").fill(length);
  await jury.go("Move the end");
}

test("two teams and a jury play a contest, and a guest then takes it virtually", async () => {
  const jury = await arrive(DESKTOP, ADMIN);
  await jury.open(`${HOME}/jury/teams`);
  await jury.page.getByLabel("A spreadsheet").setInputFiles({ name: "teams.csv", mimeType: "text/csv", buffer: Buffer.from(`team,school,group\n${RED},North Campus,Seniors\n`) });
  await jury.go("Add them");
  await look(jury);
  const [name, password] = await jury.page.locator(".slips code").allTextContents();
  const red = await arrive(DESKTOP, name, password);
  const blue = await arrive({ ...PHONE, colorScheme: "dark" }, "whale", PASSWORD, "/register");
  await look(blue);
  await blue.page.getByLabel("Team name").fill(BLUE);
  await blue.go("Register the team");
  await jury.open(`${HOME}/jury/teams`);
  await jury.page.getByLabel("An account’s name").fill("second");
  await jury.go("Put it on the jury");
  await jury.open(`${HOME}/jury/teams`);
  await look(jury);
  await jury.go("Print slips");
  const wall = await arrive(DESKTOP);
  await wall.open(`${HOME}/scoreboard?projector`);

  await red.sees("The problems appear here");
  await jury.open(`${HOME}/jury`);
  await look(jury);
  await jury.go("Start now");
  await red.sees("All statements");
  await red.sees(/^0:59:\d\d$/);
  await red.go("All statements");
  await look(red);
  await red.open(HOME);

  await blue.open("/problems/twice/submit");
  await blue.page.locator("#source").fill(DOUBLER);
  await blue.page.getByLabel("Language").selectOption("python");
  await blue.page.locator("button.primary").first().click();
  await blue.page.waitForFunction(() => document.title.startsWith("AC"));
  await submit(red, "twice", "print(8)");
  await red.sees("WA", "#submissions");
  await ranks(wall, "1 Blue 1|2 Red 0");
  await red.page.getByLabel("Your question").fill("Is <n> positive?");
  await jury.page.getByLabel("Announcement").fill("Pizza is here.");
  await jury.go("Send");
  await red.sees("Pizza is here.", "#clarifications");
  // The question that was being typed has outlasted the news.
  await red.go("Ask the jury");
  await blue.open("/problems/again");
  await jury.page.getByLabel("Answer").fill("Yes.");
  await look(jury);
  await jury.go("Answer everyone, with the question");
  await blue.sees("The jury: Yes.", "#notices");
  await look(blue);
  await red.sees("Yes.", "#clarifications");
  await look(red);

  await jury.open(`${HOME}/jury/balloons`);
  await look(jury);
  await jury.go("Mark as given");
  await jury.open(`${HOME}/jury/submissions`);
  await look(jury);
  await jury.go("2");
  await jury.page.getByLabel("Ruling").selectOption("CE");
  await jury.page.getByLabel("Reason").fill("The sample was misleading.");
  await jury.go("Rule");
  await look(jury);
  await jury.go("Rejudge it, with a preview");
  await jury.page.getByRole("button", { name: "Apply" }).waitFor();
  await look(jury);
  await jury.go("Apply");

  // Only the last ten minutes are left, and those are frozen.
  await setLength(jury, 600);
  await wall.sees("Frozen since");
  for (const problem of ["twice", "again"]) await submit(red, problem, DOUBLER);
  await eventually("both verdicts", async () => (await red.page.locator("#submissions .AC").count()) === 2);
  await eventually("both pending cells", async () => (await wall.page.locator("td.pending").count()) === 2);
  await ranks(wall, "1 Blue 1|2 Red 0");
  await look(wall);
  await blue.open(`${HOME}/scoreboard`);
  await look(blue);

  await setLength(jury, 8);
  await jury.page.getByRole("link", { name: "Reveal step by step" }).waitFor();
  await look(jury);
  await jury.go("Reveal step by step");
  await jury.page.keyboard.press("Space");
  await eventually("the first step", async () => (await jury.page.locator("td.pending").count()) === 1);
  await look(jury);
  await jury.page.keyboard.press("ArrowRight");
  await ranks(jury, "1 Red 2|2 Blue 1");
  await ranks(wall, "1 Blue 1|2 Red 0");
  await jury.go("Publish the results");
  await ranks(wall, "1 Red 2|2 Blue 1");
  await look(jury);

  const guest = await arrive(DESKTOP, "guest", PASSWORD, "/register");
  await look(guest);
  await guest.go("Start a virtual run");
  await guest.sees("Your virtual run ends in");
  await submit(guest, "again", DOUBLER);
  await guest.go("Scoreboard");
  await eventually("the guest's row", async () => (await guest.page.locator("tr.own td.solved").count()) === 1);
  await look(guest);
  await ranks(wall, "1 Red 2|2 Blue 1");
  await guest.open("/");
  await look(guest);

  for (const { page } of visitors) await promptly(page.context().close());
  assert.deepEqual(visitors.flatMap(({ faults }) => faults), []);
  assert.deepEqual(violations, []);
  const pages = tableOfPages().filter(({ name }) => name.includes(" /contests/") && !/\.\w+$/.test(name));
  assert.deepEqual(pages.filter(({ pattern }) => ![...requests].some((request) => pattern.test(request))).map(({ name }) => name), []);
});

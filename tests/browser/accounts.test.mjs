// Accounts, shared browsers, and forms that are sent twice.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { DOUBLER } from "./problems.mjs";
import { ADMIN, PASSWORD, eventually, promptly } from "./server.mjs";
import { IS_FIREFOX, PHONE, useSite } from "./visitor.mjs";

/** @import { Visitor } from "./visitor.mjs" */

const { server, visit } = useSite({ keepsPages: true });

/** On the narrowest screen, since some of these pages come only as a form's answer. */
const asTeacher = (act) => visit({ user: ADMIN, ...PHONE }, act);
const signsIn = (name, password) => server.api(null, "/tokens", { name, password });
/** Playwright would wait for a load, which a page from the back-forward cache does not have. */
const goBack = (page, steps) => page.evaluate((far) => void setTimeout(() => history.go(-far), 200), steps);

/** Playwright loses track of a page that Chromium has brought back, so this asks the browser itself. */
async function askRestored(page, work, argument = "") {
  if (IS_FIREFOX) return promptly(page.evaluate(work, argument).catch(() => undefined));
  const session = await page.context().newCDPSession(page);
  const asked = session.send("Runtime.evaluate", { expression: `(${work})(${JSON.stringify(argument)})`, returnByValue: true });
  return promptly(asked.then(({ result }) => result.value, () => undefined));
}

/**
 * Presses a button twice, on a network so slow that the first reply is lost.
 * @param {Visitor} visitor
 * @param {string} name
 */
async function clickTwice(visitor, name) {
  const button = visitor.page.locator("main").getByRole("button", { name, exact: true });
  await button.evaluate(async (/** @type {HTMLButtonElement} */ pressed) => {
    const form = /** @type {HTMLFormElement} */ (pressed.form);
    const fields = new FormData(form, pressed);
    const body = form.enctype.startsWith("multipart") ? fields : new URLSearchParams(/** @type {any} */ (fields));
    await fetch(form.getAttribute("action") ?? "", { method: "POST", body, redirect: "manual" });
  });
  await visitor.go(name, "main form");
}

/**
 * @param {Visitor} visitor
 * @param {string} name
 * @param {string} text
 */
async function chooseList(visitor, name, text) {
  await visitor.open("/admin/users");
  await visitor.page.getByLabel("A CSV file").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
}

test("a class list is previewed, asks what is unclear, and shows its passwords after two clicks", () =>
  asTeacher(async (visitor) => {
    const { page } = visitor;
    await server.register("early.bird");
    await chooseList(visitor, "class.csv", "\ufeffName;ID;Group\r\nStudent One;1001;a\r\nEarly Bird;1002;b\r\n");
    await visitor.go("Preview");
    await visitor.sees("1 new, 0 known, and 1 question");
    assert.deepEqual(await server.api(ADMIN, "/admin/users?search=student"), []);
    await page.getByLabel("The account of Early Bird").selectOption({ label: "Link to early.bird" });
    await clickTwice(visitor, "Make the accounts");
    await visitor.sees("1 new account");
    const [[user, fullName, , password], linked] = await visitor.rows();
    assert.deepEqual([user, fullName, linked], ["student.one", "Student One", ["early.bird", "Early Bird", "1002", "", "known"]]);
    await signsIn(user, password);
    if (IS_FIREFOX) return;
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download as CSV").click()]);
    assert.ok(readFileSync(await download.path(), "utf8").includes(password));
  }));

test("a program is not taken for a class list", () =>
  asTeacher(async (visitor) => {
    await chooseList(visitor, "sum.py", "import sys\nprint(1)\n");
    await visitor.isRefused(400, () => visitor.go("Preview"));
    await visitor.sees("sum.py: this does not look like a class list", "[role=alert]");
  }));

test("two clicks register, submit, answer and change a password once", () =>
  visit({}, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/register");
    await page.getByLabel("Name").fill("hasty");
    await page.getByLabel("Password").fill(PASSWORD);
    await clickTwice(visitor, "Register");
    await visitor.sees("hasty", "header");

    const sent = async () => (await server.api(ADMIN, "/submissions?user=hasty")).length;
    await visitor.open("/problems/latex/challenge");
    await page.getByLabel("Your answer").fill("-1");
    await clickTwice(visitor, "Check my answer");
    assert.match(page.url(), /submissions\/\d+$/);
    assert.equal(await sent(), 1);

    await visitor.open("/account");
    await page.getByLabel("Current password").fill(PASSWORD);
    await page.getByLabel("New password").fill("another password");
    await clickTwice(visitor, "Change it");
    await visitor.sees("Your password is changed");

    await visitor.open("/problems/latex/submit");
    await page.locator("#source").fill(DOUBLER);
    await clickTwice(visitor, "Submit");
    assert.equal(await sent(), 2);
    // The live page loads anew with its verdict, which cancels a step back that is under way.
    const stepBack = () => {
      if (document.querySelector("#source")) return true;
      const { dataset } = document.documentElement;
      if (!dataset.left && /submissions\/\d+$/.test(location.pathname)) history.back();
      dataset.left = "yes";
      return false;
    };
    await eventually("the form", () => askRestored(page, stepBack));
    await askRestored(page, (source) => {
      const editor = /** @type {HTMLTextAreaElement} */ (document.querySelector("#source"));
      editor.value = source;
      setTimeout(() => editor.form?.requestSubmit(), 200);
    }, `${DOUBLER}# edited\n`);
    await eventually("the edited program", async () => (await sent()) === 3);
  }));

test("without scripts, a reload shows the same new password", () =>
  visit({ user: ADMIN, javaScriptEnabled: false }, async (visitor) => {
    await server.register("forgetful");
    await visitor.open("/admin/users/forgetful");
    await visitor.go("Reset password");
    const password = await visitor.page.locator("#password").innerText();
    await visitor.page.reload();
    assert.equal(await visitor.page.locator("#password").innerText(), password);
    await signsIn("forgetful", password);
  }));

test("after signing out, nothing of the user is left behind Back, in another tab or in storage", () =>
  visit({ newUser: "private" }, async (visitor) => {
    const { page } = visitor;
    const source = "print('my own work')";
    const { id } = await server.api("private", "/problems/latex/submissions", { language: "python", source });
    const tab = await page.context().newPage();
    await tab.goto(`${server.url}/problems/latex/submit`);
    await tab.locator("#source").fill(source);
    await visitor.open(`/submissions/${id}`);
    await visitor.sees("my own work");
    await visitor.open("/problems/latex/submit");
    await page.locator("#source").fill(source);
    await page.evaluate(() => localStorage.setItem(`game ${document.body.dataset.user}`, "moves"));
    await visitor.go("Sign out");

    await goBack(page, 2);
    for (const shown of [page, tab]) {
      const isAtLogin = () => location.pathname === "/login" && document.readyState === "complete";
      await eventually("the page to sign in", () => askRestored(shown, isAtLogin));
      assert.equal(await askRestored(shown, () => JSON.stringify([{ ...localStorage }, { ...sessionStorage }])), "[{},{}]");
    }
  }));

test("an account is added, corrected, disabled, merged and deleted on the pages", () =>
  asTeacher(async (visitor) => {
    const { page } = visitor;
    page.on("dialog", (dialog) => dialog.accept());
    await server.register("twin");
    await visitor.open("/admin/users");
    await page.getByLabel("Its name").fill("tipo");
    await visitor.go("Add");
    await signsIn("tipo", await page.locator("#password").innerText());
    await visitor.go("Edit the account");
    await page.getByLabel("Account name").fill("typo");
    await page.getByLabel("Full name").fill("Émile Roy");
    await page.getByLabel("Groups").fill("b\na");
    await page.getByLabel("On the class list").check();
    await visitor.go("Save");
    await visitor.go("Disable");
    await visitor.sees("disabled", ".headline");
    await page.getByLabel("The account that stays").fill("twin");
    await visitor.go("Merge");
    const [{ name, groups, is_listed: isListed }] = await server.api(ADMIN, "/admin/users?search=émile");
    assert.deepEqual([name, groups, isListed], ["twin", ["a", "b"], true]);
    await page.getByLabel("Type its name").fill("twin");
    await visitor.go("Delete");
    await visitor.sees("The account is deleted");
    assert.deepEqual(await server.api(ADMIN, "/admin/users?search=twin"), []);
  }));

test("a token is made and revoked on the account's page", () =>
  visit({ newUser: "scripter", ...PHONE }, async (visitor) => {
    await visitor.open("/account");
    await visitor.page.getByLabel("What it is for").fill("my laptop");
    await visitor.go("Make a token");
    const headers = { Authorization: `Bearer ${await visitor.page.locator("#token").innerText()}` };
    const status = async () => (await fetch(`${server.url}/api/v1/me`, { headers })).status;
    assert.equal(await status(), 200);
    await visitor.go("Revoke my laptop");
    assert.equal(await status(), 401);
  }));

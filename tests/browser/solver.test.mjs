// What a student does, but for the games.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DOUBLER, bundled } from "./problems.mjs";
import { PASSWORD } from "./server.mjs";
import { IS_FIREFOX, PHONE, useSite } from "./visitor.mjs";

const { server, visit } = useSite();

const SUM = bundled("sum/submissions/accepted/sum.py");

async function submit(visitor, problem, source) {
  await visitor.open(`/problems/${problem}/submit`);
  await visitor.page.getByLabel("Program").fill(source);
  await visitor.go("Submit", "form[data-editor]");
}

/** The page loads anew once the verdict is there, and then has it in its title. */
async function awaitVerdict({ page }, verdict) {
  await page.waitForFunction(() => /^[A-Z]+: /.test(document.title) && document.readyState === "complete");
  assert.equal((await page.title()).split(":")[0], verdict);
}

test("a newcomer registers, watches the verdicts arrive, and is ranked", () =>
  visit({}, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/");
    await visitor.go("Sum of two numbers");
    await page.getByRole("button", { name: "Copy" }).first().click();
    await visitor.sees("Copied");
    if (!IS_FIREFOX) assert.equal(await visitor.clipboard(), bundled("sum/data/sample/1.in"));

    await visitor.go("Submit a program");
    await visitor.go("Register.");
    await visitor.enter("newcomer");
    await page.getByLabel("Program").fill(`import time\ntime.sleep(0.25)\n${SUM}`);
    await visitor.go("Submit", "form[data-editor]");
    await page.locator(".result:has(.spinner) .cases .AC").first().waitFor();
    await awaitVerdict(visitor, "AC");
    await visitor.sees("22 of 22 cases passed");

    await visitor.go("Leaderboard", "main");
    assert.deepEqual((await visitor.rows())[0].slice(0, 3), ["1", "newcomer", "100"]);
    await visitor.go("Leaderboard", "header");
    assert.deepEqual((await visitor.rows())[0].slice(0, 4), ["1", "newcomer", "100", "1"]);
    await visitor.open("/problems/sum");
    await visitor.sees("newcomer", ".solvers");
    await visitor.open("/");
    await visitor.sees("1 of 8 solved");
  }));

test("a failed sample shows its diff, and a secret case only its verdict", () =>
  visit({ newUser: "unsigned", ...PHONE }, async (visitor) => {
    const source = "a, b = map(int, input().split())\nprint(abs(a) + abs(b))\n";
    await submit(visitor, "sum", source);
    await awaitVerdict(visitor, "WA");
    const failures = visitor.page.locator(".failure");
    assert.deepEqual(await failures.locator("summary b").allTextContents(), ["sample/2"]);
    assert.match(await failures.locator(".expected").innerText(), /\| -3$/);
    assert.match(await failures.locator(".found").innerText(), /\| 13$/);
    await visitor.sees("does not show the inputs and answers of its secret cases");
    await visitor.go("Edit and send again");
    assert.equal(await visitor.page.getByLabel("Program").inputValue(), source);
  }));

test("a failed puzzle is replayed, in the dark too", () =>
  visit({ newUser: "cornered", ...PHONE, colorScheme: "dark" }, async (visitor) => {
    await submit(visitor, "sokoban", "print(4, 1)\nprint('drruL')\n");
    await awaitVerdict(visitor, "WA");
    const failure = visitor.page.locator(".failure", { hasText: "sample/2" });
    await failure.locator("summary").click();
    const player = failure.locator(".player");
    await player.scrollIntoViewIfNeeded();
    await player.getByRole("slider").fill("0");
    await player.getByRole("button", { name: "Step", exact: true }).click();
    assert.match(await player.locator(".counts").innerText(), /^moves 1, pushes 0/);
    await player.getByRole("button", { name: "Play", exact: true }).click();
    await player.getByText(/^moves 5, pushes 1/).waitFor();
    const background = (element) => getComputedStyle(element).backgroundColor;
    assert.equal(await player.evaluate(background), await visitor.page.locator(".card").first().evaluate(background));
  }));

test("a file is uploaded, run on one's own input, and kept as a draft", () =>
  visit({ newUser: "tinkerer" }, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/latex/submit");
    await page.getByText("Run it on your own input").click();
    const run = () => page.getByRole("button", { name: "Run", exact: true }).click();
    await visitor.isRefused(400, run);
    await visitor.sees("The program is empty.", "#trial-result");

    await page.getByLabel("Language").selectOption({ index: 0 });
    await page.getByLabel("upload").setInputFiles({ name: "twice.py", mimeType: "text/plain", buffer: Buffer.from(DOUBLER) });
    await visitor.sees(/^1\s2$/, ".editor");
    assert.equal(await page.getByLabel("Language").inputValue(), "python");
    await page.getByLabel("Input").fill("617\n");
    await run();
    await visitor.sees("1234", "#trial-result");

    await visitor.go("Submissions");
    await visitor.sees("There are none yet.");
    await visitor.open("/problems/latex/submit");
    assert.equal(await page.getByLabel("Program").inputValue(), DOUBLER);
  }));

test("a challenge keeps its input, shows the answer to a wrong try, and ranks a right one", () =>
  visit({ newUser: "homeworker", ...PHONE }, async (visitor) => {
    const { page } = visitor;
    const input = async () => Number(await page.locator("#challenge-input").innerText());
    await visitor.open("/problems/latex/challenge");
    const first = await input();
    await page.reload();
    assert.equal(await input(), first);
    await page.getByLabel("Your answer").fill("-1");
    await visitor.go("Check my answer");
    await awaitVerdict(visitor, "WA");
    assert.equal(Number(await page.locator("#expected").innerText()), 2 * first);

    await visitor.go("Get a new input");
    assert.notEqual(await input(), first);
    await page.getByLabel("Your answer").fill(`${2 * (await input())}`);
    await visitor.go("Check my answer");
    await awaitVerdict(visitor, "AC");
    await visitor.go("Leaderboard", "main");
    assert.deepEqual((await visitor.rows())[0].slice(0, 3), ["1", "homeworker", "100"]);
    await visitor.go("Programs");
    assert.deepEqual(await visitor.rows(), []);
  }));

test("the keyboard alone reaches the editor, leaves it, and submits", () =>
  visit({}, async (visitor) => {
    const { page } = visitor;
    const { keyboard } = page;
    async function tabTo(control) {
      for (let presses = 0; presses < 60; presses += 1) {
        await keyboard.press("Tab");
        if (await control.evaluate((element) => element.matches(":focus-visible"))) return;
      }
      assert.fail(`Tab does not reach ${control}`);
    }
    async function follow(name) {
      await tabTo(page.getByRole("link", { name, exact: true }));
      await Promise.all([page.waitForEvent("load"), keyboard.press("Enter")]);
    }
    await server.register("typist");
    await visitor.open("/problems/paper");
    await follow("Submit");
    await page.locator("[name=name]:focus").waitFor();
    await keyboard.type("typist");
    await keyboard.press("Tab");
    await keyboard.type(PASSWORD);
    await Promise.all([page.waitForEvent("load"), keyboard.press("Enter")]);

    const editor = page.getByLabel("Program");
    await tabTo(editor);
    await keyboard.type("if True:\n");
    await keyboard.press("Tab");
    await keyboard.type("n = int(input())\nprint(2 * n)");
    assert.equal(await editor.inputValue(), "if True:\n    n = int(input())\n    print(2 * n)");
    await keyboard.press("Escape");
    await keyboard.press("Tab");
    assert.equal(await page.locator(":focus").innerText(), "Submit");
    await keyboard.press("Shift+Tab");
    await keyboard.press("Control+Enter");
    await awaitVerdict(visitor, "AC");
  }));

test("without JavaScript one can register, upload, run and get a verdict", () =>
  visit({ javaScriptEnabled: false }, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/paper/submit");
    await visitor.go("Register.");
    await visitor.enter("scriptless");
    await page.getByLabel("upload").setInputFiles({ name: "twice.py", mimeType: "text/plain", buffer: Buffer.from(DOUBLER) });
    await page.getByText("Run it on your own input").click();
    await visitor.go("Run");
    await visitor.sees("It ran to its end");
    await visitor.go("Edit and send again");
    await visitor.go("Submit", "form[data-editor]");
    await visitor.sees("2 of 2 cases passed");
  }));

test("a password is changed, and the old one stops working", () =>
  visit({ newUser: "careful" }, async (visitor) => {
    await visitor.open("/account");
    await visitor.page.getByLabel("Current password").fill(PASSWORD);
    await visitor.page.getByLabel("New password").fill("another password");
    await visitor.go("Change it");
    await visitor.sees("Your password is changed");
    await visitor.go("Sign out");
    await visitor.go("Sign in", "header");
    await visitor.isRefused(401, () => visitor.enter("careful"));
    await visitor.enter("careful", "another password");
    await visitor.sees("careful", "header");
  }));

test("a closed set can be read but not solved, and an unopened one is not there", () =>
  visit({ newUser: "latecomer" }, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/");
    assert.doesNotMatch(await page.locator("main").innerText(), /Exam|Too early/);
    await visitor.go("Too late");
    await visitor.go("Run a program");
    assert.ok(await page.getByRole("button", { name: "Submit" }).isDisabled());
    await visitor.go("Challenge");
    await visitor.sees("This set has closed");
    await visitor.isRefused(404, () => page.goto("/problems/unopened"));
  }));

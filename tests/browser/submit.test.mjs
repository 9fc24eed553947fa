// The form for a program, and the pages that follow a submission.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DOUBLER } from "./problems.mjs";
import { ADMIN } from "./server.mjs";
import { useSite } from "./visitor.mjs";

const { server, visit } = useSite();
const FORM = "/problems/latex/submit";
const TYPED = "print('typed')\n";
/** Keeps the one worker busy for some seconds. */
const SLOW = `import time\ntime.sleep(2)\n${DOUBLER}`;

/** @type {(name: string, text: string, encoding?: BufferEncoding) => { name: string, mimeType: string, buffer: Buffer }} */
const file = (name, text, encoding = "utf8") => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text, encoding) });
const choose = ({ page }, ...files) => page.getByLabel("upload").setInputFiles(files);
const editor = ({ page }) => page.locator("#source");
const send = (user, source) => server.api(user, "/problems/latex/submissions", { language: "python", source });

/** Submits the form, and gives the submission. */
async function submit(visitor, user) {
  await visitor.go("Submit", "form[data-editor]");
  return server.api(user, `${new URL(visitor.page.url()).pathname}?wait=30`);
}

test("what is typed after a Latin-1 file or a zip was chosen is what is sent", () =>
  visit({ newUser: "fickle" }, async (visitor) => {
    for (const chosen of [file("old.py", "print('café')\n", "latin1"), file("old.zip", "PK\0\0")]) {
      await visitor.open(FORM);
      await choose(visitor, chosen);
      await visitor.sees(`To be sent as it is: ${chosen.name}`);
      await editor(visitor).fill(DOUBLER);
      assert.equal((await submit(visitor, "fickle")).source, DOUBLER);
    }
  }));

test("several files are sent, judged and shown", () =>
  visit({ newUser: "modular" }, async (visitor) => {
    await visitor.open(FORM);
    await editor(visitor).fill(TYPED);
    await choose(visitor, file("main.py", "import twice\nprint(twice.of(int(input())))\n"), file("twice.py", "# café\ndef of(n):\n    return 2 * n\n", "latin1"), file("first.swift", ""));
    await visitor.sees("To be sent as they are");
    await submit(visitor, "modular");
    await visitor.sees("place ");
    await visitor.sees("2 of 2 cases passed");
    await visitor.sees("first.swift: it is in no known language");
    const [download] = await Promise.all([visitor.page.waitForEvent("download"), visitor.page.getByLabel("Download twice.py").click()]);
    assert.equal(download.suggestedFilename(), "twice.py");
  }));

test("work is kept through a reload of Edit and send again, and when a file is chosen over it", () =>
  visit({ newUser: "reviser" }, async (visitor) => {
    const { page } = visitor;
    const { id } = await send("reviser", DOUBLER);
    await visitor.open(`${FORM}?from=${id}`);
    await editor(visitor).fill(TYPED);
    await page.reload();
    assert.equal(await editor(visitor).inputValue(), TYPED);
    await choose(visitor, file("other.py", "print(1)"));
    await page.waitForFunction(() => document.querySelector("textarea")?.value === "print(1)");
    await page.reload();
    await page.getByRole("button", { name: "Bring back" }).click();
    assert.equal(await editor(visitor).inputValue(), TYPED);
  }));

test("a file in no known language is not sent as Python, and a narrow editor says how to leave it", () =>
  visit({ newUser: "stranger", viewport: { width: 600, height: 800 } }, async (visitor) => {
    await visitor.open(FORM);
    await visitor.sees("Esc and then Tab leaves the editor");
    await choose(visitor, file("add.swift", "package main\n"));
    await visitor.sees("add.swift is not named as a file in any of these languages");
    await visitor.page.getByRole("button", { name: "Submit", exact: true }).click();
    await visitor.page.locator("select:invalid:focus").waitFor();
    assert.deepEqual(await server.api("stranger", "/submissions"), []);
  }));

test("a run of an interactive problem has the judge's lines, and says why they ran out", () =>
  visit({ newUser: "guesser" }, async (visitor) => {
    const { page } = visitor;
    await visitor.open("/problems/guess/submit");
    await editor(visitor).fill("while True:\n    input()\n");
    await page.getByText("Run it on your own input").click();
    assert.match(await page.locator("[name=input]").inputValue(), /^\d+\n(higher|lower)\n/);
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await visitor.sees("in a run no judge answers", "#trial-result");
  }));

test("a row of Submissions and the queue change by themselves", () =>
  visit({ user: ADMIN }, async (visitor) => {
    await visitor.open("/admin/queue");
    await send(ADMIN, SLOW);
    await send(ADMIN, `${SLOW}# again`);
    await visitor.sees("1 being judged");
    await visitor.open(`/submissions?user=${ADMIN}`);
    await visitor.sees(/^(waiting|judging)$/);
    await visitor.page.locator("tbody tr:first-child .AC").waitFor();
  }));

test("more tabs than a browser has connections all get their verdict, also once the last has closed", () =>
  visit({ newUser: "hoarder" }, async ({ page }) => {
    for (const copy of [1, 2]) await send("hoarder", `${SLOW}# ${copy}`);
    const { id } = await send("hoarder", SLOW);
    const tabs = [];
    for (let count = 0; count < 8; count += 1) {
      tabs.push(await page.context().newPage());
      await tabs[count].goto(`/submissions/${id}`);
    }
    await tabs.pop()?.close();
    for (const tab of tabs) await tab.locator(".banner.AC").waitFor();
  }));

test("a live page says when the server cannot be reached, and recovers", () =>
  visit({ newUser: "patient" }, async (visitor) => {
    const { page } = visitor;
    await send("patient", `${SLOW}# first`);
    const { id } = await send("patient", `${SLOW}# second`);
    const live = /\/(events|result)$/;
    await page.route(live, (route) => route.abort("connectionrefused"));
    await visitor.open(`/submissions/${id}`);
    await visitor.sees("The server cannot be reached just now");
    assert.equal(await page.locator(".spinner").isVisible(), false);
    await page.unroute(live);
    await visitor.sees("2 of 2 cases passed");
    assert.equal(await page.getByText("cannot be reached").count(), 0);
    visitor.faults = visitor.faults.filter((fault) => !fault.includes("ERR_CONNECTION_REFUSED"));
  }));

// A teacher's homework: an extension, an override, a similar pair and the gradebook.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { DOUBLER, STARTER, roundabout } from "./problems.mjs";
import { ADMIN } from "./server.mjs";
import { useSite } from "./visitor.mjs";

const { server, visit } = useSite();

test("the editor opens with the starter, and a draft outlasts it", () =>
  visit({ newUser: "beginner" }, async (visitor) => {
    const editor = visitor.page.locator("#source");
    await visitor.open("/problems/twice/submit");
    assert.equal(await editor.inputValue(), STARTER);
    await visitor.sees("loses 100%");
    await editor.fill(DOUBLER);
    await visitor.page.reload();
    assert.equal(await editor.inputValue(), DOUBLER);
  }));

test("a teacher gives an extension, overrides points, reads a similar pair and fills a gradebook", async () => {
  for (const [user, source] of [["author", roundabout("n", "total")], ["copier", roundabout("x", "y")], ["loner", DOUBLER]]) {
    await server.register(user);
    await server.judge(user, "twice", source);
  }
  await visit({ user: ADMIN, timezoneId: "Asia/Tokyo" }, async (visitor) => {
    const { page } = visitor;
    const total = async (user) => (await visitor.rows()).find(([name]) => name === user)?.at(-1);
    await visitor.open("/admin/sets/week");
    assert.equal(await total("author"), "0");
    await page.getByLabel("For the user").fill("author");
    await page.getByLabel("Due").fill("2099-03-01T09:00");
    await visitor.go("Give more time");
    assert.equal(await total("author"), "20");

    await visitor.go("loner");
    assert.equal(await page.locator("pre .literal").first().textContent(), "2");
    await page.getByLabel("Points").fill("12,5");
    await page.getByLabel("Comment").fill("See me.");
    await visitor.isRefused(400, () => visitor.go("Save"));
    await page.getByLabel("Reason").fill("was ill");
    await visitor.go("Save");
    await visitor.sees("12.5 of 20 points");

    await visitor.open("/admin/sets/week");
    await visitor.go("twice");
    await visitor.go("Compare author and copier");
    assert.match(await page.locator("pre mark").last().innerText(), /y = y \+ x/);

    await server.api(ADMIN, "/admin/users/loner", { full_name: "Student Loner", student_id: "007" }, "PATCH");
    await visitor.open("/admin/sets/week");
    const gradebook = "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (5)\nPoints Possible,,,,,10\nStudent Loner,31,007,,A,\n";
    await page.getByLabel("Its gradebook export").setInputFiles({ name: "grades.csv", mimeType: "text/csv", buffer: Buffer.from(gradebook) });
    await visitor.go("Fill in the grades");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the file").click()]);
    assert.match(readFileSync(await download.path(), "utf8"), /Loner,31,007,,A,6.25\n/);
  });
  await visit({ user: "author", timezoneId: "America/New_York" }, async (visitor) => {
    await visitor.open("/problems/twice");
    await visitor.sees("28 Feb 2099, 19:00");
    await visitor.sees("With your extension");
  });
  await visit({ user: "loner" }, async (visitor) => {
    await visitor.open("/problems/twice");
    await visitor.sees("See me.");
  });
});

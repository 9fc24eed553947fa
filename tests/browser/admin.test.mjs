// What a teacher does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { DOUBLER, writeFile } from "./problems.mjs";
import { ADMIN, eventually } from "./server.mjs";
import { PHONE, useSite } from "./visitor.mjs";

const { server, visit } = useSite();

/** On the narrowest screen, since some of these pages come only as a form's answer. */
const asTeacher = (act) => visit({ user: ADMIN, ...PHONE }, act);

async function downloaded(link) {
  const [download] = await Promise.all([link.page().waitForEvent("download"), link.click()]);
  return readFileSync(await download.path(), "utf8");
}

test("a rejudge shows what changed, and the leaderboard and the grades follow", () =>
  asTeacher(async (visitor) => {
    const { page } = visitor;
    for (const [user, source] of [["guesser", "print(8 if input() == '4' else 1234566)\n"], ["honest", DOUBLER]]) {
      await server.register(user);
      assert.equal((await server.judge(user, "paper", source)).verdict, "AC");
    }
    writeFile(server.problems, "homework/paper/data/secret/2.in", "50\n");
    writeFile(server.problems, "homework/paper/data/secret/2.ans", "100\n");
    await visitor.open("/admin");
    page.once("dialog", (dialog) => dialog.accept());
    await visitor.go("Rejudge On paper");
    await visitor.sees("2 of 2 judged");
    const changes = await visitor.rows();
    assert.deepEqual(changes.map((row) => row.slice(1)), [["guesser", "AC 100", "WA 50"]]);
    await visitor.go(changes[0][0]);
    await visitor.sees("print(8 if input()");
    await visitor.go("Leaderboard", "main");
    assert.deepEqual((await visitor.rows()).map((row) => row.slice(1, 3)), [["honest", "100"], ["guesser", "50"]]);

    await visitor.open("/admin");
    const grades = await downloaded(page.locator("section", { hasText: "Homework" }).getByRole("link", { name: "Programs" }));
    assert.match(grades, /^"?guesser\b.*\b50\b/m);
    assert.match(grades, /^"?honest\b.*\b100\b/m);
  }));

test("a broken problem is reported, and comes back once it is mended", () =>
  asTeacher(async (visitor) => {
    await visitor.open("/");
    await visitor.go("See what is wrong.");
    await visitor.sees(/broken.problem\.yaml/, ".notice");
    writeFile(server.problems, "homework/broken/problem.yaml", "name: Mended\n");
    await eventually("the reload", async () => (await server.api(null, "/problems")).some(({ title }) => title === "Mended"));
    await visitor.open("/");
    await visitor.sees("Mended");
    assert.equal(await visitor.page.locator(".notice").count(), 0);
  }));

test("the filter of submissions says so if there is no such user", () =>
  asTeacher(async (visitor) => {
    await visitor.open("/submissions");
    await visitor.page.getByLabel("User").fill("nobody");
    await visitor.isRefused(404, () => visitor.go("Show"));
    await visitor.sees("nobody", "[role=alert]");
    assert.equal(await visitor.page.getByLabel("User").inputValue(), "nobody");
  }));

test("registration takes a code, or is closed", () =>
  asTeacher(async (teacher) => {
    async function admit(label) {
      await teacher.page.getByLabel("Who may register").selectOption({ label });
      await teacher.go("Save");
      await teacher.sees("Saved.");
    }
    await teacher.open("/admin/users");
    await admit("With the code");
    const code = await teacher.page.getByLabel("Invitation code").inputValue();
    await visit({}, async (visitor) => {
      await visitor.open("/register");
      await visitor.page.getByLabel("Invitation code").fill("a guess");
      await visitor.isRefused(403, () => visitor.enter("invited"));
      await visitor.page.getByLabel("Invitation code").fill(code);
      await visitor.enter("invited");
      await visitor.go("Sign out");
      await admit("Nobody");
      await visitor.open("/register");
      await visitor.sees("Registration is closed");
    });
    await admit("Anyone");
  }));

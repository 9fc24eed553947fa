// Checks a page with axe-core, and knows which pages the server has.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** @import { Page } from "playwright-core" */

const AXE = readFileSync(new URL("node_modules/axe-core/axe.min.js", import.meta.url), "utf8");
const TABLE = new URL("../../judge/server/src/web/pages/mod.rs", import.meta.url);

/** The rows of the server's table of pages, each with a pattern for requests such as `GET /help`. */
export function tableOfPages() {
  const rows = [...readFileSync(TABLE, "utf8").matchAll(/^\s*(get|post) "(.+?)" =>/gm)];
  assert.ok(rows.length > 0, "The table of pages has moved.");
  return rows.map(([, method, path]) => {
    const name = `${method.toUpperCase()} ${path}`;
    return { name, pattern: new RegExp(`^${name.replace(/\{\*\w+\}/, ".+").replace(/\{\w+\}/g, "[^/]+")}$`) };
  });
}

/**
 * What breaks WCAG 2.2 at level AA or axe-core's best practices, a line for each rule.
 * @param {Page} page
 * @returns {Promise<string[]>}
 */
export async function violationsOn(page) {
  // The site's policy would refuse a script element.
  await page.evaluate(`${AXE}; null`);
  return page.evaluate(async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
    const { violations } = await globalThis["axe"].run({ runOnly, preload: false, resultTypes: ["violations"] });
    return violations.map(({ id, nodes: [{ html, failureSummary }] }) => `${id}: ${html} ${failureSummary}`);
  });
}

// A person at a browser. Whatever goes wrong on any page that they see is noted as a fault.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";

import { chromium, firefox } from "playwright-core";

import { PASSWORD, Server, promptly } from "./server.mjs";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true };

/** This list takes the place of Playwright's own. */
const UNWANTED = [
  // They would be built anew for each visitor.
  ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
  // They call other hosts.
  ["AimEnabled", "DialMediaRouteProvider", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "Translate"],
  // They get in the way of a driver.
  ["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"],
].flat().join(",");

export const IS_FIREFOX = process.env.TEST_BROWSER === "firefox";

function installed(program) {
  const path = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  assert.ok(path, `There is no ${program} on the PATH.`);
  return path;
}

/** @param {{keepsPages?: boolean}} options Whether Chromium has its back-forward cache, as Firefox does. */
export function launch({ keepsPages = false } = {}) {
  // This channel drives an ordinary Firefox, through WebDriver BiDi.
  if (IS_FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: installed("firefox-esr") });
  return chromium.launch({
    executablePath: installed("chromium"),
    args: ["--disable-gpu", `--disable-features=${UNWANTED}`],
    ignoreDefaultArgs: keepsPages ? ["--disable-back-forward-cache"] : [],
  });
}

/** Runs in each page, and reports through the console. */
function watch() {
  addEventListener("securitypolicyviolation", (event) => {
    console.error(`policy violation: ${event.violatedDirective} ${event.blockedURI}`);
  });
  const measure = () => {
    const { scrollWidth, clientWidth } = document.documentElement;
    // For a moment, a screenshot of the whole page shrinks the window to one pixel.
    if (scrollWidth > clientWidth && clientWidth > 1) console.error(`sideways overflow: ${scrollWidth} px in ${clientWidth}`);
  };
  addEventListener("load", () => {
    measure();
    new ResizeObserver(measure).observe(document.body);
    new MutationObserver(measure).observe(document.body, { childList: true, subtree: true });
  });
}

export class Visitor {
  /** @type {string[]} */
  faults = [];

  /**
   * @param {Browser} browser
   * @param {string} baseURL
   * @param {BrowserContextOptions} options
   */
  static async arrive(browser, baseURL, options) {
    const permissions = IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ baseURL, permissions, locale: "en-GB", ...options });
    await context.addInitScript(watch);
    return new Visitor(await context.newPage(), baseURL);
  }

  /**
   * @param {Page} page
   * @param {string} site
   */
  constructor(page, site) {
    this.page = page;
    const note = (fault) => this.faults.push(`${fault} (on ${page.url()})`);
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && note(message.text()));
    page.on("pageerror", (error) => note(`uncaught: ${error.message}`));
    page.on("request", (request) => {
      const { origin, protocol } = new URL(request.url());
      if (origin !== site && protocol !== "data:") note(`foreign request: ${request.url()}`);
    });
  }

  async open(path) {
    // A live page loads anew when its verdict comes, and so may cut across the way to the next.
    const isCutAcross = (error) => /interrupted by another navigation|ERR_ABORTED|NS_BINDING_ABORTED/.test(error.message);
    const again = () => this.page.waitForLoadState().then(() => this.page.goto(path));
    const response = await this.page.goto(path).catch((error) => (isCutAcross(error) ? again() : Promise.reject(error)));
    assert.equal((response ?? (await again()))?.status(), 200, path);
  }

  /** Does what the site must refuse, which the browser logs as an error. */
  async isRefused(status, act) {
    const isRefusal = (text) => text.includes(`responded with a status of ${status} `);
    const logged = this.page.waitForEvent("console", (message) => isRefusal(message.text()));
    await Promise.all([logged, act()]);
    this.faults.splice(this.faults.findIndex(isRefusal), 1);
    await this.page.waitForLoadState();
  }

  /** Follows the link or presses the button, and waits for the page that it leads to. */
  async go(name, within = "body") {
    const [part, named] = [this.page.locator(within), { name, exact: true }];
    const control = part.getByRole("button", named).or(part.getByRole("link", named));
    await Promise.all([this.page.waitForEvent("load"), control.click()]);
  }

  /** Fills in the form to register or to sign in, and sends it. */
  async enter(name, password = PASSWORD) {
    await this.page.getByLabel("Name").fill(name);
    await this.page.getByLabel("Password").fill(password);
    await Promise.all([this.page.waitForEvent("load"), this.page.keyboard.press("Enter")]);
  }

  /** Waits until the page shows the text. */
  async sees(text, within = "main") {
    await this.page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** The texts of the cells of the table's body. */
  rows(within = "main") {
    return this.page.locator(`${within} tbody tr`).evaluateAll((rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent?.trim().replace(/\s+/g, " "))),
    );
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/**
 * Gives a file of tests one server and one browser.
 * @param {Parameters<typeof launch>[0]} [options]
 */
export function useSite(options) {
  const server = new Server();
  /** @type {Browser} */
  let browser;
  before(async () => {
    browser = await launch(options);
    await server.start();
  });
  after(async () => {
    await browser?.close();
    await server.stop();
  });

  /**
   * Lets someone act on the site, and fails if they meet a fault.
   * @param {BrowserContextOptions & {user?: string, newUser?: string}} options Who is signed in.
   * @param {(visitor: Visitor) => Promise<unknown>} act
   */
  async function visit({ user, newUser, ...options }, act) {
    const visitor = await Visitor.arrive(browser, server.url, { ...DESKTOP, ...options });
    try {
      const name = user ?? newUser;
      if (name) {
        const form = { name, password: PASSWORD };
        const response = await visitor.page.request.post(user ? "/login" : "/register", { form });
        assert.ok(response.ok(), `${name} cannot enter`);
      }
      await act(visitor);
      // The page's last reports arrive before this answer.
      await promptly(visitor.page.title().catch(() => ""));
    } finally {
      await promptly(visitor.page.context().close());
    }
    assert.deepEqual([...new Set(visitor.faults)], []);
  }

  return { server, visit };
}

// A site of its own on loopback, from the binary that GRIDJUDGE names.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

import { writeProblems } from "./problems.mjs";

export const ADMIN = "teacher";
/** Everyone's. */
export const PASSWORD = "not a secret";

/** A page that goes into the back-forward cache never answers what it was being asked. */
export const promptly = (answer) => Promise.race([answer, pause(3000, undefined, { ref: false })]);

/** Asks until the answer is truthy, and gives it. */
export async function eventually(what, ask) {
  for (const end = Date.now() + 60_000; Date.now() < end; await pause(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`Waited in vain for ${what}.`);
}

export class Server {
  url = "";
  #log = "";
  #folder = mkdtempSync(join(tmpdir(), "gridjudge-browser-"));
  problems = join(this.#folder, "problems");
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;
  #tokens = new Map();

  /** @param {(folder: string) => void} [write] Fills the folder of problems. */
  async start(write = writeProblems) {
    const binary = process.env.GRIDJUDGE;
    assert.ok(binary, "Set GRIDJUDGE to the path of the gridjudge binary.");
    write(this.problems);
    const env = { ...process.env, GRIDJUDGE_CACHE: join(this.#folder, "cache") };
    for (const name of ["GRIDJUDGE_DATABASE", "GRIDJUDGE_QUEUE"]) delete env[name];
    const data = ["--data", join(this.#folder, "data")];
    execFileSync(binary, ["user", "add", ADMIN, "--admin", ...data], { env, input: PASSWORD, stdio: "pipe" });
    const options = ["--listen", "127.0.0.1:0", "--workers", "1", ...data];
    const child = (this.#process = spawn(binary, ["serve", this.problems, ...options], { env }));
    process.once("exit", () => child.kill("SIGKILL"));
    child.stderr.on("data", (text) => (this.#log += text));
    for await (const line of createInterface(child.stdout)) {
      this.url = /^listening on (\S+)/.exec(line)?.[1] ?? "";
      if (this.url) return this;
    }
    assert.fail(`The server did not start:\n${this.#log}`);
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, "exit");
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /**
   * A GET, or with a body a POST.
   * @param {string | null} user
   * @param {string} path
   * @param {object} [body]
   */
  async api(user, path, body, method = body ? "POST" : "GET") {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: user ? { Authorization: `Bearer ${await this.#token(user)}` } : {},
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    assert.ok(response.ok, `${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  async #token(name) {
    if (!this.#tokens.has(name)) {
      this.#tokens.set(name, (await this.api(null, "/tokens", { name, password: PASSWORD })).token);
    }
    return this.#tokens.get(name);
  }

  register(name) {
    return this.api(null, "/users", { name, password: PASSWORD });
  }

  /** Submits a Python program, and gives the judged submission. */
  async judge(user, problem, source) {
    const { id } = await this.api(user, `/problems/${problem}/submissions`, { language: "python", source });
    return eventually(`the verdict of submission ${id}`, async () => {
      const submission = await this.api(user, `/submissions/${id}`);
      return submission.status === "done" && submission;
    });
  }
}

// The usual ways of a CommonJS program. The argument chooses one.
/* global module, process, require, setImmediate */
const fs = require("fs");

/** @param {string} text */
function sum(text) {
  console.log(text.split(/\s+/).reduce((total, word) => total + Number(word), 0));
}

/** @type {(depth: number) => number} */
const descend = (depth) => (depth ? descend(depth - 1) + depth : 0);

const manyLines = () => Array.from({ length: 200000 }, (_, number) => `${number}\n`).join("");

/** @type {Record<string, () => unknown>} */
const modes = {
  descriptor: () => sum(fs.readFileSync(0, "utf8")),
  "dev-stdin": () => sum(fs.readFileSync("/dev/stdin", "utf8")),
  events() {
    let text = "";
    process.stdin.setEncoding("utf8").on("data", (chunk) => (text += chunk));
    process.stdin.on("end", () => sum(text));
  },
  readline() {
    const lines = require("readline").createInterface(process.stdin, process.stdout);
    lines.on("line", (line) => console.log(line)).on("close", () => process.exit(0));
  },
  pipe: () => process.stdin.pipe(process.stdout),
  "log-and-exit"() {
    for (let number = 0; number < 200000; number++) console.log(number);
    process.exit(0);
  },
  "write-and-exit"() {
    process.stderr.write(manyLines());
    process.stdout.write(manyLines());
    process.exit(0);
  },
  "write-sync"() {
    console.log("first");
    fs.writeSync(1, manyLines());
  },
  "stderr-sync"() {
    console.error("first");
    fs.writeFileSync(2, manyLines());
    console.log("quiet");
  },
  "dev-stdout": () => fs.writeFileSync("/dev/stdout", manyLines()),
  "exit-handler": () => process.on("exit", () => console.log(manyLines())),
  recursion: () => console.log(descend(9000)),
  timers: () => setTimeout(() => setImmediate(() => console.log("later")), 1),
  worker() {
    const { Worker } = require("worker_threads");
    const code = `const f = (n) => (n ? f(n - 1) + 1 : 0);
      require("worker_threads").parentPort.postMessage(f(200000));`;
    const options = { eval: true, resourceLimits: { stackSizeMb: 128 } };
    new Worker(code, options).on("message", console.log);
  },
  async scratch() {
    const folder = fs.mkdtempSync(`${require("os").tmpdir()}/ordinary-`);
    await fs.promises.writeFile("own.txt", manyLines());
    fs.copyFileSync("own.txt", `${folder}/copy`);
    sum(await fs.promises.readFile(`${folder}/copy`, "utf8"));
    fs.rmSync(folder, { recursive: true });
  },
  library() {
    const crypto = require("crypto");
    console.log(crypto.createHash("sha256").digest("hex"), crypto.randomInt(1), 2n ** 100n);
    console.log((1e6).toLocaleString("en"), "żółw 🐢", require.main === module);
    console.log(process.memoryUsage().rss > 0, process.hrtime.bigint() > 0, fs.existsSync("a.in"));
  },
};
modes[process.argv[2]]();

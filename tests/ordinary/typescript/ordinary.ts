// The usual ways of a TypeScript program. The argument chooses one.

import * as fs from "fs";
import { tmpdir } from "os";
import { createInterface } from "readline";

enum Side {
  Left,
  Right,
}

class Box<T> {
  constructor(readonly content: T) {}
}

const sum = (text: string): number => text.trim().split(/\s+/).reduce((total, word) => total + Number(word), 0);
const descend = (depth: number): number => (depth === 0 ? 0 : descend(depth - 1) + depth);

const modes: Record<string, () => void> = {
  descriptor: () => console.log(sum(require("fs").readFileSync(0, "utf8"))),
  "dev-stdin": () => console.log(sum(fs.readFileSync("/dev/stdin", "utf8"))),
  readline: async () => {
    for await (const line of createInterface({ input: process.stdin })) console.log(line);
  },
  events: () => {
    let text = "";
    process.stdin.on("data", (part: Buffer) => (text += part)).on("end", () => console.log(sum(text)));
  },
  exit: () => {
    console.log(Array.from({ length: 200_000 }, (_, number) => number).join("\n"));
    process.exit(0);
  },
  recursion: () => console.log(descend(5000)),
  scratch: () => {
    const name = `${tmpdir()}/ordinary-${process.pid}`;
    fs.writeFileSync(name, "1 2");
    console.log(sum(fs.readFileSync(name, "utf8")));
    fs.unlinkSync(name);
  },
  library: () => console.log(Side[Side.Right], new Box(2n ** 80n).content.toString(), [...new Set("zwölf")].join()),
};

modes[process.argv[2]]();

// The usual ways of an ECMAScript module. The argument chooses one.
import process from "node:process";
import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";

if (process.argv[2] === "lines") {
  for await (const line of createInterface({ input: process.stdin })) console.log(line);
} else {
  console.log((await text(process.stdin)).length);
}

// The folder that the tests host: the bundled problems, and sets with all that these lack.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const BUNDLED = fileURLToPath(new URL("../../problems", import.meta.url));

export const LONG_NAME = "a-problem-whose-name-goes-on-for-much-longer-than-any-phone-is-wide";

/** Solves every problem that is not bundled. */
export const DOUBLER = "print(2 * int(input()))\n";

export const STARTER = "number = int(input())\n# Print twice the number.\n";

/** A program with these names, which is long enough to be known again. */
export const roundabout = (number, sum) =>
  `${number} = int(input())\n${sum} = 0\nfor step in range(2):\n    ${sum} = ${sum} + ${number} * 1  # once more\nprint("%d" % ${sum})\n`;

const LATEX = String.raw`\problemname{Doubling}
A colony of $n$ cells doubles \emph{once}. After $k$ doublings it would have
\[ \sum_{i=0}^{k-1} n \cdot 2^i + n = n \cdot 2^k \]
cells, but here $k = 1$.
\begin{itemize}
\item No cell dies.
\item \texttt{int} is wide enough.
\end{itemize}
\section*{Input}
One integer $n$, where $1 \le n \le 10^9$.
\section*{Output}
The number of cells.
`;

const WIDE = String.raw`Print $2n$, which is $\frac{4n^2}{\sqrt{4n^2}}$. ${"Unbroken".repeat(12)}

$$${Array.from({ length: 30 }, (_, index) => `a_{${index}}`).join(" + ")} = 2n$$

|${" Heading |".repeat(12)}
|${"---|".repeat(12)}
|${" 1000000 |".repeat(12)}

    ${"a long line of code ".repeat(10)}
`;

const PDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200]>> endobj
trailer <</Root 1 0 R>>
`;

const CHALLENGE = {
  "gridjudge.yaml": "time_limit: 1\nmemory_limit: 128\nchallenge: pose.py {seed}\nreference: double.py\n",
  "pose.py": "import sys\nprint(1 + int(sys.argv[1]) % 10**9)\n",
  "double.py": DOUBLER,
};

/** A problem whose answer is twice its input. */
const doubling = (folder, title, more = {}) =>
  Object.entries({
    "problem.yaml": `name: ${title}\n`,
    "gridjudge.yaml": "time_limit: 1\nmemory_limit: 128\n",
    "data/sample/1.in": "4\n",
    "data/sample/1.ans": "8\n",
    "data/secret/1.in": "617283\n",
    "data/secret/1.ans": "1234566\n",
    ...more,
  }).map(([name, text]) => [`${folder}/${name}`, text]);

const OWN_FILES = [
  ["homework/set.yaml", "title: Homework\ncloses: 2099-01-31 18:00 UTC\nreveal: all\n"],
  ...doubling("homework/latex", "Doubling", { ...CHALLENGE, "problem_statement/problem.en.tex": LATEX }),
  ...doubling("homework/paper", "On paper", { "problem_statement/problem.en.pdf": PDF }),
  ...doubling(`homework/${LONG_NAME}`, `The ${"Very".repeat(14)} long title of a problem`, {
    "statement/problem.en.md": WIDE,
    [`attachments/${"long_".repeat(12)}name.txt`]: "A file to download.\n",
    "data/sample/2.in": `${" ".repeat(300)}5\n`,
    "data/sample/2.ans": "10\n",
  }),
  ...doubling("homework/faulty", "A checker that crashes", {
    "problem.yaml": "name: A checker that crashes\nvalidation: custom\n",
    "output_validators/check/check.py": "#!/usr/bin/env python3\nraise SystemExit(1)\n",
  }),
  ...doubling("homework/broken", "[never closed"),
  ["week/set.yaml", "title: Week 1\ndue: 2020-01-31 18:00 UTC\nlate: {percent_a_day: 100}\npoints: {twice: 20}\n"],
  ...doubling("week/twice", "Twice", { "attachments/starter/twice.py": STARTER }),
  ["past/set.yaml", "title: The round that was held in the spring of last year\ncloses: 2020-05-01\n"],
  ...doubling("past/closed", "Too late", CHALLENGE),
  ["exam/set.yaml", "title: Exam\nopens: 2099-01-01\n"],
  ...doubling("exam/unopened", "Too early"),
];

/** The text of a file of the bundled problems. */
export const bundled = (name) => readFileSync(join(BUNDLED, name), "utf8");

export function writeFile(folder, name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

export function copyBundled(folder) {
  cpSync(BUNDLED, folder, { recursive: true });
}

export function writeProblems(folder) {
  copyBundled(folder);
  for (const [name, text] of OWN_FILES) writeFile(folder, name, text);
}

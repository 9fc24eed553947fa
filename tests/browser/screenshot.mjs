// Takes the README's picture, after `run` has installed the packages:
//   GRIDJUDGE=target/debug/gridjudge node tests/browser/screenshot.mjs

import { fileURLToPath } from "node:url";

import { boardOn, playMoves } from "./play.mjs";
import { bundled, copyBundled } from "./problems.mjs";
import { Server } from "./server.mjs";
import { solve } from "./solve.mjs";
import { Visitor, launch } from "./visitor.mjs";

const PICTURE = fileURLToPath(new URL("../../docs/images/site.png", import.meta.url));
const HEIGHT = 690;
const USERS = ["heapq", "off_by_one", "boxpusher"];

/** @param {Server} server */
async function populate(server) {
  for (const user of USERS) {
    await server.register(user);
    await server.judge(user, "sum", bundled("sum/submissions/accepted/sum.py"));
  }
  const [user] = USERS;
  await server.judge(user, "average", bundled("average/submissions/accepted/mean.py"));
  await server.judge(user, "guess", bundled("guess/submissions/wrong_answer/counting.py"));
  await server.api(user, "/problems/sokoban/solutions", { case: "sample/1", moves: "R" });
}

const server = new Server();
const browser = await launch();
try {
  await server.start(copyBundled);
  await populate(server);

  /** @type {(width: number, colorScheme: "light" | "dark", act: (visitor: Visitor) => Promise<void>) => Promise<string>} */
  const shoot = async (width, colorScheme, act) => {
    const options = { viewport: { width, height: HEIGHT }, colorScheme, reducedMotion: /** @type {const} */ ("reduce") };
    const visitor = await Visitor.arrive(browser, server.url, options);
    await visitor.open("/login");
    await visitor.enter(USERS[0]);
    await act(visitor);
    return `<img src="data:image/png;base64,${(await visitor.page.screenshot()).toString("base64")}">`;
  };
  const list = await shoot(820, "light", (visitor) => visitor.open("/"));
  const game = await shoot(360, "dark", async (visitor) => {
    await visitor.open("/problems/klotski-moves/play/practice/14");
    await playMoves(visitor.page, "mouse", solve(await boardOn(visitor.page)).slice(0, 3));
  });

  const page = await browser.newPage({ viewport: { width: 1300, height: HEIGHT + 2 } });
  await page.setContent(`<style>
    body { display: flex; gap: 16px; width: max-content; margin: 0; }
    img { border: 1px solid #8a93a5; border-radius: 12px; }
  </style>${list}${game}`);
  await page.locator("body").screenshot({ path: PICTURE, omitBackground: true });
} finally {
  await browser.close();
  await server.stop();
}

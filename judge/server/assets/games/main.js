// Builds the game that the page's `#game` element describes.

import { Session } from "./session.js";
import { Site } from "./site.js";

const root = document.getElementById("game");
if (root) {
  const site = new Site(root.dataset, document.body.dataset.user);
  const { createTable } = await import(`../puzzles/${site.view.puzzle}/game.js`);
  new Session(root, site, createTable(site.view));
}

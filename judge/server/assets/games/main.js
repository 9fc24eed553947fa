// Builds the game that the page's `#game` element describes.

import { html } from "./drawing.js";
import { klotskiTable } from "./klotski.js";
import { Session } from "./session.js";
import { Site } from "./site.js";
import { sokobanTable } from "./sokoban.js";

const TABLES = { klotski: klotskiTable, sokoban: sokobanTable };

if (!document.querySelector('link[href*="games.css"]')) {
  const link = html("link", {
    rel: "stylesheet",
    href: new URL("games.css", import.meta.url).href,
  });
  await new Promise((resolve) => (document.head.appendChild(link).onload = link.onerror = resolve));
}
const root = document.getElementById("game");
if (root) {
  const site = new Site(root.dataset);
  new Session(root, site, TABLES[site.view.puzzle](site.view));
}

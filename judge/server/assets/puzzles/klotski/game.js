// How Klotski looks, and how it is put into words.

import { SQUARE, arrow, outline, picture, shape, svg } from "../../games/drawing.js";
import { distance, inWords, least, placesAlong, plus, squaresWith } from "../../games/grid.js";
import { SlidingInput } from "../../games/sliding.js";
import { Klotski } from "./rules.js";

/** @import { Point, Table, View } from "../../games/types.js" */

const COLOURS = 5;

/** @type {Record<string, string>} */
const METRICS = {
  moves: "One tile's whole travel is one move.",
  slides: "Each straight stretch is one slide.",
  steps: "Each square of a tile's travel is one step.",
};

/**
 * Where a tile's name stands: in its middle, or on the square nearest that if it is no rectangle.
 * @param {Point[]} squares
 */
function heart(squares) {
  const sum = squares.reduce(plus);
  const middle = { x: sum.x / squares.length, y: sum.y / squares.length };
  const [columns, rows] = [squares.map(({ x }) => x), squares.map(({ y }) => y)];
  const isRectangle = new Set(columns).size * new Set(rows).size === squares.length;
  return isRectangle ? middle : least(squares, (square) => distance(square, middle));
}

/**
 * Tiles of one shape share a colour. The goal tile has a ring too, for those who see no colours.
 * @param {Klotski} rules
 */
function drawTiles(rules) {
  const outlines = rules.shapes.map((squares) => outline(squares, 5, 15));
  const kinds = [...new Set(outlines.filter((_, piece) => piece !== rules.hero))];
  kinds.sort((a, b) => a.length - b.length);
  return outlines.map((d, piece) => {
    const middle = heart(rules.shapes[piece]);
    const [x, y] = [middle.x * SQUARE, middle.y * SQUARE];
    const isHero = piece === rules.hero;
    const face = svg(
      "g",
      { class: "face" },
      shape("top", d),
      ...(isHero ? [svg("circle", { class: "ring", cx: x, cy: y, r: 27 })] : []),
      svg("text", { x, y }, rules.names[piece]),
    );
    const look = isHero ? "hero" : `colour-${kinds.indexOf(d) % COLOURS}`;
    const attributes = { class: `game-tile ${look}`, "data-tile": rules.names[piece] };
    return svg("g", attributes, svg("g", {}, shape("side", d), face));
  });
}

/**
 * @param {View} view
 * @returns {Table}
 */
export function createTable(view) {
  const rules = new Klotski(view);
  const { names, hero } = rules;
  const floor = squaresWith(view.rows, `.${names.join("")}`);
  const walls = squaresWith(view.rows, "#");
  const goal = rules.squares(hero, rules.goal);
  const sprites = drawTiles(rules);
  const [targets, hints] = [svg("g"), svg("g")];
  const board = picture(view.rows, 24, [
    shape("game-frame", outline([...floor, ...walls], -22, 34)),
    shape("game-floor", outline(floor, -4, 20)),
    shape("game-wells", floor.map((square) => outline([square], 9, 13)).join("")),
    shape("game-home", outline(goal, 5, 15)),
    shape("game-home-rim", outline(goal, 0, 19)),
    targets,
    ...sprites,
    shape("game-home-rim through", outline(goal, 0, 19)),
    hints,
  ]);
  const input = new SlidingInput(rules, board, sprites, targets);
  return {
    rules,
    picture: board,
    sprites,
    task: `Bring tile ${names[hero]} to the dashed outline. ${METRICS[view.metric]}`,
    counters: [...new Set(["moves", view.metric])],
    help: {
      pointer: "Drag a tile, round corners too; or tap it, and then where it should go.",
      keys: [
        ["Space", "Next tile that can move"],
        ["A–Z", "The tile of that name"],
        ["← ↑ → ↓", "Slide it"],
        ["Backspace", "Undo; with Shift, redo"],
        ["Home", "Restart"],
        ["?", "Hint"],
      ],
    },
    shortcuts: {},
    listen: (controls) => input.listen(controls),
    show: (state) => input.show(state),
    pieceNamed: (tile) => names.indexOf(tile ?? ""),
    showHint(state, hint) {
      if (!hint) return hints.replaceChildren();
      const { piece, path } = hint;
      const end = placesAlong(state.places[piece], path)[path.length];
      input.select(state, piece);
      hints.replaceChildren(
        shape("game-ghost", outline(rules.squares(piece, end), 8, 14)),
        arrow(plus(state.places[piece], heart(rules.shapes[piece])), path),
      );
    },
    narrate(before, after) {
      const moved = after.places.findIndex((place, tile) => distance(place, before.places[tile]));
      return moved < 0 ? "" : `${names[moved]} is at ${inWords(after.places[moved])}.`;
    },
    describe(state) {
      /** @type {string[][]} */
      const words = view.rows.map((row) => [...row].map((at) => (at === "#" ? "wall" : "empty")));
      state.places.forEach((place, piece) => {
        for (const { x, y } of rules.squares(piece, place)) words[y][x] = names[piece];
      });
      const lines = words.map((row, y) => `Row ${y + 1}: ${row.join(", ")}.`);
      return [`The first square of ${names[hero]} must reach ${inWords(rules.goal)}.`, ...lines];
    },
    warning: () => "",
  };
}

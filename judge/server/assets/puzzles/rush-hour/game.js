// How Rush Hour looks, and how it is put into words.

import { SQUARE, arrow, circle, outline, picture, shape, svg } from "../../games/drawing.js";
import { inWords, placesAlong, same, squaresWith } from "../../games/grid.js";
import { SlidingInput } from "../../games/sliding.js";
import { GOAL_CAR, RushHour } from "./rules.js";

/** @import { State, Table, View } from "../../games/types.js" */

const COLOURS = 5;

/** @type {Record<string, string>} */
const METRICS = {
  moves: "A slide of any distance is one move.",
  steps: "Each square of a slide is one step.",
};

/**
 * The windows show the axis. Car A has a ring too, for those who see no colours.
 * @param {RushHour} rules
 * @param {number} car
 */
function drawCar(rules, car) {
  const [squares, name] = [rules.shapes[car], rules.names[car]];
  const last = squares[squares.length - 1];
  const middle = { x: last.x / 2, y: last.y / 2 };
  const far = (squares.length - 1) * SQUARE;
  const windows = shape("windows", `M-4 -22Q-14 0 -4 22M${far + 4} -22Q${far + 14} 0 ${far + 4} 22`);
  if (!rules.isAcross(car)) windows.setAttribute("transform", "rotate(90)");
  const body = outline(squares, 8, 30);
  const face = svg(
    "g",
    { class: "face" },
    shape("top", body),
    windows,
    ...(car === GOAL_CAR ? [circle("ring", middle, 27)] : []),
    svg("text", { x: middle.x * SQUARE, y: middle.y * SQUARE }, name),
  );
  const look = car === GOAL_CAR ? "hero" : `colour-${car % COLOURS}`;
  const attributes = { class: `game-tile ${look}`, "data-tile": name };
  return svg("g", attributes, svg("g", {}, shape("side", body), face));
}

/**
 * @param {RushHour} rules
 * @param {State} state
 */
function describe(rules, { places }) {
  const cars = places.map((place, car) => {
    const axis = rules.isAcross(car) ? "across" : "down";
    return `${rules.names[car]}: ${rules.shapes[car].length} squares ${axis}, from ${inWords(place)}.`;
  });
  const walls = squaresWith(rules.rows, "x").map((wall) => `A wall at ${inWords(wall)}.`);
  return ["Car A must reach the right edge.", ...cars, ...walls];
}

/**
 * @param {View} view
 * @returns {Table}
 */
export function createTable(view) {
  const rules = new RushHour(view);
  const { names, goal } = rules;
  const floor = squaresWith(view.rows, `.${names.join("")}`);
  const [edge, lane] = [(view.rows[0].length - 0.5) * SQUARE, goal.y * SQUARE];
  const sprites = names.map((_, car) => drawCar(rules, car));
  const [targets, hints] = [svg("g"), svg("g")];
  const board = picture(view.rows, 24, [
    shape("game-frame", outline([...floor, ...squaresWith(view.rows, "x")], -22, 34)),
    shape("game-floor", outline(floor, -4, 20)),
    shape("game-floor", `M${edge} ${lane - 46}h23v92h-23z`),
    shape("game-wells", floor.map((square) => outline([square], 9, 13)).join("")),
    shape("game-home", outline(rules.squares(GOAL_CAR, goal), 8, 30)),
    shape("game-exit", `M${edge + 3} ${lane - 18}l14 18l-14 18`),
    targets,
    ...sprites,
    hints,
  ]);
  const input = new SlidingInput(rules, board, sprites, targets);
  return {
    rules,
    picture: board,
    sprites,
    task: `Bring car A to the exit on the right. ${METRICS[view.metric]}`,
    counters: [...new Set(["moves", view.metric])],
    help: {
      pointer: "Drag a car forwards or backwards; or tap it, and then where it should go.",
      keys: [
        ["Space", "Next car that can move"],
        ["A–Z", "The car of that name"],
        ["← ↑ → ↓", "Slide it"],
        ["Backspace", "Undo; with Shift, redo"],
        ["Home", "Restart"],
        ["?", "Hint"],
      ],
    },
    shortcuts: {},
    listen: (controls) => input.listen(controls),
    show: (state) => input.show(state),
    pieceNamed: (name) => names.indexOf(name ?? ""),
    showHint(state, hint) {
      if (!hint) return hints.replaceChildren();
      const { piece, path } = hint;
      const squares = rules.squares(piece, state.places[piece]);
      const front = squares["RD".includes(path[0]) ? squares.length - 1 : 0];
      const end = rules.squares(piece, placesAlong(squares[0], path)[path.length]);
      input.select(state, piece);
      hints.replaceChildren(shape("game-ghost", outline(end, 8, 30)), arrow(front, path));
    },
    narrate(before, after) {
      const car = after.places.findIndex((place, car) => !same(place, before.places[car]));
      return car < 0 ? "" : `${names[car]} is at ${inWords(after.places[car])}.`;
    },
    describe: (state) => describe(rules, state),
    warning: () => "",
  };
}

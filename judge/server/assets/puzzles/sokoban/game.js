// How Sokoban looks, and how it is put into words.

import { arrow, circle, outline, picture, shape, svg } from "../../games/drawing.js";
import { DIRECTIONS, inWords, same, squaresWith } from "../../games/grid.js";
import { SokobanInput } from "./input.js";
import { PLAYER, Sokoban } from "./rules.js";

/** @import { Point, State, Table, View } from "../../games/types.js" */

const HERE = { x: 0, y: 0 };

/** @param {Point[]} squares */
function drawWalls(squares) {
  const body = outline(squares, 2, 16);
  const courses = { id: "game-bricks", width: 100, height: 100, patternUnits: "userSpaceOnUse" };
  const bricks = svg(
    "pattern",
    courses,
    shape("game-mortar", "M0 0H100M0 50H100M0 100H100M25 0V50M75 50V100"),
  );
  const face = svg(
    "g",
    { class: "face" },
    shape("top", body),
    svg("path", { d: body, fill: "url(#game-bricks)" }),
  );
  return svg("g", { class: "game-wall" }, bricks, shape("side", body), face);
}

/** Slatted; with a tick on a goal, and a cross where it is stuck. */
function drawBox() {
  const body = outline([HERE], 10, 13);
  const face = svg(
    "g",
    { class: "face" },
    shape("top", body),
    shape("slats", "M-25-25H25V25H-25ZM-25-8H25M-25 8H25"),
    shape("tick", "M-19 1L-6 14L19-14"),
    shape("cross", "M-15-15L15 15M15-15L-15 15"),
  );
  return svg("g", { class: "game-box" }, svg("g", {}, shape("side", body), face));
}

function drawPlayer() {
  const eyes = [-0.12, 0.12].flatMap((x) => [
    circle("eye", { x, y: -0.06 }, 9.5),
    circle("pupil", { x, y: -0.06 }, 4.5),
  ]);
  const features = svg("g", { class: "features" }, ...eyes, shape("smile", "M-9 13Q0 20 9 13"));
  const face = svg("g", { class: "face" }, circle("top", HERE, 35), features);
  return svg("g", { class: "game-player" }, svg("g", {}, circle("side", HERE, 35), face));
}

/**
 * @param {Sokoban} rules
 * @param {State} state
 * @param {Point} square
 */
function contents(rules, state, square) {
  if (rules.isWall(square)) return "wall";
  const isPlayer = same(square, state.places[PLAYER]);
  const piece = isPlayer ? "you" : rules.boxAt(state, square) >= 0 && "box";
  if (rules.isGoal(square)) return piece ? `${piece} on a goal` : "goal";
  return piece || "floor";
}

/**
 * @param {View} view
 * @returns {Table}
 */
export function createTable(view) {
  const rules = new Sokoban(view);
  const floor = squaresWith(view.rows, " .$*@+");
  const darker = floor.filter(({ x, y }) => (x + y) % 2);
  const sprites = rules.start.places.map((_, piece) =>
    piece === PLAYER ? drawPlayer() : drawBox(),
  );
  const hints = svg("g");
  const board = picture(view.rows, 8, [
    shape("game-floor", outline(floor, -20, 0)),
    shape("game-wells", darker.map((square) => outline([square], 0, 0)).join("")),
    ...rules.goals.flatMap((at) => [
      shape("game-goal", outline([at], 15, 9)),
      circle("game-spot", at, 11),
    ]),
    drawWalls(squaresWith(view.rows, "#")),
    ...sprites,
    hints,
  ]);
  return {
    rules,
    picture: board,
    sprites,
    task: "Push every box onto a goal. You cannot pull, nor push two at once.",
    counters: ["moves", "pushes", "moves+pushes"],
    help: {
      pointer: "Tap a square to walk there, or swipe to step. Drag a box to push it.",
      keys: [
        ["← ↑ → ↓", "Step; or W, A, S, D"],
        ["Z", "Undo"],
        ["Y", "Redo"],
        ["R", "Restart"],
        ["H", "Hint"],
      ],
    },
    shortcuts: { z: "undo", u: "undo", y: "redo", r: "restart", h: "hint" },
    listen: (controls) => new SokobanInput(rules, board, controls).listen(),
    show({ places, last }) {
      sprites[PLAYER].dataset.facing = last ? DIRECTIONS[last.letter].word : "";
      places.forEach((place, piece) => {
        if (piece === PLAYER) return;
        sprites[piece].classList.toggle("home", rules.isGoal(place));
        sprites[piece].classList.toggle("stuck", rules.isDeadCorner(place));
      });
    },
    pieceNamed: () => PLAYER,
    showHint(state, hint) {
      hints.replaceChildren(...(hint ? [arrow(state.places[PLAYER], hint.path)] : []));
    },
    narrate(before, after) {
      const place = `You are at ${inWords(after.places[PLAYER])}.`;
      if (before.counts.pushes === after.counts.pushes) return place;
      const progress = `${rules.boxesOnGoals(after)} of ${rules.goals.length} on goals`;
      return `A box moved: ${progress}. ${place}`;
    },
    describe: (state) =>
      view.rows.map((row, y) => {
        const squares = [...row].map((_, x) => contents(rules, state, { x, y }));
        return `Row ${y + 1}: ${squares.join(", ")}.`;
      }),
    warning: ({ places }) =>
      places.slice(1).some((box) => rules.isDeadCorner(box))
        ? "A box is stuck in a corner. Undo to get it back."
        : "",
  };
}

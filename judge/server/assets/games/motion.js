// Moves the pieces on the screen. All go through the same series of frames, so none overtakes.

import { SQUARE } from "./drawing.js";
import { distance } from "./grid.js";

/** @import { Point } from "./types.js" */

/** In squares for each second. */
const SLOWEST = 7;
/** The part of the remaining way that is covered in a second, when that is faster. */
const GLIDING = 11;
const FOLLOWING = 40;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @type {(from: Point[], to: Point[]) => number} */
const gap = (from, to) => Math.max(...from.map((place, piece) => distance(place, to[piece])));

export class Motion {
  /** @type {Point[][]} */
  #frames = [];
  #rate = GLIDING;
  #isRunning = false;

  /**
   * @param {SVGElement[]} sprites
   * @param {Point[]} places
   */
  constructor(sprites, places) {
    this.sprites = sprites;
    /** Where the pieces are drawn now. */
    this.places = places;
    this.jump(places);
  }

  /** @param {Point[]} places */
  jump(places) {
    this.#frames = [];
    this.#draw(places);
  }

  /**
   * Goes through these frames after those that are waiting.
   * @param {Point[][]} frames
   */
  glide(frames) {
    this.#run([...this.#frames, ...frames], GLIDING);
  }

  /**
   * Goes through these frames instead, quickly enough to keep up with a finger.
   * @param {Point[][]} frames
   */
  follow(frames) {
    this.#run(frames, FOLLOWING);
  }

  /**
   * @param {Point[][]} frames
   * @param {number} rate
   */
  #run(frames, rate) {
    if (prefersStillness()) return this.jump(frames.at(-1) ?? this.places);
    this.#frames = frames;
    this.#rate = rate;
    if (this.#isRunning) return;
    this.#isRunning = true;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      this.#advance((now - before) / 1000);
      before = now;
      this.#isRunning = this.#frames.length > 0;
      if (this.#isRunning) requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  /** @param {number} seconds */
  #advance(seconds) {
    let places = this.places;
    const gaps = this.#frames.map((frame, index) => gap(this.#frames[index - 1] ?? places, frame));
    const remaining = gaps.reduce((sum, length) => sum + length, 0);
    let stride = seconds * Math.max(SLOWEST, remaining * this.#rate);
    for (const length of gaps) {
      const next = this.#frames[0];
      if (stride < length) {
        const part = stride / length;
        places = places.map(({ x, y }, piece) => ({
          x: x + (next[piece].x - x) * part,
          y: y + (next[piece].y - y) * part,
        }));
        break;
      }
      stride -= length;
      places = next;
      this.#frames.shift();
    }
    this.#draw(places);
  }

  /** @param {Point[]} places */
  #draw(places) {
    this.places = places;
    places.forEach(({ x, y }, piece) => {
      this.sprites[piece].setAttribute("transform", `translate(${x * SQUARE} ${y * SQUARE})`);
    });
  }
}

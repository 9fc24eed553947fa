// Brings each `figure.player` to life once it scrolls into view.

/** @typedef {[x: number, y: number]} Place */
/** @typedef {[piece: number, onGoal: number, route: Place[]]} Shift */
/**
 * @typedef {[counts: number[], shifts: Shift[], travelMs: number, restMs: number,
 *   note?: string, marks?: string]} Frame
 */
/**
 * @typedef {object} Film
 * @property {string} title
 * @property {number} square The side of a square.
 * @property {number} stride How many moves lie between two frames, at most.
 * @property {string[]} labels The names of the counts.
 * @property {Frame[]} frames
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
function add(parent, tag, properties) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  parent.append(element);
  return element;
}

class Player {
  index = 0;
  /** @type {number | undefined} The pending step, while the film plays. */
  timer;

  /**
   * @param {HTMLElement} figure
   * @param {HTMLTemplateElement} stage
   * @param {Film} film
   */
  constructor(figure, stage, film) {
    this.film = film;
    this.last = film.frames.length - 1;
    const sampled = film.stride > 1 ? ` (one position in ${film.stride})` : "";
    add(figure, "figcaption", { textContent: film.title + sampled });
    figure.append(stage.content.cloneNode(true));
    figure.querySelector("svg")?.setAttribute("aria-label", film.title);
    this.pieces = [...figure.querySelectorAll("g")].filter((group) => group.matches(".piece"));
    this.marks = figure.querySelector(".marks");
    this.counts = add(figure, "output", { className: "counts", ariaLive: "off" });
    this.note = add(figure, "output", { className: "note" });

    const controls = add(figure, "div", { className: "controls" });
    add(controls, "button", { textContent: "Back", onclick: () => this.go(this.index - 1) });
    this.toggle = add(controls, "button", {
      onclick: () => (this.timer === undefined ? this.play() : this.pause()),
    });
    add(controls, "button", { textContent: "Step", onclick: () => this.go(this.index + 1) });
    this.slider = add(controls, "input", {
      type: "range",
      max: String(this.last),
      ariaLabel: "Position",
      oninput: () => this.go(this.slider.valueAsNumber),
    });
    const moments = add(figure, "div", { className: "controls" });
    film.frames.forEach(([, , , , note], index) => {
      if (note && this.last > 0) {
        add(moments, "button", { textContent: note, onclick: () => this.go(index) });
      }
    });
    if (this.last === 0) controls.style.display = "none";
    // A failure opens on the first moment that is marked.
    this.go(film.frames.findIndex(([, , , , , marks]) => marks));
  }

  play() {
    this.toggle.textContent = "Pause";
    this.show(this.index === this.last ? 0 : this.index + 1);
    const [, , travelMs, restMs] = this.film.frames[this.index];
    if (this.index === this.last) this.pause();
    else this.timer = setTimeout(() => this.play(), travelMs + restMs);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.toggle.textContent = "Play";
  }

  /** @param {number} index */
  go(index) {
    this.pause();
    this.show(Math.max(0, Math.min(index, this.last)));
  }

  /** @param {number} index */
  show(index) {
    const { frames, labels, square } = this.film;
    const [counts, shifts, travelMs, , note = "", marks = ""] = frames[index];
    const slides = index === this.index + 1 && !matchMedia("(prefers-reduced-motion)").matches;
    /** @param {Place} place */
    const transform = ([x, y]) => `translate(${x * square}px, ${y * square}px)`;
    this.pieces.forEach((piece) => piece.getAnimations().forEach((slide) => slide.cancel()));
    for (const [piece, , route] of slides ? shifts : []) {
      const way = [this.pieces[piece].style.transform, ...route.map(transform)];
      this.pieces[piece].animate({ transform: way }, travelMs);
    }
    const history = frames.slice(0, index + 1).flatMap(([, earlier]) => earlier);
    for (const [piece, onGoal, route] of new Map(history.map((one) => [one[0], one])).values()) {
      this.pieces[piece].style.transform = transform(route[route.length - 1]);
      this.pieces[piece].classList.toggle("arrived", onGoal === 1);
    }
    if (this.marks) this.marks.innerHTML = marks;
    this.counts.value = labels.map((label, at) => `${label} ${counts[at]}`).join(", ");
    this.note.value = note;
    this.slider.valueAsNumber = this.index = index;
    this.slider.ariaValueText = this.counts.value;
  }
}

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      if (!(target instanceof HTMLElement)) continue;
      const stage = document.getElementById(target.dataset.stage ?? "");
      const film = JSON.parse(target.querySelector("script")?.text ?? "");
      if (stage instanceof HTMLTemplateElement) new Player(target, stage, film);
    }
  },
  { rootMargin: "100%" },
);
document.querySelectorAll("figure.player").forEach((figure) => observer.observe(figure));

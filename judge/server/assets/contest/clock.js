// Counts down from what the server said was left, since the reader's own clock may be wrong.

const TICK_MS = 200;

export function keepTime() {
  /** @type {WeakMap<Element, number>} */
  const ends = new WeakMap();
  const tick = () => {
    for (const face of document.querySelectorAll("[data-left]")) {
      const end = ends.get(face) ?? Date.now() + Number(face.getAttribute("data-left"));
      ends.set(face, end);
      const seconds = Math.max(0, Math.ceil((end - Date.now()) / 1000));
      const parts = [(seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)).padStart(2, "0"));
      const text = [Math.floor(seconds / 3600), ...parts].join(":");
      if (face.textContent !== text) face.textContent = text;
    }
  };
  tick();
  setInterval(tick, TICK_MS);
}

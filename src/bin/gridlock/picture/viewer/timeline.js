// The chart of wrong cells by step, with the slider along its floor.

// A finger must go this many pixels sideways before it drags the slider.
const LEAST_DRAG = 10;

class Timeline {
  slider = /** @type {HTMLInputElement} */ (byId("slider"));
  steps = 0;
  current = 0;

  /**
   * @param {(count: number) => void} choose Hears the count of steps that a reader has chosen.
   * @param {() => void} hold Hears that a reader has taken hold of the slider.
   */
  constructor(choose, hold) {
    const track = byId("track");
    let pressed = { clientX: 0, clientY: 0 };
    /** @param {MouseEvent} event */
    const seek = (event) => {
      const { left, width } = byId("chart").getBoundingClientRect();
      const count = Math.round(Math.min(1, Math.max(0, (event.clientX - left) / width)) * this.steps);
      if (count !== this.current) choose(count);
    };
    this.slider.oninput = () => choose(Number(this.slider.value));
    track.onclick = seek;
    track.onpointerdown = (event) => {
      pressed = event;
      track.setPointerCapture(event.pointerId);
      hold();
    };
    // A finger that goes up or down scrolls the page, so only a tap or a move sideways seeks.
    track.onpointermove = (event) => {
      if (!track.hasPointerCapture(event.pointerId)) return;
      const [across, down] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY].map(Math.abs);
      if (event.pointerType === "mouse" || across > Math.max(down, LEAST_DRAG)) seek(event);
    };
    // After the browser's Back, the slider must follow the board, whatever was restored.
    addEventListener("pageshow", () => this.mark(this.current));
  }

  /** @param {number[]} wrong The wrong cells after each count of steps. */
  load(wrong) {
    this.steps = wrong.length - 1;
    this.slider.max = String(this.steps);
    this.slider.disabled = this.steps === 0;
    const most = Math.max(...wrong);
    const heights = wrong.map((cells) => 1 - (0.95 * cells) / (most || 1));
    const points = heights.map((height, count) => `${count / (this.steps || 1)},${height}`);
    // The curve runs on past both sides of the chart, so that it never falls where the lock is not open.
    byId("curve").setAttribute("points", `-1,2 -1,${heights[0]} ${points.join(" ")} 2,${heights.at(-1)} 2,2`);
    byId("scale").textContent = `Wrong: 0 to ${most}`;
  }

  /** @param {number} count */
  mark(count) {
    this.current = count;
    this.slider.value = String(count);
    for (const end of ["x1", "x2"]) byId("marker").setAttribute(end, String(count / (this.steps || 1)));
  }
}

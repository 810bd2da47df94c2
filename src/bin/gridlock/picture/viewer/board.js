// Draws one board on a canvas, which is printed and keeps its colours where backgrounds are dropped.

// The margin round a cell, and the margin round a wrong cell's dot, as shares of the cell.
const CELL_INSET = 0.04;
const DOT_INSET = 0.39;
// On paper, the lines of a larger board would be under a pixel wide, and a printer would drop some.
const LARGEST_RULED_ON_PAPER = 24;
// With this many pixels across a printed cell, its margin is exactly one.
const PIXELS_ON_PAPER = 25;

/** @typedef {[top: number, left: number, bottom: number, right: number]} Block */

/**
 * Cells on their way: each place's cell has come this `share` of the way from its place in `origins`.
 * @typedef {{ origins: number[], share: number }} Glide
 */

/**
 * Calls a function whenever boards must be drawn again, and tells it whether they are for paper.
 * @param {(isOnPaper: boolean) => void} redraw
 */
function whenTheLookChanges(redraw) {
  /** @param {Event} event */
  const listener = (event) => redraw(event.type === "beforeprint" || matchMedia("print").matches);
  for (const type of ["resize", "beforeprint", "afterprint"]) addEventListener(type, listener);
  for (const query of ["print", "(prefers-color-scheme: dark)"]) matchMedia(query).addEventListener("change", listener);
}

class BoardView {
  size = 1;
  isOnPaper = false;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.canvas = add(element, "canvas");
    this.frame = add(element, "div", { className: "outline", hidden: true });
    this.numbers = add(element, "div", { ariaHidden: "true" });
  }

  /**
   * Numbers every line of a board of this size, or if they would touch, every second, fourth and so on.
   * @param {number} size
   * @param {boolean} isOnPaper
   */
  layOut(size, isOnPaper) {
    this.size = size;
    this.isOnPaper = isOnPaper;
    this.element.style.setProperty("--size", String(size));
    this.numbers.replaceChildren();
    const room = this.element.clientWidth / size / parseFloat(getComputedStyle(document.documentElement).fontSize);
    const every = [1, 2, 4, 8].find((lines) => lines * room >= (size > 10 ? 1.15 : 0.75)) ?? 16;
    for (let line = 0; line < size; line += every) {
      const middle = `${(100 * (line + 0.5)) / size}%`;
      add(this.numbers, "span", { className: "number of-row", textContent: String(line) }).style.top = middle;
      add(this.numbers, "span", { className: "number of-column", textContent: String(line) }).style.left = middle;
    }
  }

  /** @param {Block} [block] The block to outline, if there is one. */
  outline(block) {
    this.frame.hidden = !block;
    if (!block) return;
    const [top, left, bottom, right] = block;
    const gaps = [top, this.size - 1 - right, this.size - 1 - bottom, left];
    this.frame.style.inset = gaps.map((gap) => `${(100 * gap) / this.size}%`).join(" ");
  }

  /**
   * @param {string} digits The cells in reading order.
   * @param {string} [target] A cell that differs from this board's is drawn as wrong.
   * @param {Glide} [glide]
   */
  draw(digits, target = digits, { origins, share } = { origins: [], share: 1 }) {
    const { canvas, size, isOnPaper } = this;
    const inset = isOnPaper && size > LARGEST_RULED_ON_PAPER ? 0 : CELL_INSET;
    const cell = isOnPaper ? PIXELS_ON_PAPER : Math.max(4, Math.ceil((canvas.clientWidth * devicePixelRatio) / size));
    canvas.width = canvas.height = cell * size;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const style = getComputedStyle(canvas);
    const names = ["page", "zero", "one", "wrong-zero", "wrong-one"];
    const [page, zero, one, wrongZero, wrongOne] = names.map((name) => style.getPropertyValue(`--${name}`));
    /** @type {(colour: string, x: number, y: number, inset: number) => void} */
    const square = (colour, x, y, inset) => {
      context.fillStyle = colour;
      context.fillRect(x + cell * inset, y + cell * inset, cell * (1 - 2 * inset), cell * (1 - 2 * inset));
    };
    /** @type {(before: number, after: number) => number} */
    const between = (before, after) => cell * (before + (after - before) * share);

    context.fillStyle = page;
    context.fillRect(0, 0, canvas.width, canvas.height);
    // The 1s glide over the 0s.
    const looks = [["0", zero, wrongZero, wrongOne], ["1", one, wrongOne, page]];
    for (const [digit, right, mistaken, dot] of looks) {
      for (let place = digits.indexOf(digit); place >= 0; place = digits.indexOf(digit, place + 1)) {
        const origin = origins[place] ?? place;
        const x = between(origin % size, place % size);
        const y = between(Math.floor(origin / size), Math.floor(place / size));
        const isWrong = digit !== target[share < 0.5 ? origin : place];
        square(isWrong ? mistaken : right, x, y, inset);
        if (isWrong) square(dot, x, y, DOT_INSET);
      }
    }
    // Chromium prints a canvas by replaying its strokes, at a scale that is a little off. Pixels keep their place.
    if (isOnPaper) context.putImageData(context.getImageData(0, 0, canvas.width, canvas.height), 0, 0);
  }
}

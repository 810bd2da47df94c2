// Marks a puzzle's moves on its board, in an SVG whose unit is one cell.

class Marks {
  svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");

  /** @param {HTMLElement} board */
  constructor(board) {
    this.svg.setAttribute("class", "marks");
    this.svg.setAttribute("aria-hidden", "true");
    board.append(this.svg);
  }

  /** @param {Pick<PuzzleReply, "size" | "boxes" | "toggles" | "swaps">} moves */
  show({ size = 1, boxes, toggles = [], swaps = [] }) {
    this.svg.replaceChildren();
    this.svg.setAttribute("viewBox", `0 0 ${size} ${size}`);
    if (boxes) {
      for (let row = 0; row <= size; row += boxes[0]) this.path("box", `M0 ${row}H${size}`);
      for (let column = 0; column <= size; column += boxes[1]) this.path("box", `M${column} 0V${size}`);
    }
    for (const [row, column] of toggles) {
      this.path("toggle", `M${column + 0.25} ${row + 0.5}a.25 .25 0 0 0 .5 0a.25 .25 0 0 0-.5 0`);
    }
    // An arc joins the two lines of a swap, past the board's right side or its foot.
    for (const [line, first, second] of swaps) {
      const [from, to, beyond] = [first + 0.5, second + 0.5, size * 1.04 + 0.13 * (second - first)];
      const points = [[size, from], [beyond, from], [beyond, to], [size, to]];
      const [start, ...curve] = points.map((point) => (line === "row" ? point : point.reverse()).join(" "));
      this.path("swap", `M${start}C${curve.join(" ")}`);
      this.path("end", `M${start}h0M${curve[2]}h0`);
    }
  }

  /**
   * @param {string} kind
   * @param {string} shape
   */
  path(kind, shape) {
    const path = this.svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
    path.setAttribute("class", kind);
    path.setAttribute("d", shape);
  }
}

// A board whose cells a visitor paints with the mouse, a finger or the keyboard.

/**
 * A board's digits in the plain form, a row a line.
 * @param {string} digits
 */
function inRows(digits) {
  return digits.replace(new RegExp(`.{${Math.sqrt(digits.length)}}`, "g"), "$&\n");
}

class Painter {
  digits = "0";
  /** The cell that the keyboard or the pointer is on. */
  cursor = { row: 0, column: 0 };
  /** @type {{ digit: string, before: string } | null} What a stroke paints, and the board from before it. */
  stroke = null;

  /**
   * @param {HTMLElement} element
   * @param {string} name What a screen reader calls the board.
   * @param {() => void} painted Hears the end of each stroke.
   */
  constructor(element, name, painted) {
    this.view = new BoardView(element);
    this.spoken = add(element, "span", { className: "unseen", ariaLive: "polite" });
    this.painted = painted;
    element.classList.add("paintable");
    element.tabIndex = 0;
    element.setAttribute("role", "application");
    element.setAttribute("aria-label", `${name}. The arrow keys move, and Space changes a cell.`);
    element.onkeydown = (event) => this.press(event);
    element.onfocus = () => this.moveTo(this.cursor);
    element.onpointerdown = (event) => {
      const cell = this.cellAt(event);
      if (event.button !== 0 || !cell) return;
      element.setPointerCapture(event.pointerId);
      this.cursor = cell;
      this.stroke = { digit: this.digitAt(cell) === "1" ? "0" : "1", before: this.digits };
      this.paintTo(cell, this.stroke.digit);
    };
    element.onpointermove = (event) => {
      const cell = this.cellAt(event);
      if (this.stroke && cell) this.paintTo(cell, this.stroke.digit);
    };
    element.onpointerup = () => {
      if (!this.stroke) return;
      this.stroke = null;
      painted();
    };
    // The finger turned out to be scrolling.
    element.onpointercancel = () => {
      const before = this.stroke?.before ?? this.digits;
      this.stroke = null;
      this.load(before);
    };
    whenTheLookChanges((isOnPaper) => this.layOut(isOnPaper));
  }

  get ones() {
    return this.digits.replaceAll("0", "").length;
  }

  /** @param {string} digits A reply that comes in the middle of a stroke is out of date, and is passed over. */
  load(digits) {
    if (!this.stroke) this.digits = digits;
    this.layOut(false);
  }

  /** @param {boolean} isOnPaper */
  layOut(isOnPaper) {
    this.view.layOut(Math.sqrt(this.digits.length), isOnPaper);
    this.view.draw(this.digits);
  }

  /** @param {{ row: number, column: number }} cell */
  digitAt({ row, column }) {
    return this.digits[row * this.view.size + column];
  }

  /** @param {PointerEvent} event */
  cellAt({ clientX, clientY }) {
    const { top, left, width } = this.view.element.getBoundingClientRect();
    const [row, column] = [clientY - top, clientX - left].map((pixels) => Math.floor((pixels / width) * this.view.size));
    return Math.min(row, column) >= 0 && Math.max(row, column) < this.view.size ? { row, column } : null;
  }

  /**
   * Paints a line from the cursor, since a quick stroke skips cells.
   * @param {{ row: number, column: number }} end
   * @param {string} digit
   */
  paintTo(end, digit) {
    const [cells, { row, column }] = [Array.from(this.digits), this.cursor];
    const length = Math.max(Math.abs(end.row - row), Math.abs(end.column - column), 1);
    for (let along = 0; along <= length; along++) {
      const down = Math.round(row + ((end.row - row) * along) / length);
      const across = Math.round(column + ((end.column - column) * along) / length);
      cells[down * this.view.size + across] = digit;
    }
    this.digits = cells.join("");
    this.view.draw(this.digits);
    this.moveTo(end);
  }

  /** @param {{ row: number, column: number }} cell It is moved onto the board if it is off it. */
  moveTo(cell) {
    const [row, column] = [cell.row, cell.column].map((line) => Math.min(this.view.size - 1, Math.max(0, line)));
    this.cursor = { row, column };
    this.view.outline([row, column, row, column]);
    this.spoken.textContent = `Row ${row}, column ${column}: ${this.digitAt(this.cursor)}`;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, number[] | undefined>} */
    const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    const [move, { row, column }] = [moves[event.key], this.cursor];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (move) {
      this.moveTo({ row: row + move[0], column: column + move[1] });
    } else if (event.key === " " || event.key === "Enter") {
      this.moveTo(this.cursor);
      this.paintTo(this.cursor, this.digitAt(this.cursor) === "1" ? "0" : "1");
      this.painted();
    } else {
      return;
    }
    event.preventDefault();
  }
}

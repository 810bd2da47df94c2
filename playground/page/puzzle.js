// The tab of a sudoku or a chessboard: a board and perhaps an answer go in, and the fewest moves come out.

const PUZZLES = {
  sudoku: {
    move: "toggle",
    size: 9,
    seed: 1,
    key: "A dot marks each cell to toggle.",
    answer: "A count alone, or a count with its moves:\n2\ntoggle 0 4\ntoggle 7 1",
  },
  chessboard: {
    move: "swap",
    size: 8,
    seed: 1,
    key: "An arc joins the two lines of each swap.",
    answer: "A count or -1 alone, or a count with its moves:\n2\nswap rows 0 1\nswap columns 1 2",
  },
};

class PuzzleTab {
  /** @type {PuzzleReply} */
  reply = {};

  /**
   * @param {Puzzle} puzzle
   * @param {Engine} engine
   * @param {() => void} changed Hears that the tab has left the state that a link gave it.
   */
  constructor(puzzle, engine, changed) {
    const element = byId(puzzle);
    element.append(/** @type {HTMLTemplateElement} */ (byId("puzzle")).content.cloneNode(true));
    for (const named of element.querySelectorAll("[data-part]")) {
      named.id = `${puzzle}-${named.getAttribute("data-part")}`;
    }
    this.puzzle = puzzle;
    this.engine = engine;
    this.element = element;
    this.changed = changed;
    this.input("size").value = String(PUZZLES[puzzle].size);
    this.input("seed").value = String(PUZZLES[puzzle].seed);
    this.input("answer").placeholder = PUZZLES[puzzle].answer;
    part(element, "key").textContent = `Click or tap a cell to change it. ${PUZZLES[puzzle].key}`;
    part(element, "box-label").hidden = puzzle !== "sudoku";

    this.board = new Field(part(element, "board-card"), "board", () => this.solve());
    this.answer = new Field(part(element, "answer-card"), "answer", () => this.solve());
    this.mainField = this.board;
    this.painter = new Painter(part(element, "before"), "The board", () => this.board.take(inRows(this.painter.digits)));
    this.after = new BoardView(part(element, "after"));
    this.marks = [this.painter.view, this.after].map((view) => new Marks(view.element));
    this.input("box").onchange = () => this.solve();
    part(element, "draw").onsubmit = (event) => {
      event.preventDefault();
      this.draw().then(() => part(element, "result").scrollIntoView({ block: "nearest" }));
    };
    whenTheLookChanges((isOnPaper) => this.layOut(isOnPaper));
  }

  /**
   * @param {string} name
   * @returns {HTMLInputElement}
   */
  input(name) {
    return part(this.element, name);
  }

  /** @param {URLSearchParams} link */
  restore(link) {
    this.input("box").value = link.get("box") ?? "";
    this.answer.text = link.get("answer") ?? "";
    this.board.text = link.get("board") ?? "";
    return link.has("board") ? this.solve() : this.draw();
  }

  state() {
    const [box, answer] = [this.input("box").value, this.answer.text];
    return { puzzle: this.puzzle, board: this.board.text, ...(box && { box }), ...(answer && { answer }) };
  }

  async draw() {
    const request = { puzzle: this.puzzle, size: Number(this.input("size").value), seed: this.input("seed").value };
    const drawn = await this.engine.ask("drawBoard", request);
    if (drawn?.refusal) announce(sentence(drawn.refusal.message));
    if (!drawn?.text) return;
    this.board.text = drawn.text;
    await this.solve();
  }

  async solve() {
    this.changed();
    const box = this.input("box").value.trim();
    const boxes = box.match(/^(\d{1,4})\s*[x×]\s*(\d{1,4})$/i)?.slice(1).map(Number) ?? null;
    if (box && !boxes) {
      this.engine.cancel();
      return this.show({ refusal: { message: "give a box's rows and columns, such as 2x3", line: null, column: null } });
    }
    this.element.ariaBusy = "true";
    const request = { puzzle: this.puzzle, board: this.board.text, boxes, answer: this.answer.text };
    const reply = await this.engine.ask("solve", request);
    if (reply) this.show(reply);
  }

  /** @param {PuzzleReply} reply */
  show(reply) {
    const { refusal, size, count, reason, fault, praise } = reply;
    const { element } = this;
    this.reply = reply;
    element.ariaBusy = "false";
    if (refusal) this.board.fail(refusal);
    else this.board.tell("");
    if (fault) this.answer.fail({ ...fault, message: `wrong: ${fault.message}` });
    else this.answer.tell(praise ? sentence(praise) : "");

    const fewest = count === undefined ? "No swaps can do it" : `The fewest is ${counted(count, PUZZLES[this.puzzle].move)}`;
    const limit = reply.board ? "" : " It is too large to draw.";
    const proof = reason ? `The answer is -1: ${reason}.` : `That is exact, for this ${size}×${size} board.`;
    part(element, "headline").textContent = refusal ? "There is no answer yet" : fewest;
    part(element, "headline").className = refusal ? "failed" : "";
    say(part(element, "detail"), refusal ? sentence(refusal.message) : proof + limit);
    // The mended board is drawn, so the text stops at the blank line before it.
    part(element, "ours").textContent = reply.answer?.split("\n\n")[0] ?? "";

    // While a board is being typed, the last one stays in place, so that the page does not jump.
    part(element, "picture").inert = Boolean(refusal);
    if (refusal) return;
    part(element, "picture").hidden = !reply.board;
    part(element, "after-figure").hidden = !reply.after;
    if (!reply.board) return;
    this.painter.load(reply.board);
    this.marks[0].show(reply);
    this.marks[1].show({ size, boxes: reply.boxes });
    this.layOut();
  }

  layOut(isOnPaper = false) {
    this.painter.layOut(isOnPaper);
    if (!this.reply.after) return;
    this.after.layOut(Math.sqrt(this.reply.after.length), isOnPaper);
    this.after.draw(this.reply.after);
  }
}

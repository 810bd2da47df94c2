// The replay of `viewer.html`: which step is shown, and the controls and keys that change that.

// At speed 1, how long a step glides, and how long it is until the next.
const GLIDE_MS = 550;
const STEP_MS = 1100;
// Until the reader chooses, one board fills the room if two would have cells of fewer pixels than this.
const SMALLEST_CELL = 8;

class Viewer {
  board = new BoardView(byId("board"));
  target = new BoardView(byId("target"));
  list = new StepList((count) => this.goTo(count));
  timeline = new Timeline((count) => this.goTo(count), () => this.pause());
  speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  playback = new Playback({ size: 1, start: "0", target: "0", steps: [], opens: true, badLine: null, ending: "" });
  /** The count of steps that the board shows. */
  made = 0;
  /** The timer of the next step while it plays, and otherwise 0. */
  timer = 0;
  animation = 0;
  /** The view that the reader chose, and the last such that showed the board. Each is empty until then. */
  chosenView = "";
  viewWithBoard = "";
  /** @type {Element | null} The button that has the focus because a pointer pressed it. */
  clicked = null;

  constructor() {
    byId("play").onclick = () => (this.timer ? this.pause() : this.play());
    byId("back").onclick = () => this.goTo(this.made - 1, true);
    byId("next").onclick = () => this.goTo(this.made + 1);
    for (const button of byId("views").querySelectorAll("button")) button.onclick = () => this.choose(button.value);
    byId("viewer").addEventListener("pointerdown", (event) => {
      this.clicked = /** @type {Element} */ (event.target).closest("button");
    });
    document.addEventListener("focusin", (event) => {
      if (event.target !== this.clicked) this.clicked = null;
    });
    document.addEventListener("keydown", (event) => this.press(event));
    // Some browsers press a button when Space comes up, whatever became of its going down.
    document.addEventListener("keyup", (event) => this.isPlayKey(event) && event.preventDefault());
    whenTheLookChanges((isOnPaper) => this.layOut(isOnPaper));
    this.list.load(this.playback.data);
  }

  /** @param {PlaybackData} data */
  load(data) {
    this.pause();
    this.playback = new Playback(data);
    this.list.load(data);
    this.timeline.load(this.playback.wrong);
    const { length, wrong } = this.playback;
    /** @type {HTMLButtonElement} */ (byId("play")).disabled = length === 0;
    byId("status").dataset.longest = `Undid step ${length} of ${length}. ${Math.max(...wrong)}0 cells are wrong.`;
    this.made = 0;
    this.layOut();
    this.show(0);
  }

  /** Paper always gets both boards. */
  layOut(isOnPaper = matchMedia("print").matches) {
    const { size } = this.playback.data;
    const haveRoom = byId("boards").clientWidth / 2 - 24 >= SMALLEST_CELL * size;
    const view = isOnPaper ? "both" : this.chosenView || (haveRoom ? "both" : "board");
    byId("boards").className = view === "both" ? "boards both" : `boards ${view}-only`;
    for (const button of byId("views").querySelectorAll("button")) {
      button.setAttribute("aria-pressed", String(button.value === view));
    }
    for (const board of [this.board, this.target]) board.layOut(size, isOnPaper);
    this.redraw();
    this.list.reveal();
  }

  /** @param {string} view */
  choose(view) {
    this.chosenView = view;
    if (view !== "target") this.viewWithBoard = view;
    this.layOut();
  }

  redraw() {
    cancelAnimationFrame(this.animation);
    this.board.draw(this.playback.boards[this.made], this.playback.data.target);
    this.target.draw(this.playback.data.target);
  }

  /**
   * Plays one step, forwards or backwards.
   * @param {number} number The step's number, from 1.
   * @param {boolean} isUndone
   */
  glide(number, isUndone) {
    const { playback } = this;
    const [origins, began] = [playback.origins(number), performance.now()];
    const frame = () => {
      const time = Math.min(1, ((performance.now() - began) * Number(this.speed.value)) / GLIDE_MS);
      const eased = time * time * (3 - 2 * time);
      this.board.draw(playback.boards[number], playback.data.target, { origins, share: isUndone ? 1 - eased : eased });
      if (time < 1) this.animation = requestAnimationFrame(frame);
    };
    cancelAnimationFrame(this.animation);
    frame();
  }

  /**
   * Shows the board after a count of steps. If the next step was just undone, that is the one that is described.
   * @param {number} count
   */
  show(count, isUndone = false) {
    if (this.chosenView === "target") this.choose(this.viewWithBoard);
    const isOneStep = isUndone || count === this.made + 1;
    const [{ playback }, moved] = [this, count + Number(isUndone)];
    const step = moved > 0 ? playback.data.steps[moved - 1] : undefined;
    this.made = count;
    if (isOneStep && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.glide(moved, isUndone);
    else this.redraw();
    this.board.outline(step?.block);

    // The list shows the step's words, so only a screen reader needs them here.
    const [status, state] = [byId("status").children[0], playback.stateInWords(count)];
    status.textContent = step ? `${isUndone ? "Undid step" : "Step"} ${moved} of ${playback.length}` : "The start";
    if (step) add(status, "span", { className: "unseen", textContent: `: ${step.words}` });
    status.append(`. ${state}.`);
    byId("board").setAttribute("aria-label", `The board after ${counted(count, "step")}. ${state}.`);
    // A button that was really disabled would drop the focus.
    byId("back").setAttribute("aria-disabled", String(count === 0));
    byId("next").setAttribute("aria-disabled", String(count === playback.length));
    this.timeline.mark(count);
    this.list.mark(count);
    if (count === playback.length) this.pause();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = 0;
    byId("play").textContent = "Play";
  }

  play() {
    this.timer = setTimeout(() => this.play(), STEP_MS / Number(this.speed.value));
    byId("play").textContent = "Pause";
    this.show(this.made === this.playback.length ? 0 : this.made + 1);
  }

  /** @param {number} count */
  goTo(count, isUndone = false) {
    this.pause();
    if (count >= 0 && count <= this.playback.length) this.show(count, isUndone);
  }

  /**
   * The keys are the viewer's while it is shown, unless the focus is in another part of the page.
   * @param {KeyboardEvent} event
   */
  hears({ target, altKey, ctrlKey, metaKey }) {
    const isOurs = target === document.body || byId("viewer").contains(/** @type {Node} */ (target));
    return isOurs && byId("stage").offsetWidth > 0 && !byId("viewer").inert && !altKey && !ctrlKey && !metaKey;
  }

  /**
   * Space plays, unless it would open the speeds, or press a button that the keyboard has gone to.
   * @param {KeyboardEvent} event
   */
  isPlayKey(event) {
    const target = /** @type {Element} */ (event.target);
    const isFree = [this.clicked, this.list.entries[this.made]].includes(target) || !target.matches("button, select");
    return event.key === " " && this.hears(event) && isFree;
  }

  /**
   * The speed keeps the up and down arrows.
   * @param {KeyboardEvent} event
   */
  press(event) {
    /** @type {Record<string, number | undefined>} */
    const counts = { ArrowLeft: this.made - 1, ArrowRight: this.made + 1, Home: 0, End: this.playback.length };
    const count = counts[event.key];
    if (this.isPlayKey(event)) byId("play").click();
    else if (count !== undefined && this.hears(event)) this.goTo(count, event.key === "ArrowLeft");
    else return;
    event.preventDefault();
  }
}

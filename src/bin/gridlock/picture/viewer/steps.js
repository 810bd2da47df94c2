// The list of a plan's steps, which keeps the current one in view.

class StepList {
  element = byId("steps");
  /** @type {HTMLButtonElement[]} A button for the start, and one for each step. */
  entries = [];
  current = 0;

  /** @param {(count: number) => void} choose Hears the count of steps that a reader has chosen. */
  constructor(choose) {
    this.choose = choose;
  }

  /** @param {PlaybackData} data */
  load({ steps, badLine, ending }) {
    this.element.replaceChildren();
    this.element.style.setProperty("--digits", String(String(steps.length).length));
    this.current = 0;
    this.entries = [{ words: "The start", line: "", comment: "" }, ...steps].map(({ words, line, comment }, count) => {
      const item = add(this.element, "li");
      const button = add(item, "button", { textContent: words, tabIndex: -1, onclick: () => this.choose(count) });
      if (line) add(button, "small", { textContent: comment ? `${line}  # ${comment}` : line });
      return button;
    });
    if (badLine === null) return;
    const item = add(this.element, "li", { className: "bad" });
    say(item, ending);
    add(item, "small", { textContent: badLine });
  }

  /**
   * Only the current entry is a stop for the Tab key, since the arrow keys reach the others.
   * @param {number} count
   */
  mark(count) {
    Object.assign(this.entries[this.current], { tabIndex: -1 }).removeAttribute("aria-current");
    Object.assign(this.entries[count], { tabIndex: 0 }).setAttribute("aria-current", "step");
    this.current = count;
    if (this.element.contains(document.activeElement)) this.entries[count].focus({ preventScroll: true });
    this.reveal();
  }

  // Scrolls until the current step is in the list's part of the screen, and no further than it must.
  // At the last step, any bad line comes into view too.
  reveal() {
    const { element, entries, current } = this;
    const frame = element.getBoundingClientRect();
    const belowScreen = Math.min(frame.height, Math.max(0, frame.bottom + scrollY - innerHeight));
    element.style.setProperty("--below-screen", `${belowScreen}px`);
    const entry = entries[current].getBoundingClientRect();
    const last = (current === entries.length - 1 && element.lastElementChild?.getBoundingClientRect()) || entry;
    const isOnScreen = frame.top < innerHeight && frame.bottom > 0;
    const top = isOnScreen ? Math.max(frame.top, 0) : frame.top;
    const bottom = isOnScreen ? Math.min(frame.bottom, innerHeight) : frame.bottom;
    element.scrollTop += Math.min(Math.floor(entry.top - top), Math.max(0, Math.ceil(last.bottom - bottom)));
  }
}

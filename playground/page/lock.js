// The lock's tab: a case and a plan go in, and a verdict and a replay come out.

// A search that takes longer than this shows that it is under way.
const PATIENCE_MS = 300;

const ORDER_NOTES = {
  plain: "",
  byPosition: "The first board was taken as the start, by position. `Start:` and `Target:` would settle it.",
  swapped: "The second board was taken as the start, by the labels.",
};

/** @param {number} milliseconds */
function timeInWords(milliseconds) {
  return milliseconds < 1000 ? `${Number(milliseconds.toPrecision(milliseconds < 1 ? 2 : 3))} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** @param {string} id */
function entered(id) {
  return /** @type {HTMLInputElement} */ (byId(id)).value;
}

class LockTab {
  element = byId("lock");
  viewer = new Viewer();
  case = new Field(byId("case-card"), "case", () => this.caseChanged());
  plan = new Field(byId("plan-card"), "plan", () => this.check());
  /** A file that is dropped on no field is taken for this one. */
  mainField = this.case;
  beam = /** @type {HTMLSelectElement} */ (byId("beam"));
  painters = ["start", "target"].map((name) => new Painter(byId(`paint-${name}`), `The ${name}`, () => this.painted()));
  /** A plan that the visitor brought is kept and checked again when the case changes. Ours is made anew. */
  isPlanTheirs = false;
  wantsToPaint = false;
  hasReplay = false;
  /** @type {LockReply} */
  reply = {};
  /** The case and the beam that the reply is about. */
  shown = { case: "", beam: "" };
  /** @type {Map<number, [steps: number, milliseconds: number]>} The searches on this case, by their widths. */
  searches = new Map();
  patience = 0;

  /**
   * @param {Engine} engine
   * @param {Record<string, string>} examples
   * @param {() => void} changed Hears that the tab has left the state that a link gave it.
   */
  constructor(engine, examples, changed) {
    this.engine = engine;
    this.examples = examples;
    this.changed = changed;
    this.beam.onchange = byId("plan-it").onclick = () => this.search();
    byId("cancel").onclick = () => this.cancel();
    byId("mode-replay").onclick = () => this.chooseMode(false);
    byId("mode-paint").onclick = () => this.chooseMode(true);
    for (const button of byId("examples").querySelectorAll("button")) {
      button.onclick = () => this.startAfresh(examples[button.value]);
    }
    byId("draw-case").onsubmit = (event) => {
      event.preventDefault();
      this.draw();
    };
  }

  /** @param {URLSearchParams} link */
  restore(link) {
    this.case.text = link.get("case") ?? this.examples["stand-in"];
    this.plan.text = link.get("plan") ?? "";
    this.isPlanTheirs = link.has("plan");
    this.wantsToPaint = false;
    return this.caseChanged();
  }

  state() {
    const hasPlan = this.isPlanTheirs || (this.reply.planned && this.shown.case === this.case.text);
    return { case: this.case.text, ...(hasPlan && { plan: this.plan.text }) };
  }

  /** @param {string} text */
  startAfresh(text) {
    this.isPlanTheirs = false;
    this.case.take(text);
    byId("result").scrollIntoView({ block: "nearest" });
  }

  async draw() {
    const request = { size: Number(entered("size")), family: entered("family"), seed: entered("seed") };
    const drawn = await this.engine.ask("drawCase", request);
    if (!drawn) return;
    this.setBusy(false);
    if (drawn.refusal) announce(sentence(drawn.refusal.message));
    else this.startAfresh(drawn.text ?? "");
  }

  painted() {
    this.wantsToPaint = true;
    this.showCounts();
    this.case.take(this.painters.map(({ digits }) => inRows(digits)).join("\n"));
  }

  caseChanged() {
    this.searches.clear();
    this.beam.value = "";
    return this.isPlanTheirs ? this.check() : this.search();
  }

  search() {
    const width = this.beam.value ? Number(this.beam.value) : null;
    return this.run(this.engine.ask("plan", { case: this.case.text, width, timed: true }), "Planning…");
  }

  check() {
    this.isPlanTheirs = true;
    return this.run(this.engine.ask("check", { case: this.case.text, plan: this.plan.text }), "Checking…");
  }

  /**
   * @param {Promise<LockReply | null>} asked
   * @param {string} doing
   */
  async run(asked, doing) {
    const about = { case: this.case.text, beam: this.beam.value };
    this.changed();
    this.setBusy(true, doing);
    const reply = await asked;
    if (!reply) return;
    this.setBusy(false);
    // A plan that is being typed is newer than this reply.
    if (this.plan.typing) return;
    this.shown = about;
    this.show(reply);
  }

  /** @param {boolean} isBusy */
  setBusy(isBusy, doing = "") {
    clearTimeout(this.patience);
    this.element.ariaBusy = String(isBusy);
    if (!isBusy) {
      if (document.activeElement === byId("cancel")) this.beam.focus();
      byId("busy").hidden = true;
      return;
    }
    byId("doing").textContent = doing;
    this.patience = setTimeout(() => byId("busy").removeAttribute("hidden"), PATIENCE_MS);
  }

  /** The last plan stays if it is still one for this case. */
  cancel() {
    this.engine.cancel();
    this.setBusy(false);
    announce("The search is cancelled.");
    const isStillTrue = this.shown.case === this.case.text && (this.reply.planned?.plan ?? null) === this.plan.text;
    if (isStillTrue) this.beam.value = this.shown.beam;
    else this.show({});
  }

  /** @param {LockReply} reply */
  show(reply) {
    const { refusal, planned, steps, fault, playback, boards, order = "plain" } = reply;
    this.reply = reply;
    if (planned) {
      this.isPlanTheirs = false;
      this.searches.set(planned.width, [steps ?? 0, planned.milliseconds]);
    }
    if (!this.isPlanTheirs) this.plan.text = planned?.plan ?? "";
    if (refusal) this.case.fail(refusal);
    else this.case.tell(ORDER_NOTES[order]);
    if (fault) this.plan.fail(fault);
    else this.plan.tell(typeof steps === "number" ? `Checked: it opens the lock in ${counted(steps, "step")}.` : "");

    // While a case is being typed, the last replay stays in place, so that the page does not jump.
    if (!refusal) this.hasReplay = Boolean(playback);
    this.showHeadline();
    this.showSearches();
    this.showBoards();
    if (playback) this.viewer.load(playback);
  }

  showHeadline() {
    const { refusal, planned, steps, fault, playback, size, largestReplay } = this.reply;
    const lock = `this ${size}×${size} ${this.case.text === this.examples["stand-in"] ? "random stand-in" : "lock"}`;
    let [headline, detail] = ["There is no plan yet", "The search was cancelled."];
    if (refusal) {
      [headline, detail] = ["There is no plan yet", sentence(refusal.message)];
    } else if (fault) {
      [headline, detail] = ["The plan does not open the lock", sentence(fault.message)];
    } else if (planned) {
      headline = `${counted(steps ?? 0, "step")}, planned in ${timeInWords(planned.milliseconds)}`;
      detail = `They open ${lock}. The time is the planning alone, in this browser, so it is not the judge's score.`;
    } else if (typeof steps === "number") {
      [headline, detail] = [`The lock is open after ${counted(steps, "step")}`, `The referee has checked your plan on ${lock}.`];
    }
    byId("headline").textContent = headline;
    byId("headline").className = refusal || fault ? "failed" : "";
    say(byId("detail"), detail);
    byId("too-large").hidden = !largestReplay || Boolean(playback);
    const most = `${largestReplay?.size}×${largestReplay?.size} cells and ${counted(largestReplay?.steps ?? 0, "step")}`;
    byId("too-large").textContent = `This is too large to replay. A replay shows up to ${most}.`;
  }

  showSearches() {
    const rows = /** @type {HTMLTableElement} */ (byId("searches")).tBodies[0];
    rows.replaceChildren();
    for (const [width, [steps, milliseconds]] of [...this.searches].sort(([one], [other]) => one - other)) {
      const row = add(rows, "tr", { className: width === this.reply.planned?.width ? "shown" : "" });
      const cells = [Math.max(width, 1).toLocaleString("en"), steps.toLocaleString("en"), timeInWords(milliseconds)];
      for (const textContent of cells) add(row, "td", { textContent });
    }
    byId("searches").hidden = this.searches.size < 2;
  }

  /** @param {boolean} wantsToPaint */
  chooseMode(wantsToPaint) {
    this.wantsToPaint = wantsToPaint;
    this.showBoards();
  }

  showBoards() {
    const { boards, playback, refusal } = this.reply;
    // Boards that have no replay because their counts differ are shown where they can be mended.
    const isPainting = Boolean(boards) && (this.wantsToPaint || Boolean(refusal));
    byId("mode-replay").toggleAttribute("disabled", Boolean(boards && refusal));
    byId("mode-paint").ariaPressed = String(isPainting);
    byId("mode-replay").ariaPressed = String(!isPainting);
    byId("mode-paint").toggleAttribute("disabled", !boards);
    byId("easel").hidden = byId("counts").hidden = !isPainting;
    byId("detail").hidden = isPainting;
    byId("viewer").hidden = isPainting || !this.hasReplay;
    byId("viewer").inert = !playback;
    this.viewer.pause();
    this.viewer.layOut();
    for (const [place, digits] of (boards ?? []).entries()) this.painters[place].load(digits);
    this.showCounts();
  }

  showCounts() {
    const [start, target] = this.painters.map(({ ones }) => ones);
    const differ = `The start has ${counted(start, "one")} and the target has ${target}. Paint until they are equal.`;
    byId("counts").textContent = start === target ? `Each board has ${counted(start, "one")}.` : differ;
    byId("counts").classList.toggle("failed", start !== target);
  }

  /** Draws what could not be measured while the tab was hidden. */
  layOut() {
    this.showBoards();
  }
}

// Starts the playground, and switches between its tabs.

class Playground {
  /** @type {"lock" | Puzzle} */
  current = "lock";
  /** @type {Set<string>} The tabs that have been given a first state. */
  begun = new Set();
  /** While a link is being opened, the changes that it makes leave the address as it is. */
  isOpeningLink = false;

  /** @param {ArrayBuffer} code */
  constructor(code) {
    const changed = () => {
      if (this.isOpeningLink) return;
      forgetLink();
      byId("notice").hidden = true;
    };
    this.tabs = {
      lock: new LockTab(new Engine(code), JSON.parse(byId("example-cases").textContent ?? ""), changed),
      sudoku: new PuzzleTab("sudoku", new Engine(code), changed),
      chessboard: new PuzzleTab("chessboard", new Engine(code), changed),
    };
    for (const button of byId("tabs").querySelectorAll("button")) {
      button.onclick = () => {
        changed();
        this.show(/** @type {"lock" | Puzzle} */ (button.value));
      };
    }
    byId("copy-link").onclick = () => copyLink(this.tabs[this.current].state());
    addEventListener("hashchange", () => this.openLink());
    document.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    document.addEventListener("drop", (event) => this.tabs[this.current].mainField.drop(event));
    this.openLink();
  }

  openLink() {
    const { tab, state, fault } = readLink();
    notify(fault ?? "");
    this.isOpeningLink = true;
    this.show(tab, state);
    this.isOpeningLink = false;
  }

  /**
   * @param {"lock" | Puzzle} name
   * @param {URLSearchParams} [state] Without one, the tab is as it was left.
   */
  show(name, state) {
    this.current = name;
    this.tabs.lock.viewer.pause();
    for (const button of byId("tabs").querySelectorAll("button")) {
      button.ariaPressed = String(button.value === name);
      byId(button.value).hidden = byId(`about-${button.value}`).hidden = button.value !== name;
    }
    this.tabs[name].layOut();
    if (state || !this.begun.has(name)) this.tabs[name].restore(state ?? new URLSearchParams());
    this.begun.add(name);
  }
}

/** @param {string} message A notice above the tabs, or none if it is empty. */
function notify(message) {
  Object.assign(byId("notice"), { textContent: message, hidden: !message });
}

async function startPlayground() {
  const code = "WebAssembly" in window && "DecompressionStream" in window ? await unpackModule() : null;
  if (code && WebAssembly.validate(code)) return new Playground(code);
  byId("lock").hidden = byId("actions").hidden = true;
  notify("This browser cannot run the planner, which needs WebAssembly with SIMD128. Chrome 97, Firefox 119, Safari 16.4 and later ones can.");
  return null;
}

const playground = startPlayground();

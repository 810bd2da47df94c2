// A box of text that a visitor types in, pastes into or drops a file on, with a line for its verdict.

// A browser takes seconds to lay out a longer text than this, so such a text is held and not shown.
const LONGEST_SHOWN = 200_000;
// The limit of every input, as in `gridlock`.
const LARGEST_FILE = 64 << 20;
// The pause in typing after which a text is read.
const TYPING_MS = 250;

/**
 * A message as a sentence.
 * @param {string} message
 */
function sentence(message) {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

/**
 * The element of a part of the page that has this `data-part`.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {ParentNode} holder
 * @param {string} name
 * @returns {Kind}
 */
function part(holder, name) {
  return /** @type {Kind} */ (holder.querySelector(`[data-part="${name}"]`));
}

/**
 * Says what has just been done, at the foot of the screen.
 * @param {string} message
 */
function announce(message) {
  const toast = byId("toast");
  toast.replaceChildren();
  add(toast, "span", { textContent: message });
}

class Field {
  /** A text that is too long to show, and is otherwise empty. */
  held = "";
  typing = 0;

  /**
   * @param {HTMLElement} holder An element with a text box, to which the buttons and the verdict are added.
   * @param {string} noun What the text is, such as "case".
   * @param {() => void} changed Hears each change that the visitor makes.
   */
  constructor(holder, noun, changed) {
    holder.append(/** @type {HTMLTemplateElement} */ (byId("field")).content.cloneNode(true));
    this.box = /** @type {HTMLTextAreaElement} */ (holder.querySelector("textarea"));
    this.verdict = part(holder, "verdict");
    this.verdict.id = `${this.box.id}-verdict`;
    this.box.setAttribute("aria-describedby", this.verdict.id);
    this.placeholder = this.box.placeholder;
    this.noun = noun;
    this.changed = changed;

    this.box.oninput = () => {
      this.hold("");
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.flush(), TYPING_MS);
    };
    this.box.onchange = () => this.flush();
    this.box.onpaste = (event) => {
      const pasted = event.clipboardData?.getData("text") ?? "";
      if (pasted.length <= LONGEST_SHOWN) return;
      event.preventDefault();
      const { value, selectionStart, selectionEnd } = this.box;
      this.take(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
    };
    holder.addEventListener("drop", (event) => this.drop(event));
    this.wireButtons(holder);
  }

  /** @param {HTMLElement} holder */
  wireButtons(holder) {
    /** @type {HTMLInputElement} */
    const chooser = part(holder, "file");
    chooser.onchange = () => {
      if (chooser.files?.length) this.open(chooser.files[0]);
      chooser.value = "";
    };
    const actions = { open: () => chooser.click(), copy: () => this.copy(), download: () => this.download() };
    for (const [name, action] of Object.entries(actions)) {
      const button = part(holder, name);
      button.onclick = action;
      button.setAttribute("aria-label", `${button.textContent} the ${this.noun}`);
    }
  }

  get text() {
    return this.held || this.box.value;
  }

  set text(text) {
    clearTimeout(this.typing);
    this.typing = 0;
    const isLong = text.length > LONGEST_SHOWN;
    this.hold(isLong ? text : "");
    this.box.value = isLong ? "" : text;
  }

  /** @param {string} text */
  hold(text) {
    this.held = text;
    const note = `The ${this.noun} has ${counted(text.length, "character")}, too many to show. You can copy or download it.`;
    this.box.placeholder = text ? note : this.placeholder;
  }

  /** Reports any typing that has not been reported yet. */
  flush() {
    if (!this.typing) return;
    clearTimeout(this.typing);
    this.typing = 0;
    this.changed();
  }

  /** @param {string} text A text that the visitor has brought. */
  take(text) {
    this.text = text;
    this.changed();
  }

  /** @param {DragEvent} event */
  drop(event) {
    if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    this.open(event.dataTransfer.files[0]);
  }

  /** @param {File} file */
  open(file) {
    /** @param {string} cause */
    const refuse = (cause) => this.fail({ message: `${file.name}: ${cause}`, line: null, column: null });
    if (file.size > LARGEST_FILE) return refuse(`the input is over the limit of ${LARGEST_FILE >> 20} MiB; give a smaller one`);
    // This reader takes UTF-16 after a byte-order mark, as `gridlock` does.
    const reader = new FileReader();
    reader.onload = () => this.take(String(reader.result));
    reader.onerror = () => refuse("it cannot be read");
    reader.readAsText(file);
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(this.text);
      announce(`The ${this.noun} is copied.`);
    } catch {
      this.box.select();
      announce(`This browser would not copy the ${this.noun}. Copy it from its box, or download it.`);
    }
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.text], { type: "text/plain" }));
    const link = add(document.body, "a", { href, download: `${this.noun}.txt` });
    link.click();
    link.remove();
  }

  /** @param {string} message A remark on a text that has no fault. It may be empty. */
  tell(message) {
    say(this.verdict, message);
    this.verdict.className = "verdict";
    this.box.removeAttribute("aria-invalid");
  }

  /** @param {Fault} fault */
  fail({ message, line, column }) {
    say(this.verdict, message);
    this.verdict.className = "verdict failed";
    this.box.setAttribute("aria-invalid", "true");
    if (line === null || this.held) return;
    const onclick = () => this.select(line, column);
    add(this.verdict, "button", { className: "inline", textContent: "Show me", onclick });
  }

  /**
   * Selects a character, or without a column a whole line. Both count from 1.
   * @param {number} line
   * @param {number | null} column
   */
  select(line, column) {
    const lines = this.box.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const characters = Array.from(lines[line - 1] ?? "");
    /** @param {number} count */
    const after = (count) => start + characters.slice(0, count).join("").length;
    this.box.focus();
    this.box.setSelectionRange(after((column ?? 1) - 1), after(column ?? characters.length));
    this.box.scrollTop = ((line - 0.5) / lines.length) * this.box.scrollHeight - this.box.clientHeight / 2;
  }
}

"use strict";
const byId = (id) => document.getElementById(id);
const { title, size, start, target, steps, opens, ending } = JSON.parse(byId("data").textContent);
const [board, slider, list] = ["board", "slider", "steps"].map(byId);
const PAUSE_MS = 1100;

// The cell of an h × w block that lands at row r and column c.
const SOURCE = {
  "rotate-right": (r, c, h) => [h - 1 - c, r],
  "rotate-left": (r, c, h, w) => [c, w - 1 - r],
  "rotate-180": (r, c, h, w) => [h - 1 - r, w - 1 - c],
  "flip-horizontal": (r, c, h, w) => [r, w - 1 - c],
  "flip-vertical": (r, c, h) => [h - 1 - r, c],
  "flip-diagonal": (r, c) => [c, r],
  "flip-antidiagonal": (r, c, h, w) => [w - 1 - c, h - 1 - r],
  "cycle-right": (r, c, h, w, by) => [r, (c + w - by) % w],
  "cycle-left": (r, c, h, w, by) => [r, (c + by) % w],
  "cycle-down": (r, c, h, w, by) => [(r + h - by) % h, c],
  "cycle-up": (r, c, h, w, by) => [(r + by) % h, c],
};

// For each count of steps, the start's cell that is at each place. Cells keep their elements, so they glide.
const frames = [Uint16Array.from(start, (_, place) => place)];
for (const { op, block: [top, left, bottom, right], amount } of steps) {
  const [before, h, w] = [frames.at(-1), bottom - top + 1, right - left + 1];
  const after = before.slice();
  for (let r = 0; r < h; r++) {
    for (let c = 0; c < w; c++) {
      const [y, x] = SOURCE[op](r, c, h, w, amount);
      after[(top + r) * size + left + c] = before[(top + y) * size + left + x];
    }
  }
  frames.push(after);
}

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function put(cell, place) {
  cell.style.transform = `translate(${(place % size) * 100}%, ${Math.floor(place / size) * 100}%)`;
}

function addCells(parent, digits) {
  parent.style.setProperty("--size", size);
  return Array.from(digits, (digit, place) => {
    const cell = add(parent, "div", { className: digit === "1" ? "cell one" : "cell" });
    put(cell, place);
    return cell;
  });
}

const cells = addCells(board, start);
addCells(byId("target"), target);
const entries = [{ words: "The start" }, ...steps].map(({ words, line, comment }, count) => {
  const button = add(add(list, "li"), "button", { textContent: words, onclick: () => goTo(count) });
  if (line) add(button, "small", { textContent: comment ? `${line}  # ${comment}` : line });
  return button;
});
let made = 0;
let timer = null;

function outline(step) {
  const element = byId("outline");
  element.hidden = !step;
  if (!step) return;
  const [top, left, bottom, right] = step.block;
  element.style.inset = [top, size - 1 - right, size - 1 - bottom, left].map((gap) => `${(100 * gap) / size}%`).join(" ");
}

function show(count) {
  count = Math.max(0, Math.min(steps.length, count));
  board.classList.toggle("jumping", Math.abs(count - made) !== 1);
  entries[made].removeAttribute("aria-current");
  made = slider.value = count;
  let wrong = 0;
  frames[made].forEach((origin, place) => {
    put(cells[origin], place);
    wrong += cells[origin].classList.toggle("wrong", start[origin] !== target[place]);
  });
  const step = steps[made - 1];
  outline(step);
  const said = step ? `Step ${made} of ${steps.length}: ${step.words}` : "The start";
  byId("status").textContent = `${said}. ${made === steps.length ? ending : `${wrong} cells are wrong`}.`;
  board.setAttribute("aria-label", `The board after ${made} steps, with ${wrong} wrong cells`);
  entries[made].setAttribute("aria-current", "step");
  list.scrollTop = entries[made].offsetTop - list.clientHeight / 2;
  if (made === steps.length) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  timer = setInterval(() => show(made + 1), PAUSE_MS);
  byId("play").textContent = "Pause";
  show(made === steps.length ? 0 : made + 1);
}

function goTo(count) {
  pause();
  show(count);
}

byId("play").onclick = () => (timer ? pause() : play());
byId("back").onclick = () => goTo(made - 1);
byId("next").onclick = () => goTo(made + 1);
slider.max = steps.length;
slider.oninput = () => goTo(Number(slider.value));
document.onkeydown = (event) => {
  const count = { ArrowLeft: made - 1, ArrowRight: made + 1, Home: 0, End: steps.length }[event.key];
  if (count === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(count);
};
document.title = `${title}: gridlock replay`;
byId("title").textContent = title;
Object.assign(byId("ending"), { textContent: `${ending}.`, className: opens ? "" : "failed" });
show(0);

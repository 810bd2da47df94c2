"use strict";
const byId = (id) => document.getElementById(id);
const { title, size, start, target, steps, opens, badLine, ending } = JSON.parse(byId("data").textContent);
const [slider, speed, list] = ["slider", "speed", "steps"].map(byId);
// At speed 1, how long a step glides, and how long it is until the next.
const [GLIDE_MS, STEP_MS] = [550, 1100];
// The margin round a cell, and that round a wrong cell's dot, as shares of the cell.
const [CELL_INSET, DOT_INSET] = [0.04, 0.39];
// On paper, the lines of a larger board would be under a pixel wide, and a printer would drop some.
const LARGEST_RULED_ON_PAPER = 24;
// With so many pixels across a printed cell, its margin is exactly one.
const PIXELS_ON_PAPER = 25;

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

// For each place, where its cell was before a step.
function origins({ op, block: [top, left, bottom, right], amount }) {
  const [from, h, w] = [Array.from(start, (_, place) => place), bottom - top + 1, right - left + 1];
  for (let r = 0; r < h; r++) {
    for (let c = 0; c < w; c++) {
      const [y, x] = SOURCE[op](r, c, h, w, amount);
      from[(top + r) * size + left + c] = (top + y) * size + left + x;
    }
  }
  return from;
}

// The digits of the board after each count of steps, and its wrong cells.
const frames = [start];
for (const step of steps) frames.push(origins(step).map((place) => frames.at(-1)[place]).join(""));
const wrong = frames.map((frame) => Array.from(frame).filter((digit, place) => digit !== target[place]).length);

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Numbers every line of a board, or if they would touch, every second, fourth and so on.
function number(board) {
  board.querySelectorAll(".number").forEach((label) => label.remove());
  const room = board.clientWidth / size / parseFloat(getComputedStyle(document.documentElement).fontSize);
  const every = [1, 2, 4, 8].find((lines) => lines * room >= (size > 10 ? 1.15 : 0.75)) ?? 16;
  for (let line = 0; line < size; line += every) {
    const middle = `${(100 * (line + 0.5)) / size}%`;
    add(board, "span", { className: "number of-row", textContent: line }).style.top = middle;
    add(board, "span", { className: "number of-column", textContent: line }).style.left = middle;
  }
}

// Draws a board's digits. The cells that are not at their places in `from` are a share of the way.
function draw(canvas, digits, from = [], share = 1) {
  const isRuled = !isOnPaper || size <= LARGEST_RULED_ON_PAPER;
  const cell = isOnPaper ? PIXELS_ON_PAPER : Math.max(4, Math.ceil((canvas.clientWidth * devicePixelRatio) / size));
  canvas.width = canvas.height = cell * size;
  const [context, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  const [page, zero, one, wrongZero, wrongOne] = ["page", "zero", "one", "wrong-zero", "wrong-one"].map((name) => style.getPropertyValue(`--${name}`));
  const square = (colour, x, y, inset) => {
    context.fillStyle = colour;
    context.fillRect(x + inset, y + inset, cell - 2 * inset, cell - 2 * inset);
  };
  context.fillStyle = page;
  context.fillRect(0, 0, canvas.width, canvas.height);
  // The 1s glide over the 0s.
  for (const [digit, right, mistaken, dot] of [["0", zero, wrongZero, wrongOne], ["1", one, wrongOne, page]]) {
    for (let place = digits.indexOf(digit); place >= 0; place = digits.indexOf(digit, place + 1)) {
      const origin = from[place] ?? place;
      const between = (before, after) => cell * (before + (after - before) * share);
      const [x, y] = [between(origin % size, place % size), between(Math.floor(origin / size), Math.floor(place / size))];
      const isWrong = digit !== target[share < 0.5 ? origin : place];
      square(isWrong ? mistaken : right, x, y, isRuled ? cell * CELL_INSET : 0);
      if (isWrong) square(dot, x, y, cell * DOT_INSET);
    }
  }
}

// Canvases, since they are printed and keep their colours where backgrounds are dropped.
const [boardCanvas, targetCanvas] = ["board", "target"].map((id) => add(byId(id), "canvas"));
const entries = [{ words: "The start" }, ...steps].map(({ words, line, comment }, count) => {
  const button = add(add(list, "li"), "button", { textContent: words, onclick: () => goTo(count) });
  if (line) add(button, "small", { textContent: comment ? `${line}  # ${comment}` : line });
  return button;
});
if (badLine !== null) add(add(list, "li", { className: "bad", textContent: ending }), "small", { textContent: badLine });
let made = 0;
let timer = null;
let animation = null;
let isOnPaper = false;
// The view that the reader chose, and the last such that showed the board. Each is null until then.
let chosenView = null;
let viewWithBoard = null;

function redraw() {
  cancelAnimationFrame(animation);
  draw(boardCanvas, frames[made]);
  draw(targetCanvas, target);
}

// Until the reader chooses, one board fills the room if two would have cells under 8 pixels.
// Paper always gets both.
function layOut(event) {
  isOnPaper = event?.type === "beforeprint" || matchMedia("print").matches;
  const view = isOnPaper ? "both" : (chosenView ?? (byId("boards").clientWidth / 2 - 24 < 8 * size ? "board" : "both"));
  byId("boards").className = view === "both" ? view : `${view}-only`;
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.value === view);
  ["board", "target"].map(byId).forEach(number);
  redraw();
  reveal();
}

// Plays the step that leads to a count of steps, forwards or backwards.
function glide(count, isForwards) {
  const [from, began] = [origins(steps[count - 1]), performance.now()];
  const frame = () => {
    const time = Math.min(1, ((performance.now() - began) * speed.value) / GLIDE_MS);
    const eased = time * time * (3 - 2 * time);
    draw(boardCanvas, frames[count], from, isForwards ? eased : 1 - eased);
    if (time < 1) animation = requestAnimationFrame(frame);
  };
  cancelAnimationFrame(animation);
  frame();
}

function outline(step) {
  const element = byId("outline");
  element.hidden = !step;
  if (!step) return;
  const [top, left, bottom, right] = step.block;
  element.style.inset = [top, size - 1 - right, size - 1 - bottom, left].map((gap) => `${(100 * gap) / size}%`).join(" ");
}

// Scrolls the list until the current step is in its part of the screen, and no further than it must.
// At the last step, any bad line comes into view too.
function reveal() {
  const frame = list.getBoundingClientRect();
  list.style.setProperty("--below-screen", `${Math.min(frame.height, Math.max(0, frame.bottom + scrollY - innerHeight))}px`);
  const entry = entries[made].getBoundingClientRect();
  const last = made === steps.length ? list.lastChild.getBoundingClientRect() : entry;
  const [top, bottom] = [Math.max(frame.top, 0), Math.min(frame.bottom, innerHeight)];
  list.scrollTop += Math.min(Math.floor(entry.top - top), Math.max(0, Math.ceil(last.bottom - bottom)));
}

// When the screen turns, the page scrolls to the current step too, as far as the board stays in view.
let lastWidth = innerWidth;
function resize() {
  const hasTurned = innerWidth !== lastWidth;
  lastWidth = innerWidth;
  if (hasTurned) scrollTo(0, 0);
  layOut();
  if (!hasTurned || made === 0) return;
  const isBeside = getComputedStyle(byId("boards").parentNode).position === "sticky";
  const spare = byId(isBeside ? "controls" : "boards").getBoundingClientRect().top;
  scrollBy(0, Math.min(spare, Math.ceil(entries[made].getBoundingClientRect().bottom - innerHeight)));
}

// The status after so many steps. When a step was just undone, it is the one that is described.
function describe(count, isUndone) {
  const moved = count + isUndone;
  const said = moved ? `${isUndone ? "Undid step" : "Step"} ${moved} of ${steps.length}: ${steps[moved - 1].words}` : "The start";
  return `${said}. ${count === steps.length && opens ? "The lock is open" : `${wrong[count]} cells are wrong`}.`;
}

function show(count, isUndone = false) {
  if (chosenView === "target") choose(viewWithBoard);
  const [before, moved] = [made, count + isUndone];
  made = slider.value = count;
  const isStep = isUndone || made === before + 1;
  if (isStep && !matchMedia("(prefers-reduced-motion: reduce)").matches) glide(moved, !isUndone);
  else redraw();
  outline(steps[moved - 1]);

  byId("status").firstChild.textContent = describe(made, isUndone);
  byId("board").setAttribute("aria-label", `The board after ${made} step${made === 1 ? "" : "s"}, with ${wrong[made]} wrong cells`);
  for (const end of ["x1", "x2"]) byId("marker").setAttribute(end, made / (steps.length || 1));
  // A button that was really disabled would drop the focus.
  byId("back").setAttribute("aria-disabled", made === 0);
  byId("next").setAttribute("aria-disabled", made === steps.length);
  entries[before].removeAttribute("aria-current");
  entries[made].setAttribute("aria-current", "step");
  if (list.contains(document.activeElement)) entries[made].focus({ preventScroll: true });
  reveal();
  if (made === steps.length) pause();
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  timer = setTimeout(play, STEP_MS / speed.value);
  byId("play").textContent = "Pause";
  show(made === steps.length ? 0 : made + 1);
}

function goTo(count, isUndone = false) {
  pause();
  if (count >= 0 && count <= steps.length) show(count, isUndone);
}

function playOrPause() {
  if (timer) pause();
  else play();
}

function choose(view) {
  chosenView = view;
  if (view !== "target") viewWithBoard = view;
  layOut();
}

byId("play").onclick = playOrPause;
byId("back").onclick = () => goTo(made - 1, true);
byId("next").onclick = () => goTo(made + 1);
for (const button of byId("views").children) button.onclick = () => choose(button.value);
slider.max = steps.length;
slider.disabled = byId("play").disabled = steps.length === 0;
slider.oninput = () => goTo(Number(slider.value));
const [chart, timeline] = ["chart", "timeline"].map(byId);
function seek(event) {
  const { left, width } = chart.getBoundingClientRect();
  const count = Math.round(Math.min(1, Math.max(0, (event.clientX - left) / width)) * steps.length);
  if (count !== made) goTo(count);
}
// A finger that goes up or down scrolls the page, so only a tap or a move sideways seeks.
let pressed = null;
timeline.onclick = seek;
timeline.onpointerdown = (event) => timeline.setPointerCapture((pressed = event).pointerId);
timeline.onpointermove = (event) => {
  if (!timeline.hasPointerCapture(event.pointerId)) return;
  const [across, down] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY].map(Math.abs);
  if (event.pointerType === "mouse" || across > Math.max(down, 10)) seek(event);
};
// The keys step wherever the focus is. The speed keeps the up and down arrows. Space plays, unless it
// would press a button other than the current step's, or open the speeds.
document.onkeydown = (event) => {
  const count = { ArrowLeft: made - 1, ArrowRight: made + 1, Home: 0, End: steps.length }[event.key];
  const isPlay = event.key === " " && (event.target === entries[made] || !event.target.matches("button, select"));
  if ((count === undefined && !isPlay) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (isPlay) byId("play").click();
  else goTo(count, event.key === "ArrowLeft");
};
// After the browser's Back, the slider must follow the board, whatever was restored.
window.onpageshow = () => (slider.value = made);
window.onresize = resize;
window.onbeforeprint = window.onafterprint = layOut;
for (const query of ["print", "(prefers-color-scheme: dark)"]) matchMedia(query).onchange = layOut;

// The curve runs on past both sides of the chart, so that it never falls where the lock is not open.
const most = Math.max(...wrong);
const height = (cells) => 1 - (0.95 * cells) / (most || 1);
const points = wrong.map((cells, count) => `${count / (steps.length || 1)},${height(cells)}`);
byId("curve").setAttribute("points", `-1,2 -1,${height(wrong[0])} ${points.join(" ")} 2,${height(wrong.at(-1))} 2,2`);
byId("scale").textContent = `Wrong cells by step, 0 to ${most}`;
byId("outline").style.setProperty("--size", size);
list.style.setProperty("--digits", String(steps.length).length);
const statuses = [describe(steps.length, false), ...steps.map((_, count) => describe(count, true))];
byId("status").dataset.longest = `${statuses.reduce((one, other) => (other.length > one.length ? other : one))} ...`;
document.title = `${title}: gridlock replay`;
byId("title").textContent = title;
const summary = opens ? `A plan of ${steps.length} step${steps.length === 1 ? "" : "s"} for this ${size}×${size} lock` : ending;
Object.assign(byId("summary"), { textContent: `${summary}.`, className: opens ? "" : "failed" });
show(0);
layOut();

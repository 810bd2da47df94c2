// Fails if the committed page is stale. It needs `gridlock` and `gridlock-judge` on PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { assemble, committedModule, LARGEST_PAGE, PAGE, packedIn } from "./page.mjs";

const FAMILIES = ["random", "block", "blobs", "tiling", "designed", "mixed"];
const ask = await committedModule();
const folder = mkdtempSync(join(tmpdir(), "gridlock-"));
after(() => rmSync(folder, { recursive: true }));

/**
 * What a command prints, and the first line of what it says after its program's name.
 * @param {string} command
 */
function run(command, input = "") {
  const [program, ...words] = command.split(" ");
  const { stdout, stderr, error } = spawnSync(program, words, { input, encoding: "utf8", cwd: folder, maxBuffer: 1 << 26 });
  assert.ifError(error);
  return { printed: stdout, said: stderr.split("\n")[0].replace(/^[a-z-]+: (standard input: |wrong: )?/, "") };
}

/** @param {string} text */
function planned(text, /** @type {number | null} */ width = null) {
  return ask("plan", { case: text, width, timed: false });
}

test("the page is what its sources give", () => {
  const page = readFileSync(PAGE, "utf8");
  assert.ok(page === assemble(packedIn(page)), "run scripts/playground.sh");
  assert.ok(Buffer.byteLength(page) <= LARGEST_PAGE);
});

test("1,000 locks are drawn as gen draws them, and get the timed program's plans", () => {
  const large = [100, 160, 257, 1024];
  for (let seed = 0; seed < 1000; seed++) {
    const [size, family] = [large[seed] ?? (seed % 5 < 2 ? 16 : 1 + (seed % 67)), FAMILIES[seed % FAMILIES.length]];
    const text = run(`gridlock gen --size ${size} --family ${family} --seed ${seed}`).printed;
    assert.ok(ask("drawCase", { size, family, seed: String(seed) }).text === text, `the case of seed ${seed}`);
    const reply = planned(text);
    assert.ok(reply.planned?.plan === run("gridlock-judge", text).printed && !reply.fault, `the plan of seed ${seed}`);
  }
});

test("nearly open locks get the timed program's plans, and wider beams those of solve", () => {
  for (let seed = 1; seed <= 40; seed++) {
    const text = run(`gridlock gen --size ${2 * seed} --scramble ${seed % 4} --seed ${seed}`).printed;
    assert.equal(planned(text).planned?.plan, run("gridlock-judge", text).printed);
  }
  for (const [size, width] of [[16, 30], [16, 300], [24, 30]]) {
    const text = run(`gridlock gen --size ${size} --seed 1`).printed;
    assert.equal(planned(text, width).planned?.plan, run(`gridlock solve --quiet --beam ${width}`, text).printed);
  }
});

test("a case in any form, whole or damaged, gets the timed program's plan or its message", () => {
  const forms = [
    "\ufeff100\r\n000\r\n000\r\n\r\n000\r\n000\r\n001\r\n",
    "Objetivo:\n1 0\n0 0\nInicio:\n0 1\n0 0",
    "Output:\n10\n00\n\n01\n00",
    '{"cible": [[1, 0], [0, 0]], "depart": ["01", "00"]}',
    "a = np.array([[1, 0], [0, 0]])\nb = np.array([[0, 1], [0, 0]])",
    ",0,1,2\n0,1,0,0\n1,0,0,0\n2,0,0,0\n\n,0,1,2\n0,0,1,0\n1,0,0,0\n2,0,0,0",
    "1 0 0 -> 0 0 1\n0 0 0 -> 0 0 0\n0 0 0 -> 0 0 0",
  ];
  const pieces = ["", "1", "O", "\n", ",", "]", ".T", "#", "\0", " 99999999999 "];
  for (const form of forms) {
    for (let place = 0; place <= form.length; place++) {
      const text = form.slice(0, place) + pieces[place % pieces.length] + form.slice(place + 1);
      const reply = planned(text);
      assert.deepEqual({ printed: reply.planned?.plan ?? "", said: reply.refusal?.message ?? "" }, run("gridlock-judge", text), text);
    }
  }
});

test("a plan gets the verdict of verify", () => {
  const text = "100\n000\n000\n\n000\n000\n001\n";
  writeFileSync(join(folder, "case"), text);
  const plans = ["rotate-180 0 0 2 2", "", "spin", "rotate-left 0 0 1 2", "cycle-up 0 0 2 2", "flip-vertical 0 0 99999999999 1"];
  for (const plan of [...plans, "cycle-up 0 0 2 2 99999999999999999999997\ncycle-left 0 0 2 2 4294967296", run("gridlock solve --json case").printed]) {
    const { steps, fault } = ask("check", { case: text, plan });
    assert.deepEqual({ printed: fault ? "" : `${steps}\n`, said: fault?.message ?? "" }, run("gridlock verify case", plan));
  }
});

test("sudokus and chessboards get gridlock's boards, answers and verdicts", () => {
  for (const puzzle of /** @type {const} */ (["sudoku", "chessboard"])) {
    for (let seed = 0; seed < 20; seed++) {
      const size = [4, 9][seed % 2];
      const board = run(`gridlock gen --puzzle ${puzzle} --size ${size} --seed ${seed}`).printed;
      assert.equal(ask("drawBoard", { puzzle, size, seed: String(seed) }).text, board);
      const { answer, fault } = ask("solve", { puzzle, board, boxes: null, answer: "2" });
      assert.equal(answer, run(`gridlock ${puzzle}`, board).printed);
      assert.equal(fault?.message ?? "", run(`gridlock ${puzzle} --check 2`, board).said);
    }
  }
});

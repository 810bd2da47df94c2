// Puts the page together from its sources, and takes a page apart again.

import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";

const VIEWER = "src/bin/gridlock/picture/viewer";
const STYLES = [`${VIEWER}/boards.css`, `${VIEWER}/viewer.css`, "playground/page/playground.css"];
const WORKER = ["module", "worker"].map((name) => `playground/page/${name}.js`);
const SCRIPTS = [
  ...["dom", "board", "playback", "steps", "timeline", "viewer"].map((name) => `${VIEWER}/${name}.js`),
  ...["engine", "field", "painter", "marks", "lock", "puzzle", "link", "main"].map((name) => `playground/page/${name}.js`),
];
const EXAMPLES = {
  "stand-in": "bench-inputs/stand-in.txt",
  "example-1": "bench-inputs/examples/example-1.txt",
  "example-2": "bench-inputs/examples/example-2.txt",
};

export const LARGEST_PAGE = 400_000;
export const PAGE = new URL("../docs/index.html", import.meta.url);

/** @param {string} path A path from the project's root. */
function source(path) {
  return readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
}

/**
 * The files as one, without their indents and the comments that have lines of their own.
 * @param {string[]} paths
 */
function joined(paths) {
  const text = paths.map(source).join("").replace(/^ *(\/\/.*|\/\*([^*]|\*(?!\/))*\*\/)$/gm, "");
  return text.split("\n").map((line) => line.trim()).filter(Boolean).join("\n");
}

/** @param {Uint8Array} code The WebAssembly module. */
export function pack(code) {
  return gzipSync(code, { level: 9, memLevel: 9 }).toString("base64");
}

/** @param {string} packed The module as `pack` gives it. */
export function assemble(packed) {
  const examples = Object.entries(EXAMPLES).map(([name, path]) => [name, source(path)]);
  /** @type {Record<string, string>} */
  const parts = {
    "/*STYLE*/": joined(STYLES),
    "<!--VIEWER-->": source(`${VIEWER}/viewer.html`),
    "/*EXAMPLES*/": JSON.stringify(Object.fromEntries(examples)),
    "/*WORKER*/": joined(WORKER),
    "/*MODULE*/": packed,
    "/*SCRIPT*/": joined(SCRIPTS),
  };
  return source("playground/page/index.html").replace(/\/\*[A-Z]+\*\/|<!--[A-Z]+-->/g, (name) => parts[name]);
}

/** @param {string} page */
export function packedIn(page) {
  return page.match(/<script id="module"[^>]*>([^<]*)</)?.[1] ?? "";
}

/**
 * Starts the committed page's module, and gives a function that answers a request.
 * @returns {Promise<<Job extends keyof Requests>(job: Job, request: Requests[Job]) => Replies[Job]>}
 */
export async function committedModule() {
  const code = gunzipSync(Buffer.from(packedIn(readFileSync(PAGE, "utf8")), "base64"));
  const answer = await new Function(`${source(WORKER[0])}; return startModule`)()(code);
  return (job, request) => answer({ [job]: request });
}

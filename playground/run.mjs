// Runs a test program that was built for WebAssembly, as Cargo's runner: node run.mjs PROGRAM

import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { clock: { now: () => performance.now() } });
process.exitCode = /** @type {(count: number, words: number) => number} */ (instance.exports.main)(0, 0);

// Times the committed module's planning against the same code on this machine's own vectors: node bench.mjs NATIVE

import { execFileSync } from "node:child_process";
import { committedModule } from "./page.mjs";

// No seed from 5001 up was tuned on.
const SEEDS = Array.from({ length: 40 }, (_, count) => String(5001 + count));

const ask = await committedModule();
console.log(`| size | family | native µs | Node ${process.versions.node.split(".")[0]} µs | ratio |\n|--:|---|--:|--:|--:|`);
for (const [size, family] of /** @type {const} */ ([[16, "random"], [16, "designed"], [64, "random"]])) {
  let [native, ours] = [0, 0];
  for (const seed of SEEDS) {
    const plan = { case: ask("drawCase", { size, family, seed }).text ?? "", width: null, timed: true };
    const output = execFileSync(process.argv[2], { input: JSON.stringify({ plan }), encoding: "utf8" });
    native += JSON.parse(output).planned.milliseconds;
    ours += ask("plan", plan).planned?.milliseconds ?? NaN;
  }
  const means = [native, ours].map((sum) => ((1000 * sum) / SEEDS.length).toFixed(0));
  console.log(`| ${size} | ${family} | ${means.join(" | ")} | ${(ours / native).toFixed(2)} |`);
}

// Writes the page: node build.mjs MODULE

import { readFileSync, writeFileSync } from "node:fs";
import { assemble, LARGEST_PAGE, PAGE, pack } from "./page.mjs";

const page = assemble(pack(readFileSync(process.argv[2])));
const bytes = Buffer.byteLength(page);
if (bytes > LARGEST_PAGE) throw new Error(`the page would have ${bytes} bytes, and ${LARGEST_PAGE} is the limit`);
writeFileSync(PAGE, page);
console.log(`docs/index.html has ${bytes} bytes`);

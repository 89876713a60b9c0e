// Reads each file that standard input names into objects, and prints the milliseconds that took.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { Jomini } = createRequire(`${process.cwd()}/`)("jomini");
const parser = await Jomini.initialize();
const paths = readFileSync(0, "utf8").split("\n");
const start = performance.now();
for (const path of paths) {
  try {
    parser.parseText(readFileSync(path));
  } catch {
    // A file that it refuses has still been timed.
  }
}
console.log(performance.now() - start);

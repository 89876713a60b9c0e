// Runs the program that $BSM names.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";

export const ROOT = join(import.meta.dirname, "..", "..");

const scratch = mkdtempSync(join(tmpdir(), "bsm-web-"));
after(() => rmSync(scratch, { recursive: true }));

/** A new folder with tests/base and these files in it. */
export function project(files) {
  const folder = mkdtempSync(join(scratch, "project-"));
  cpSync(join(ROOT, "tests", "base"), folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Its standard output. */
export function bsm(folder, ...args) {
  const done = spawnSync(process.env.BSM, args, { cwd: folder, encoding: "utf8", maxBuffer: Infinity });
  if (done.error || !done.stdout) throw done.error ?? new Error(done.stderr);
  return done.stdout;
}

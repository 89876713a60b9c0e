// Holds `--format sarif` to the standard's schema.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";

import { bsm, project, ROOT } from "./bsm.js";

const require = createRequire(import.meta.url);
const ajv = addFormats(new Ajv({ allErrors: true, strict: false, unicodeRegExp: false }));
const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

function checkedRun(folder, ...args) {
  const log = JSON.parse(bsm(folder, "check", "--format", "sarif", ...args));
  assert.ok(validate(log), ajv.errorsText(validate.errors));
  return log.runs[0];
}

test("warnings with notes and fixes", () => {
  const run = checkedRun(ROOT, join("samples", "hearth", "mods", "careless"));
  assert.ok(run.results.some(result => result.fixes && result.relatedLocations));
  for (const rule of run.tool.driver.rules) assert.match(rule.fullDescription.text, /^.{20,1024}$/);
});

test("errors in a file with an odd name", () => {
  const run = checkedRun(project({ "hooks/a b#%é.bsm": "h = { effect = { nope = 1 }" }));
  assert.equal(decodeURIComponent(run.results[0].locations[0].physicalLocation.artifactLocation.uri), "hooks/a b#%é.bsm");
  assert.equal(run.results[0].message.text, "this `{{` is never closed");
});

test("nothing to report, and a failure", () => {
  assert.deepEqual(checkedRun(project({})).results, []);
  const failed = checkedRun(project({}), "nowhere");
  assert.deepEqual([failed.results, failed.invocations[0].executionSuccessful], [[], false]);
});

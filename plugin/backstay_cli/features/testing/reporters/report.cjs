// Writes the report that reports/lines.py reads.
const { openSync, writeSync } = require("node:fs");

const descriptor = openSync(process.env.BACKSTAY_TEST_REPORT, "a");

function add(event, fields) {
  writeSync(descriptor, JSON.stringify({ event, ...fields }) + "\n");
}

// JavaScript can throw any value.
function fail(file, test, error) {
  const message = error?.message ? `${error.name ?? "Error"}: ${error.message}` : String(error);
  const cause = error?.cause?.message ? `\nCaused by: ${error.cause.message}` : "";
  add("failed", { file, test, message: message + cause, trace: String(error?.stack ?? error) });
}

// Gives tests of one file that share a name a number, so that the failure of one cannot hide that of another.
const seen = new Map();
function nameOf(file, titles) {
  const name = titles.filter(Boolean).join(" > ") || "(unnamed)";
  const count = (seen.get(`${file}\n${name}`) ?? 0) + 1;
  seen.set(`${file}\n${name}`, count);
  return count > 1 ? `${name} (${count})` : name;
}

module.exports = { add, fail, nameOf };

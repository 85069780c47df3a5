// A reporter for node:test. Its JUnit report names no files, and lacks the error of one that does not load.
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { add, fail, nameOf } = require("./report.cjs");

module.exports = async function* (events) {
  const titles = [];
  const printed = new Map();
  let unended = 0;
  for await (const { type, data } of events) {
    const file = data?.file && resolve(data.file.replace(/^file:\/\//, ""));
    // Node wraps each file in a test of that name.
    const isFile = data?.nesting === 0 && data.name && resolve(data.name) === file;
    if (type === "test:stderr") printed.set(file, (printed.get(file) ?? "") + data.message + "\n");
    if (type === "test:enqueue" && !isFile) unended += 1;
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    if (!isFile) unended -= 1;
    const { error, type: kind } = data.details;
    if (data.skip || data.todo || error?.failureType === "subtestsFailed") continue;
    const test = isFile || kind === "suite" ? "" : nameOf(file, titles.slice(0, data.nesting + 1));
    if (type === "test:pass") {
      if (test) add("passed", { file, test });
      // A file is reported only if none of its tests was, as when one of them exits at once.
      if (isFile && /^\s*(await )?(it|test|describe|suite)\(/m.test(readFileSync(file, "utf8"))) unended = Infinity;
    } else if (isFile) {
      const trace = printed.get(file) ?? "";
      add("failed", { file, test, message: /^\w*Error\b.*/m.exec(trace)?.[0] ?? error.message, trace });
    } else {
      fail(file, test, error.cause ?? error);
    }
  }
  if (unended <= 0) add("end");
};

// A reporter for Jest. Its JSON report does not survive a run that is stopped half way.
const { add, nameOf } = require("./report.cjs");

module.exports = class {
  onTestResult({ context }, result) {
    const file = result.testFilePath;
    for (const each of result.testResults) {
      const test = nameOf(file, [context.config.displayName?.name, ...each.ancestorTitles, each.title]);
      const [trace = ""] = each.failureMessages;
      if (each.status === "passed") add("passed", { file, test });
      // Jest calls a failed assertion a plain `Error`.
      if (each.status === "failed") add("failed", { file, test, message: trace.replace(/^Error: /, ""), trace });
    }
    if (result.testExecError) {
      const trace = result.failureMessage ?? "";
      const message = result.testExecError.message || trace;
      // An empty suite fails too, but hides no test.
      add("failed", { file, test: /must contain at least one test/.test(message) ? "(no tests)" : "", message, trace });
    }
    add("finished", { file, seconds: (result.perfStats.end - result.perfStats.start) / 1000 });
  }

  onRunComplete(_, results) {
    if (!results.wasInterrupted) add("end");
  }
};

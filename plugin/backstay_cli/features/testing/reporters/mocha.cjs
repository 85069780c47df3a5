// A reporter for Mocha. Its JSON report does not say which tests never ran.
const { add, fail, nameOf } = require("./report.cjs");

module.exports = function (runner) {
  const ended = new Set();
  runner.on("pass", (test) => add("passed", { file: test.file, test: nameOf(test.file, test.titlePath()) }));
  runner.on("fail", (test, error) => {
    // Otherwise it is a hook, or an error outside any test.
    const isTest = test.type === "test";
    fail(test.file, isTest ? nameOf(test.file, test.titlePath()) : "", error);
    // Mocha takes only one reporter, so nothing else prints it.
    console.log(`${test.fullTitle()}\n${error?.stack ?? error}\n`);
  });
  runner.on("test end", (test) => ended.add(test));
  runner.on("end", () => {
    console.log(`${runner.stats.passes} passing, ${runner.stats.failures} failing, ${runner.stats.pending} pending`);
    if (ended.size >= runner.total) add("end");
  });
};

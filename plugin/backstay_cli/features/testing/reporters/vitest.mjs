// A reporter for Vitest. Its JUnit report does not survive a run that is stopped half way.
import { createRequire } from "node:module";

const { add, fail, nameOf } = createRequire(import.meta.url)("./report.cjs");

export default class {
  #written = new Set();
  #isWhole = true;

  onTestModuleEnd(module) {
    this.#writeFile(module.task);
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(modules.map((module) => module.task), errors);
  }

  // Before version 3, Vitest calls only this.
  onFinished(files = [], errors = []) {
    files.forEach((file) => this.#writeFile(file));
    for (const error of errors) fail(error.VITEST_TEST_PATH, "", error);
    if (this.#isWhole) add("end");
  }

  #writeFile(file) {
    if (this.#written.has(file.id)) return;
    this.#written.add(file.id);
    this.#isWhole = this.#write(file, file, []) && this.#isWhole;
  }

  // Returns whether all its tests have ended.
  #write(file, task, titles) {
    const state = task.result?.state;
    const [error] = state === "fail" ? (task.result.errors ?? []) : [];
    if (task.tasks) {
      // An empty suite fails too, but hides no test.
      if (error && !/^No test (suite )?found/.test(error.message)) fail(file.filepath, "", error);
      else if (error) fail(file.filepath, titles.join(" > ") || "(no tests)", error);
      const ended = task.tasks.map((inner) => this.#write(file, inner, [...titles, inner.name]));
      return ["skip", "todo"].includes(task.mode) || ended.every(Boolean);
    }
    const test = nameOf(file.filepath, [file.projectName, ...titles]);
    if (state === "pass") add("passed", { file: file.filepath, test });
    if (state === "fail") fail(file.filepath, test, error);
    return ["pass", "fail", "skip", "todo"].includes(state) || ["skip", "todo"].includes(task.mode);
  }
}

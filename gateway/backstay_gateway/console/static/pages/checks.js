// Recent verdicts, and one verdict with its problems and tests.

import { address, offset, to } from "../core/address.js";
import { get, may } from "../core/api.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import {
  back,
  badge,
  card,
  choice,
  details,
  empty,
  facts,
  heading,
  note,
  pager,
  problemList,
} from "../parts/layout.js";
import { projectName } from "../parts/projects.js";
import { ago, lastPart, number } from "../parts/text.js";

const { a, div, li, p, section, ul } = tags;
const PAGE = 25;
const KINDS = { check_change: "A change", new_problems: "An edit", lsp_verify: "A file", run_tests: "A test run" };
const LISTS = {
  problems: "New problems",
  unchecked: "Not checked",
  advisories: "Advisories",
  tests: "Tests that reach the change",
};
const TEST_LISTS = { problems: "Regressions", advisories: "Flaky, or failing before" };

const options = (all, values, name = String) => [["", all], ...values.map((value) => [value, name(value)])];

function filters({ projects, users }) {
  return [
    choice("Project", "project", options("All projects", projects, projectName)),
    may("admin") && choice("User", "user", options("All users", users)),
    choice("Verdict", "verdict", options("All verdicts", ["failed", "inconclusive", "passed"])),
  ];
}

function row({ id, verdict, reason, label, user, tool, time }) {
  return li(
    { class: "tagged" },
    badge(verdict),
    div(
      a({ class: "clamped", href: to("checks/verdict", { id }) }, reason || verdict),
      details(`${KINDS[tool]} in ${lastPart(label)}`, user, ago(time)),
    ),
  );
}

function list({ verdicts, total, kept, projects }) {
  if (!kept)
    return empty("The history is off", "To keep verdicts, set `BACKSTAY_VERDICT_HISTORY` above 0 on the stack.");
  if (!projects.length) {
    return empty(
      "No verdicts yet",
      "They come as a connected agent edits, or when you run `backstay check` on a change.",
    );
  }
  if (!total) return empty("No verdict matches", "Choose other filters.");
  return section({ class: "card" }, ul({ class: "list" }, verdicts.map(row)), pager(verdicts.length, total, PAGE));
}

export const Checks = {
  setup() {
    const read = () => {
      const { project, user, verdict } = address.query;
      return get("v1/verdicts", { project, user, verdict, limit: PAGE, offset: offset() });
    };
    const history = load(read, { every: 5 });
    return () => [heading("Checks", history.data && filters(history.data)), loaded(history, list)];
  },
};

function whole(verdict) {
  const titles = Object.entries(verdict.tool === "run_tests" ? TEST_LISTS : LISTS);
  const part = ([name, title]) => {
    const [rows, count] = [verdict[name], verdict.counts[name]];
    const cut = count > rows.length && `The first ${rows.length} are kept.`;
    return count ? card(`${title} (${number(count)})`, problemList(rows), note(cut)) : null;
  };
  return [
    heading(`${KINDS[verdict.tool]} in ${lastPart(verdict.label)}`, badge(verdict.verdict)),
    section(
      { class: "card" },
      p({ class: "written" }, verdict.reason),
      facts({
        When: ago(verdict.time),
        User: verdict.user,
        Project: a({ href: to("checks", { project: verdict.project }) }, projectName(verdict.project)),
        Checkout: verdict.label,
        File: verdict.file_path,
        Checkers: verdict.checkers.join(", "),
      }),
      verdict.notes.map(note),
    ),
    titles.map(part),
  ];
}

export const Verdict = {
  setup() {
    const verdict = load(() => get(`v1/verdicts/${encodeURIComponent(address.query.id)}`));
    return () => [back(to("checks"), "Checks"), loaded(verdict, whole)];
  },
};

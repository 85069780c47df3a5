// The team's board of tasks, its nodes and its specs.

import { address, here, offset, to } from "../core/address.js";
import { call } from "../core/api.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { badge, card, choice, details, empty, heading, note, paged, pager, tabs } from "../parts/layout.js";
import { projectOptions } from "../parts/projects.js";
import { ago, counted, number, plainBlock } from "../parts/text.js";

const { a, div, h2, li, p, section, span, strong, ul } = tags;
const PER_COLUMN = 5;
const PAGE = 30;
const LIVE_SECONDS = 2;
const COLUMNS = {
  escalated: "Needs a person",
  running: "Running",
  queued: "Queued",
  ready: "Ready",
  waiting: "Waiting",
  failed: "Failed",
  done: "Done",
  cancelled: "Cancelled",
};

function top(...beside) {
  const tab = (name, path) => [name, to(path, { project: address.query.project }), address.path === path];
  return [
    heading("Team", beside),
    tabs("Team", [tab("Board", "team"), tab("Nodes", "team/nodes"), tab("Specs", "team/specs")]),
  ];
}

/** What a person most wants to know of a task, in its present state. */
function progress({ column, waits_for, reason, latest }) {
  if (waits_for) return `After ${waits_for}`;
  if (column === "running") return latest?.kind === "note" ? latest.detail : "";
  return reason;
}

function task(row) {
  const words = progress(row);
  return li(
    { class: "task", key: row.task_id },
    a({ class: "clamped", href: to("team/task", { id: row.task_id }) }, row.title),
    words ? p({ class: "clamped small" }, words) : null,
    details(row.holder ?? row.assignee),
    details(row.task_id, `P${row.priority}`, row.latest && ago(row.latest.time)),
    row.verdict ? badge(row.verdict, `verdict: ${row.verdict}`) : null,
  );
}

function columns({ counts, tasks }) {
  if (!Object.keys(counts).length) {
    return empty(
      "No tasks yet",
      "Open one with `backstay orchestra track TITLE`, or delegate with `backstay agency send`.",
    );
  }
  const column = ([name, title]) => {
    const shown = tasks.filter((row) => row.column === name);
    return section(
      { class: ["column", name], key: name, "aria-label": title },
      h2(title, " ", span({ class: "soft" }, number(counts[name]))),
      ul({ class: "tasks" }, shown.map(task)),
      counts[name] > shown.length
        ? a({ class: "small", href: here({ column: name }) }, `Show all ${number(counts[name])}`)
        : null,
    );
  };
  return div(
    { class: "board" },
    Object.entries(COLUMNS)
      .filter(([name]) => counts[name])
      .map(column),
  );
}

function oneColumn({ counts, tasks }) {
  const name = address.query.column;
  const shown = tasks.filter((row) => row.column === name);
  return section(
    { class: "column" },
    div({ class: "row apart" }, h2(COLUMNS[name]), a({ href: here({ column: "" }) }, "Whole board")),
    counts[name] ? ul({ class: "tasks wide" }, shown.map(task)) : note("No task is in this column."),
    pager(shown.length, counts[name] ?? 0, PAGE),
  );
}

export const Board = {
  setup() {
    const read = () => {
      const { project, column } = address.query;
      const scope = project ? { origin: { projects: [project] } } : { all_projects: true };
      const page = column ? { column, limit: PAGE, offset: offset() } : { limit: PER_COLUMN };
      return call("agency_board", { ...scope, ...page, details: true });
    };
    const board = load(read, { every: LIVE_SECONDS });
    return () => [
      top(board.data && choice("Project", "project", [["", "All projects"], ...projectOptions(board.data.projects)])),
      loaded(board, address.query.column ? oneColumn : columns),
    ];
  },
};

function node({ peer_id, description, online, disabled, queued, running, skills }) {
  let state = online ? "online" : "offline";
  if (disabled) state = "disabled";
  return li(
    { class: "tagged" },
    badge(state),
    div(
      strong(peer_id),
      p(description),
      details(`${number(running)} running`, `${number(queued)} queued`, skills.join(", ")),
    ),
  );
}

export const Nodes = {
  setup() {
    const read = () => call("agency_registry", { include_stale: true, limit: PAGE, offset: offset() });
    const registry = load(read, { every: 5 });
    const list = ({ agents, total }) =>
      total
        ? section({ class: "card" }, ul({ class: "list" }, agents.map(node)), pager(agents.length, total, PAGE))
        : empty("No agent is registered", "Add some with `backstay staff install`, then run `backstay agency node`.");
    return () => [top(), loaded(registry, list)];
  },
};

function spec([report, { files }]) {
  return section(
    { class: "card" },
    div({ class: "row apart" }, h2(report.spec), badge(report.valid ? "valid" : "invalid")),
    [...report.errors, ...report.warnings].map(note),
    Object.values(files).map(plainBlock),
    report.issue_id ? a({ href: to("team/task", { id: report.issue_id }) }, `Its epic, ${report.issue_id}`) : null,
  );
}

export const Specs = {
  setup() {
    const board = load(() => call("agency_board", { all_projects: true, column: "running", limit: 1, details: true }));
    const project = Vue.computed(() => address.query.project ?? board.data?.projects[0]);
    const inProject = (tool, body) => call(tool, { ...body, origin: { projects: [project.value] } });
    const status = load(() => (project.value === undefined ? undefined : inProject("orchestra_status")));
    const chosen = load(() => {
      const name = address.query.name;
      if (!name || project.value === undefined) return undefined;
      return Promise.all(["orchestra_validate", "orchestra_export"].map((tool) => inProject(tool, { spec: name })));
    });
    const none = () =>
      empty("No specs yet", "Write one with `backstay orchestra propose NAME` in the project's folder.");
    const link = (name) => li(a({ href: here({ name, project: project.value, offset: offset() }) }, name));

    function list({ specs, changes }) {
      if (!specs.length) return none();
      return div(
        { class: "split reversed" },
        card(
          counted(specs.length, "spec"),
          paged(specs, PAGE, (shown) => ul({ class: "list tight" }, shown.map(link))),
          note(changes.length && `Changes that wait to be applied: ${changes.join(", ")}.`),
        ),
        address.query.name ? loaded(chosen, spec) : note("Choose a spec to read it."),
      );
    }

    const picker = ({ projects }) =>
      choice("Project", "project", projectOptions(projects), project.value, (query) => to("team/specs", query));
    return () => [
      top(board.data?.projects.length ? picker(board.data) : null),
      loaded(board, ({ projects }) => (projects.length ? loaded(status, list) : none())),
    ];
  },
};

// One task: its question, its result, its patch with the verdict, and what a person can do about it.

import { act, ask, save } from "../core/actions.js";
import { address, to } from "../core/address.js";
import { call, session } from "../core/api.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import {
  back,
  badge,
  bound,
  card,
  details,
  facts,
  field,
  heading,
  note,
  problemList,
  submitting,
} from "../parts/layout.js";
import { ago, counted, patch } from "../parts/text.js";

const { button, code, div, form, li, p, section, strong, textarea, ul } = tags;
const PATCH = "change.patch";
const ENDED = ["done", "failed", "cancelled"];
// The replies that a node sends back with a patch: each one's title, and the field with its problems.
const REPORTS = {
  "check_change.json": ["Checks", "new_problems"],
  "run_tests.json": ["Tests", "regressions"],
};

/** Another agent wrote it, so it may have any shape. Only strings come out: an object could pass for an element. */
function readReport(text, problems) {
  const textOf = (value) => (["string", "number"].includes(typeof value) ? String(value) : "");
  const pick = (row, ...names) => Object.fromEntries(names.map((name) => [name, textOf(row?.[name])]));
  try {
    const reply = JSON.parse(text);
    const rows = (reply[problems] ?? []).map((row) => pick(row, "file_path", "line", "test", "message"));
    return { ...pick(reply, "verdict", "reason"), rows };
  } catch {
    return { verdict: "unreadable", reason: "Download the file to read it.", rows: [] };
  }
}

function report(name, { text }) {
  const [title, problems] = REPORTS[name];
  const { verdict, reason, rows } = readReport(text, problems);
  return card([title, " ", badge(verdict)], p({ class: "written" }, reason), rows.length ? problemList(rows) : null);
}

function patchCard(id, reply) {
  return card(
    "Patch",
    reply.text === undefined ? null : patch(reply.text),
    note(reply.note && "Not all of it can be shown. Download it for the whole."),
    note(`Apply it with \`backstay agency artifact ${id} ${PATCH} | git apply\`.`),
  );
}

function download(task_id, name) {
  return act(name, async () => {
    const { text, base64 } = await call("agency_artifact", { task_id, name, full: true });
    save(name, text ?? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  });
}

function files({ task_id, artifacts }) {
  const file = ({ name, bytes }) =>
    li(
      { class: "row apart" },
      div(code(name), details(counted(bytes, "byte"))),
      button({ "aria-label": `Download ${name}`, onClick: () => download(task_id, name) }, "Download"),
    );
  return artifacts.length ? card("Files", ul({ class: "list tight" }, artifacts.map(file))) : null;
}

function timeline({ events }) {
  const event = ({ kind, detail, actor, time }) =>
    li(
      strong({ class: "sentence" }, kind),
      // A claim's detail is its fencing token.
      detail && kind !== "claimed" ? p({ class: "written small" }, detail) : null,
      details(actor, ago(time)),
    );
  return card("Progress", ul({ class: "list tight" }, [...events].reverse().map(event)));
}

export const Task = {
  setup() {
    const status = load(() => call("agency_status", { task_id: address.query.id ?? "", history: true }), { every: 2 });
    // As text, so that the files are read again only when an attempt has brought new ones.
    const shownFiles = Vue.computed(() => {
      const { task_id, artifacts = [], events = [] } = status.data ?? {};
      const names = artifacts.map(({ name }) => name).filter((name) => name === PATCH || Object.hasOwn(REPORTS, name));
      return JSON.stringify([task_id, names, events.at(-1)?.time]);
    });
    const returned = load(() => {
      const [task_id, names] = JSON.parse(shownFiles.value);
      return Promise.all(names.map(async (name) => [name, await call("agency_artifact", { task_id, name })]));
    });
    const answer = Vue.ref("");
    Vue.watch(
      () => address.query.id,
      () => (answer.value = ""),
    );

    async function update(task, changes, words) {
      await call("orchestra_update", { issue_id: task.task_id, ...changes });
      await status.reload();
      return words;
    }

    const retry = (task) => act("task", () => update(task, { status: "open" }, `${task.task_id} starts again.`));
    const cancel = (task) =>
      act("task", async () => {
        const isSure = await ask(
          `Cancel ${task.task_id}?`,
          `“${task.title}” ends, and a node that is doing it stops.`,
          "Cancel the task",
        );
        return isSure && update(task, { status: "cancelled" }, `${task.task_id} is cancelled.`);
      });

    /** A node is given the task's text alone, so the answer goes there. */
    const goOn = (task) =>
      act("task", async () => {
        const said = answer.value.trim();
        const exchange = `Question: ${task.reason}\nAnswer from ${session.status.user}: ${said}`;
        const text = said ? { description: `${task.description ?? ""}\n\n${exchange}`.trim() } : {};
        const words = await update(task, { status: "open", ...text }, `${task.task_id} goes on.`);
        answer.value = "";
        return words;
      });

    const question = (task) =>
      card(
        "It needs a person",
        p({ class: "written" }, task.reason),
        form(
          { class: "stack", onSubmit: submitting(() => goOn(task)) },
          field("Your answer", textarea({ rows: 3, ...bound(answer) })),
          div(button({ class: "solid" }, answer.value.trim() ? "Answer and go on" : "Go on without an answer")),
        ),
      );

    function actions(task) {
      if (["failed", "cancelled"].includes(task.column))
        return button({ class: "solid", onClick: () => retry(task) }, "Retry");
      return ENDED.includes(task.column) ? null : button({ class: "danger", onClick: () => cancel(task) }, "Cancel");
    }

    const written = (title, text) => (text ? card(title, p({ class: "written" }, text)) : null);
    const shown = (task) => (entries) =>
      entries.map(([name, reply]) => (name === PATCH ? patchCard(task.task_id, reply) : report(name, reply)));

    const whole = (task) => [
      heading(
        task.title,
        badge(task.column),
        task.verdict ? badge(task.verdict, `verdict: ${task.verdict}`) : null,
        actions(task),
      ),
      section(
        { class: "card" },
        facts({
          Task: task.task_id,
          Status: task.status.replace("_", " "),
          From: task.sender,
          For: task.assignee,
          "Held by": task.holder,
          "Waits for": task.waits_for,
          "Failed attempts": task.attempts,
        }),
        note(task.delivery === "queued" && task.note),
      ),
      div(
        { class: "split" },
        div(
          { class: "stack" },
          task.column === "escalated" ? question(task) : written("Reason", task.reason),
          written("Result", task.result),
          loaded(returned, shown(task)),
          written("The task", task.description !== task.title && task.description),
        ),
        div({ class: "stack" }, files(task), timeline(task)),
      ),
    ];

    return () => [back(to("team"), "Board"), loaded(status, whole)];
  },
};

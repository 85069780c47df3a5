// Is the stack well, what does it hold, and does it earn its keep?

import { offset, to } from "../core/address.js";
import { call, get, may } from "../core/api.js";
import { load, loaded, meter } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { badge, card, details, empty, heading, note, pager } from "../parts/layout.js";
import { ago, counted, lastPart, number, prose } from "../parts/text.js";

const { a, div, li, p, rect, span, strong, svg, title, ul } = tags;
const DAYS = 30;
const WORKSPACES = 10;
const STATES = { behind: "updates on use", idle: "builds on use" };

const memoryFault = ({ learning, note, mode_note }) =>
  [learning === "failing" && note, mode_note].filter(Boolean).join(" ");

// What a service that is up can still lack. Each `fault` gives the tool's own advice, or nothing if all is well.
const CHECKUPS = [
  { name: "Search by meaning", scope: "code", tool: "semble_status", fault: (reply) => reply.note },
  { name: "Memory", scope: "memory", tool: "tdai_status", fault: memoryFault },
  { name: "Web search", scope: "web", tool: "searxng_status", fault: (reply) => reply.note },
];

const cureForDown = (service) =>
  `It is restarted by itself. If it stays down, its log says why: the output of \`backstay serve\` or ` +
  `\`stack.log\` in BACKSTAY_HOME, \`docker compose logs ${service}\`, or its pod's log.`;

/** The last days in UTC, each with its row's `key`, or 0 if it has no row. */
function series(rows, key) {
  const values = new Map(rows.map((row) => [row.day, row[key]]));
  return Array.from({ length: DAYS }, (_, n) => {
    const day = new Date(Date.now() - (DAYS - 1 - n) * 86_400_000).toISOString().slice(0, 10);
    return { day, value: values.get(day) ?? 0 };
  });
}

const total = (days) => days.reduce((sum, { value }) => sum + value, 0);

function trend(days, smallPrint) {
  const highest = days.reduce((best, each) => (each.value > best.value ? each : best));
  const bar = ({ day, value }, n) => {
    const height = value > 0 ? Math.max(3, (60 * value) / highest.value) : 1;
    const shape = { x: n * 10, y: 60 - height, width: 8, height, class: value > 0 ? "bar" : "none" };
    return rect(shape, title(`${day}: ${number(value)}`));
  };
  const summary = `By day. The most was ${number(highest.value)}, on ${highest.day}.`;
  return [
    p({ class: "figure" }, number(total(days))),
    note(smallPrint),
    svg(
      {
        class: "chart",
        viewBox: `0 0 ${DAYS * 10 - 2} 60`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": summary,
      },
      days.map(bar),
    ),
    div({ class: "row apart soft small" }, span(`The last ${DAYS} days`), span("Today")),
  ];
}

function breaks({ days }) {
  if (!days.length)
    return empty("No verdicts yet", "Connect an agent with `backstay connect`, or run `backstay check`.");
  const [passed, failed, unsure] = ["passed", "failed", "inconclusive"].map((key) => number(total(series(days, key))));
  const whose = may("admin") ? "Everyone's" : "Your";
  return trend(series(days, "breaks"), `${whose} verdicts: ${passed} passed, ${failed} failed, ${unsure} inconclusive`);
}

function savings({ days }) {
  if (!days.length) return empty("No output was shortened yet", "Try it with `backstay run COMMAND`.");
  const commands = counted(total(series(days, "commands_processed")), "command");
  return trend(series(days, "estimated_tokens_saved"), `Estimated, from your ${commands}, less what was read back`);
}

function health({ services, version }, checkups) {
  const down = Object.keys(services).filter((name) => services[name] === "down");
  const faults = down.map((name) => ["down", `${name} is down`, cureForDown(name)]);
  for (const { name, fault, state } of checkups) {
    // A service that is down has its row already.
    const advice = state.data ? fault(state.data) : !state.failure?.details?.service && state.failure?.message;
    if (advice) faults.push(["inconclusive", name, advice]);
  }
  const row = ([tone, name, advice]) => li({ class: "tagged wide" }, badge(tone, name), p(prose(advice)));
  const summary = down.length ? `${counted(down.length, "service")} down` : "Every service is up";
  return [
    note(`${summary}. Version ${version}.`),
    div(
      { class: "row" },
      Object.entries(services).map(([name, state]) => badge(state, `${name} ${state}`)),
    ),
    faults.length ? ul({ class: "list" }, faults.map(row)) : null,
  ];
}

function workspaceRow({ workspace, label, synced, indexes }) {
  const index = ([name, progress]) => {
    const { state, step, done, total } = progress;
    if (state !== "building") return badge(state, `${name} ${STATES[state] ?? state}`);
    return span(
      { class: "row" },
      badge(state, total ? `${step}: ${number(done)} of ${number(total)}` : step),
      meter(progress),
    );
  };
  return li(
    { class: "row apart" },
    div(
      a({ href: to("code", { workspace }) }, strong(lastPart(label) || workspace)),
      details(label, ["synced ", ago(synced)]),
    ),
    div({ class: "row" }, Object.entries(indexes).map(index)),
  );
}

function workspaceList({ workspaces, total }) {
  if (!total)
    return empty("No workspace yet", "Run `backstay search WORD` in a checkout, or start a connected agent there.");
  return [ul({ class: "list" }, workspaces.map(workspaceRow)), pager(workspaces.length, total, WORKSPACES)];
}

const isBuilding = ({ workspaces }) =>
  workspaces.some(({ indexes }) => Object.values(indexes).some(({ state }) => state === "building"));

export const Overview = {
  setup() {
    const status = load(() => call("backstay_status"), { every: 5 });
    const checkups = CHECKUPS.filter(({ scope }) => may(scope)).map((each) => ({
      ...each,
      state: load(() => call(each.tool), { every: 60 }),
    }));
    const verdicts = may("code") && load(() => get("v1/verdicts/days", { days: DAYS }), { every: 30 });
    const saved = may("omni") && load(() => call("omni_stats", { period: "month", daily: true }), { every: 30 });
    const readWorkspaces = () => get("v1/workspaces", { limit: WORKSPACES, offset: offset(), indexes: true });
    const workspaces = may("code") && load(readWorkspaces, { every: (data) => (isBuilding(data) ? 1 : 5) });
    return () => [
      heading("Overview"),
      div(
        { class: "pair" },
        verdicts && card("Breaks caught", loaded(verdicts, breaks)),
        saved && card("Tokens saved", loaded(saved, savings)),
      ),
      card(
        "Health",
        loaded(status, (reply) => health(reply, checkups)),
      ),
      workspaces && card("Your workspaces", loaded(workspaces, workspaceList)),
    ];
  },
};

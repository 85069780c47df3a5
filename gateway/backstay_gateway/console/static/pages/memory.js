// Searching and listing memory, what needs a review, and a skill drafted from the rules.

import { save } from "../core/actions.js";
import { address, here, to } from "../core/address.js";
import { call } from "../core/api.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { choice, empty, heading, note, paged, searchBox, tabs } from "../parts/layout.js";
import { checkouts, projectName, projectOptions } from "../parts/projects.js";
import { counted, plainBlock } from "../parts/text.js";
import { checked, entryList, syncedFiles } from "./memory-parts.js";

const { a, button, div, h2, nav, p, section } = tags;
const PAGE = 25;
const MOST_MATCHES = 100;
// Only files tell whether most entries are stale, so a page of that list looks through this many.
const REVIEWED = 200;

// Each list's name, its arguments for memory_list, and what it says when it is empty.
const LISTS = new Map([
  [
    "",
    [
      "Entries",
      {},
      "Nothing is remembered yet",
      "Tell a connected agent to remember something, or run `backstay memory remember TEXT`.",
    ],
  ],
  [
    "rules",
    [
      "Rules",
      { kind: "rule" },
      "No rules yet",
      "A rule is shown in every conversation. Add one with `backstay memory remember TEXT --kind rule`.",
    ],
  ],
  [
    "messages",
    [
      "Messages",
      { kind: "turn" },
      "No messages yet",
      "They are captured once you connect an agent with `backstay connect`.",
    ],
  ],
  [
    "stale",
    [
      "Stale",
      { stale: true, limit: REVIEWED },
      "Nothing needs a review",
      "An entry comes here when its files change, it expires, or a newer one may correct it.",
    ],
  ],
]);

const listName = () => (LISTS.has(address.query.list) ? address.query.list : "");
const inProject = () => (address.query.project ? { projects: [address.query.project] } : {});

function top(status, firstOption) {
  const { project, q } = address.query;
  const isList = address.path === "memory" && !q;
  const lists = [...LISTS].map(([list, [name]]) => [
    name,
    to("memory", { project, list }),
    isList && list === listName(),
  ]);
  const projects = new Set([...Object.keys(status.data?.by_project ?? {}), ...checkouts.value.keys()]);
  return [
    heading("Memory", choice("Project", "project", [["", firstOption], ...projectOptions([...projects].sort())])),
    tabs("Memory", [...lists, ["Skill draft", to("memory/skill", { project }), address.path === "memory/skill"]]),
  ];
}

async function readEntries() {
  const { project, q: query, after } = address.query;
  const list = listName();
  const listing = { all_projects: !project, after, limit: PAGE + 1, ...LISTS.get(list)[1] };
  const search = project ? "hermes_codex_search" : "hermes_codex_search_chats";
  const [tool, body] = query ? [search, { query, limit: MOST_MATCHES }] : ["memory_list", listing];
  const reply = await call(tool, { ...inProject(), ...body });
  const synced = await syncedFiles(project, reply.results);
  const entries = reply.results.map((entry) => checked(entry, synced));
  if (query) return { query, entries, note: reply.note, hindrance: reply.mode_note };
  const wanted = list === "stale" ? entries.filter((entry) => entry.stale) : entries;
  // The last entry that this page has dealt with, if there may be more.
  let last = reply.cut || entries.length === listing.limit ? entries.at(-1) : null;
  if (wanted.length > PAGE) last = wanted[PAGE - 1];
  const unchecked = synced ? 0 : entries.filter((entry) => Object.keys(entry.hashes).length).length;
  return { list, entries: wanted.slice(0, PAGE), next: last?.id, unchecked };
}

function matches({ entries, note: advice, hindrance }) {
  if (!entries.length) return empty("Nothing matches", advice ?? hindrance ?? "Try other words, or another project.");
  return section({ class: "card" }, paged(entries, PAGE, entryList), note(hindrance));
}

function reviewNote(unchecked) {
  if (address.query.project) {
    const advice = "Run `backstay search WORD` in the checkout, and look again.";
    return note(unchecked && `The files of ${counted(unchecked, "entry", "entries")} could not be checked. ${advice}`);
  }
  const link = (project) => [" ", a({ href: here({ project }) }, projectName(project))];
  const links = [...checkouts.value.keys()].filter(Boolean).slice(0, 10).map(link);
  return p({ class: "soft" }, "For entries whose files have changed, choose a project.", links);
}

function listed({ list, entries, next, unchecked }) {
  const { after } = address.query;
  const [, , ...whenEmpty] = LISTS.get(list);
  const pages = nav(
    { class: "pager end", "aria-label": "Pages" },
    after ? a({ class: "button", href: here({}) }, "Newest") : null,
    next ? a({ class: "button", href: here({ after: next }) }, "Older") : null,
  );
  return [
    list === "stale" ? reviewNote(unchecked) : null,
    entries.length || after || next
      ? section(
          { class: "card" },
          entries.length ? entryList(entries) : note("None on this page."),
          after || next ? pages : null,
        )
      : empty(...whenEmpty),
  ];
}

export const Memories = {
  setup() {
    const status = load(() => call("tdai_status"));
    const found = load(readEntries);
    return () => [
      top(status, "All projects"),
      searchBox("Search memory", (query) => to("memory", { project: address.query.project, ...query })),
      loaded(found, (data) => (data.query ? matches(data) : listed(data))),
    ];
  },
};

function draft({ name, rules, text, note: advice }) {
  if (!text)
    return empty("No rules to draft from", advice ?? "Add some with `backstay memory remember TEXT --kind rule`.");
  return section(
    { class: "card" },
    div(
      { class: "row apart" },
      h2(`A skill from ${counted(rules.length, "rule")}`),
      button({ onClick: () => save("SKILL.md", text) }, "Download"),
    ),
    plainBlock(text),
    note(
      `Read it, then save it as \`~/.agents/skills/${name}/SKILL.md\`. To change a rule for good, edit it under Rules.`,
    ),
  );
}

export const Skill = {
  setup() {
    const status = load(() => call("tdai_status"));
    const drafted = load(() => call("hermes_codex_propose_skill", { ...inProject(), query: address.query.q }));
    return () => [top(status, "Rules for all projects"), searchBox("What the skill is about"), loaded(drafted, draft)];
  },
};

// What the views of memory share: an entry in a list, and holding entries against their files.

import { to } from "../core/address.js";
import { may, post } from "../core/api.js";
import { tags } from "../core/tags.js";
import { badge, details } from "../parts/layout.js";
import { projectName } from "../parts/projects.js";
import { ago } from "../parts/text.js";

const { a, li, p, ul } = tags;
const DOUBTS = { changed: "has changed since", gone: "is not among the synced files" };

export const SCOPES = {
  user: "Only you, in all projects",
  project: "Only you, in its project",
  team_project: "The team, in its project",
  team: "The team, in all projects",
};

export const isShared = ({ scope }) => scope.startsWith("team");

export function entryList(entries) {
  const item = (entry) =>
    li(
      { key: entry.id },
      a({ class: "plain clamped", href: to("memory/entry", { id: entry.id }) }, entry.content),
      details(
        entry.role ?? entry.kind,
        isShared(entry) && `shared by ${entry.name}`,
        entry.project && projectName(entry.project),
        entry.source,
        ago(entry.time),
      ),
      entry.stale ? p({ class: "small" }, badge("stale"), " ", entry.stale) : null,
    );
  return ul({ class: "list" }, entries.map(item));
}

/** The hashes of a project's files in the user's checkout as last synced; null if the stack cannot tell. */
export async function syncedFiles(project, entries) {
  const paths = [...new Set(entries.flatMap((entry) => Object.keys(entry.hashes)))];
  if (!project || !paths.length || !may("code")) return null;
  try {
    const reply = await post("v1/workspaces/hashes", { project, paths });
    return { ...reply, hashes: new Map(Object.entries(reply.hashes)) };
  } catch {
    // Memory is still worth showing. Its files then stay `unchecked`, and the page says so.
    return null;
  }
}

/** The entry, with the state of each of its files and all the reasons to doubt it. */
export function checked(entry, synced) {
  if (!synced) return entry;
  const stateOf = (path, then) => {
    if (!synced.hashes.has(path)) return "gone";
    return synced.hashes.get(path) === then ? "unchanged" : "changed";
  };
  const states = Object.entries(entry.hashes).map(([path, then]) => [path, stateOf(path, then)]);
  const doubts = states.filter(([, state]) => state in DOUBTS).map(([path, state]) => `${path} ${DOUBTS[state]}`);
  return { ...entry, files: Object.fromEntries(states), stale: [entry.stale, ...doubts].filter(Boolean).join("; ") };
}

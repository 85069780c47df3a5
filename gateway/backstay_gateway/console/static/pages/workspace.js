// What the views of code share: a workspace as it was last synced, and calls about it.

import { address, to } from "../core/address.js";
import { call, get } from "../core/api.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { choice, details, empty, heading, note, tabs } from "../parts/layout.js";
import { ago, lastPart, place } from "../parts/text.js";

const { a, code, li, ul } = tags;
// Short, so that an index that is being built soon shows its progress. The work goes on.
const CALL_SECONDS = 2;

/** A row's definition, as the graph's tools take it. */
export function symbolOf({ name, kind, file_path }) {
  return kind === "file" || name === "<module>" || name === file_path ? file_path : `${file_path}:${name}`;
}

/** A tool's note, less its advice to raise `limit`, which is for programs. */
export const caveat = (text = "") => note(text.replace(/; raise `limit` for \w+/g, ""));

export function useWorkspace() {
  const listed = load(() => get("v1/workspaces"), { every: 5 });
  // Without one in the address, it is the latest when the view opened: an agent at work elsewhere does not change it.
  let latest;
  const chosen = Vue.computed(() => {
    const workspaces = listed.data?.workspaces ?? [];
    latest ??= workspaces[0]?.workspace;
    return workspaces.find(({ workspace }) => workspace === (address.query.workspace ?? latest));
  });
  // As text, so that whoever depends on it runs again only when the snapshot has changed.
  const tree = Vue.computed(() => chosen.value && JSON.stringify(chosen.value, ["workspace", "label", "snapshot"]));
  const href = (path, query) => to(path, { workspace: chosen.value.workspace, ...query });

  function frame(workspaces, content) {
    if (!workspaces.length) {
      const advice = "Run `backstay search WORD` in a checkout, or start a connected agent there.";
      return [heading("Code"), empty("No workspace yet", advice)];
    }
    const options = workspaces.map(({ workspace, label }) => [workspace, lastPart(label) || workspace]);
    const current = chosen.value?.workspace ?? address.query.workspace;
    const title = heading(
      "Code",
      choice("Workspace", "workspace", options, current, (query) => to("code", query)),
    );
    if (!chosen.value) return [title, empty("You have no such workspace", "Each user sees their own. Choose another.")];
    const isGraph = address.path === "code/graph";
    return [
      title,
      details(chosen.value.label, ["as last synced ", ago(chosen.value.synced)]),
      tabs("Code", [
        ["Search", href("code"), !isGraph],
        ["Graph", href("code/graph"), isGraph],
      ]),
      content(),
    ];
  }

  return {
    href,
    render: (content) => (listed.data ? frame(listed.data.workspaces, content) : [heading("Code"), loaded(listed)]),

    /** `ask` gives a tool and its arguments, or nothing when there is nothing to ask. */
    load(ask) {
      return load(() => {
        const [tool, body] = ask() || [];
        if (!tool || !tree.value) return undefined;
        return call(tool, { ...body, _tree: { ...JSON.parse(tree.value), is_not_current: true } }, CALL_SECONDS);
      });
    },

    /** Definitions or their uses, each a link to its page. */
    rows(rows, nameOf = symbolOf, view = "code/symbol") {
      const doubt = (row) => row.confidence === "guessed" && "guessed by name";
      const item = (row) =>
        li(a({ href: href(view, { name: nameOf(row) }) }, code(row.name)), details(place(row), row.kind, doubt(row)));
      return ul({ class: "list tight" }, rows.map(item));
    },
  };
}

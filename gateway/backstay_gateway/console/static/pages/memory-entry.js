// One memory with where it came from, and editing, sharing, confirming and forgetting it.

import { act, ask } from "../core/actions.js";
import { address, replace, to } from "../core/address.js";
import { call, session } from "../core/api.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { back, badge, bound, card, facts, field, heading, note, submitting } from "../parts/layout.js";
import { projectName } from "../parts/projects.js";
import { ago, counted } from "../parts/text.js";
import { SCOPES, checked, entryList, isShared, syncedFiles } from "./memory-parts.js";

const { button, code, div, form, li, option, p, section, select, strong, textarea, ul } = tags;
const RELATED = {
  replaced_by: "Replaced by",
  sources: "Learned from",
  conversation: "The conversation around it",
  history: "Earlier texts",
};
// Records of what was said or done, and the digests that are made again from facts.
const NOT_EDITED = ["turn", "work", "scenario", "persona"];

async function readEntry() {
  const { id } = address.query;
  const reply = await call("memory_show", { id });
  const { project, files } = reply.entry;
  if (!project || !Object.keys(files).length) return reply;
  // The hashes of its files come only to a caller in its project.
  const { entry } = await call("memory_show", { id, projects: [project] });
  const synced = await syncedFiles(project, [entry]);
  return { ...reply, synced, entry: checked({ ...entry, project }, synced) };
}

function fileList({ entry, synced }) {
  const rows = Object.entries(entry.files).map(([path, state]) => li({ class: "row apart" }, code(path), badge(state)));
  if (!rows.length) return null;
  const against = synced
    ? p({ class: "soft small" }, `Against ${synced.label}, as synced `, ago(synced.synced))
    : note("To check them, run `backstay search WORD` in a checkout of its project.");
  return card("Its files", ul({ class: "list tight" }, rows), against);
}

export const Entry = {
  setup() {
    const origin = load(readEntry);
    // The text and the scope while they are being edited.
    const text = Vue.ref(null);
    const scope = Vue.ref("");
    Vue.watch(
      () => address.query.id,
      () => (text.value = null),
    );

    const edit = (changes, words) =>
      act("memory", async () => {
        const { entry, synced } = origin.data;
        const isVouchedFor = synced && (changes.confirm || changes.content);
        const hashes = isVouchedFor ? Object.fromEntries(synced.hashes) : {};
        const projects = entry.project ? [entry.project] : [];
        const { id } = await call("memory_edit", { id: entry.id, projects, hashes, ...changes });
        text.value = null;
        if (id === entry.id) await origin.reload();
        else replace(to("memory/entry", { id }));
        return words;
      });

    const forget = ({ id }) =>
      act("memory", async () => {
        if (
          !(await ask("Forget this memory?", "It is deleted for good, with all that was learned from it.", "Forget it"))
        )
          return;
        const { derived, note: remains = "" } = await call("hermes_codex_forget", { id });
        replace(to("memory"));
        return `Forgotten${derived.length ? `, with ${counted(derived.length, "other entry", "other entries")}` : ""}. ${remains}`;
      });

    function editor(entry) {
      const content = text.value === entry.content ? "" : text.value;
      const onSubmit = submitting(() => edit({ content, scope: scope.value }, "Saved."));
      const scopes = Object.entries(SCOPES).filter(([name]) => entry.project || !name.endsWith("project"));
      const options = scopes.map(([value, words]) => option({ value, selected: value === scope.value }, words));
      return form(
        { class: "stack", onSubmit },
        field("Text", textarea({ rows: 6, required: true, onVnodeMounted: ({ el }) => el.focus(), ...bound(text) })),
        field("Who sees it", select({ onChange: (event) => (scope.value = event.target.value) }, options)),
        div(
          { class: "row" },
          button({ class: "solid" }, "Save"),
          button({ type: "button", onClick: () => (text.value = null) }, "Discard"),
        ),
      );
    }

    function actions(entry) {
      const startEditing = () => ([text.value, scope.value] = [entry.content, entry.scope]);
      const share = () => edit({ scope: entry.scope === "project" ? "team_project" : "team" }, "Shared with the team.");
      return [
        isEditable(entry) && text.value === null && button({ onClick: startEditing }, "Edit"),
        isEditable(entry) &&
          !isShared(entry) &&
          text.value === null &&
          button({ onClick: share }, "Share with the team"),
        isOwn(entry) && button({ class: "danger", onClick: () => forget(entry) }, "Forget"),
      ];
    }

    function doubt(entry) {
      const hasExpired = entry.expires && Date.parse(entry.expires) <= Date.now();
      const confirm = () => edit({ confirm: true, expires: hasExpired ? "never" : "" }, "Confirmed.");
      return div(
        { class: "notice" },
        strong("It may no longer be true"),
        p(entry.stale),
        isEditable(entry) && button({ onClick: confirm }, "It still holds"),
      );
    }

    function whole(data) {
      const { entry } = data;
      const related = Object.entries(RELATED).filter(([name]) => data[name].length);
      return [
        heading(`Memory #${entry.id}`, entry.superseded && badge("replaced"), actions(entry)),
        entry.stale ? doubt(entry) : null,
        section(
          { class: "card" },
          text.value === null ? p({ class: "written lead" }, entry.content) : editor(entry),
          facts({
            Kind: entry.kind,
            "Seen by": SCOPES[entry.scope],
            By: entry.name ?? entry.role,
            Project: entry.project && projectName(entry.project),
            Source: entry.source,
            Conversation: entry.session_id,
            Saved: ago(entry.time),
            Expires: entry.expires && new Date(entry.expires).toLocaleString(),
            Tags: entry.tags.join(", "),
          }),
        ),
        fileList(data),
        related.map(([name, title]) => card(title, entryList(data[name]))),
      ];
    }

    return () => [back(to("memory"), "Memory"), loaded(origin, whole)];
  },
};

const isOwn = (entry) => !isShared(entry) || entry.name === session.status.user;
const isEditable = (entry) => isOwn(entry) && !entry.superseded && !NOT_EDITED.includes(entry.kind);

// Searching a workspace, and a definition with its callers.

import { address, offset } from "../core/address.js";
import { loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { card, choice, details, empty, note, paged, pager, searchBox } from "../parts/layout.js";
import { number, place, source } from "../parts/text.js";
import { caveat, symbolOf, useWorkspace } from "./workspace.js";

const { a, code, div, h2, li, section, ul } = tags;
const HITS = 10;
// The most that a search gives.
const MOST_HITS = 50;
const ROWS = 25;
const CONTENT = [
  ["", "Code"],
  ["docs", "Docs"],
  ["config", "Settings"],
  ["all", "Everything"],
];

export const Search = {
  setup() {
    const workspace = useWorkspace();
    const hits = workspace.load(() => {
      const { q: query, content } = address.query;
      return query && ["semble_search", { query, content, top_k: MOST_HITS, max_snippet_lines: 8 }];
    });
    const named = workspace.load(() => {
      const query = address.query.q;
      return query ? ["codegraph_search", { query, limit: 10 }] : ["graphify_god_nodes", { top_n: 15 }];
    });

    function hit({ file_path, start_line, snippet }) {
      const name = `${file_path}:${start_line}`;
      // Only code has definitions to go to.
      const title = address.query.content
        ? code(name)
        : a({ href: workspace.href("code/symbol", { name }) }, code(name));
      return li(title, source(snippet, start_line));
    }

    const matches = (reply) => [
      reply.results.length
        ? paged(reply.results, HITS, (shown) => ul({ class: "list" }, shown.map(hit)))
        : empty("Nothing matches", "Try other words, or search in everything."),
      note(reply.note),
    ];
    const names = ({ results }) => (results.length ? workspace.rows(results) : note("No definition was found."));

    function results() {
      const hasNames = named.failure || named.data?.results.length;
      const byName = hasNames ? card("Definitions by name", loaded(named, names)) : null;
      return div({ class: { split: hasNames } }, card("Matches", loaded(hits, matches)), byName);
    }

    return () =>
      workspace.render(() => [
        div(
          { class: "row" },
          searchBox("Search by meaning or by name", (query) =>
            workspace.href("code", { content: address.query.content, ...query }),
          ),
          choice("Search in", "content", CONTENT),
        ),
        address.query.q ? results() : card("Start with the best-connected definitions", loaded(named, names)),
      ]);
  },
};

export const Definition = {
  setup() {
    const workspace = useWorkspace();
    const symbol = () => address.query.name ?? "";
    const read = workspace.load(() => ["read_symbol", { symbol: symbol() }]);
    const explained = workspace.load(() => ["codegraph_node", { symbol: symbol(), limit: 100 }]);
    const callers = workspace.load(() => ["codegraph_callers", { symbol: symbol(), limit: ROWS, offset: offset() }]);

    const definition = ({ name, kind, file_path, start_line, source: text, is_outline }) =>
      section(
        { class: "card" },
        div(
          { class: "row apart" },
          div(h2(code(name)), details(`${file_path}:${start_line}`, kind, is_outline && "an outline, as it is long")),
          a(
            { class: "button", href: workspace.href("code/graph", { name: symbolOf({ name, kind, file_path }) }) },
            "Show in the graph",
          ),
        ),
        source(text, is_outline ? undefined : start_line),
      );

    function body(reply) {
      if (!reply.results.length)
        return card("Which one do you mean?", workspace.rows(reply.candidates, place), note(reply.note));
      const { members = [], outgoing = [] } = explained.data ?? {};
      return div(
        { class: "split" },
        div({ class: "stack" }, reply.results.map(definition)),
        div(
          { class: "stack" },
          card(callers.data ? `Callers (${number(callers.data.total)})` : "Callers", loaded(callers, callerList)),
          members.length ? card("Members", workspace.rows(members)) : null,
          outgoing.length ? card("Uses", workspace.rows(outgoing)) : null,
          explained.failure ? loaded(explained) : caveat(explained.data?.note),
        ),
      );
    }

    function callerList({ results, total, indirect, note: remarks = "" }) {
      return [
        total ? workspace.rows(results) : note("Nothing in this workspace calls it by name."),
        pager(results.length, total, ROWS),
        indirect.length ? [note("Through a method that it overrides:"), workspace.rows(indirect)] : null,
        // The pager has the counts.
        caveat(remarks.replace(/Showing \d+ of [^.]*\./, "").trim()),
      ];
    }

    return () =>
      workspace.render(() => [
        searchBox("Search by meaning or by name", (query) => workspace.href("code", query)),
        loaded(read, body),
      ]);
  },
};

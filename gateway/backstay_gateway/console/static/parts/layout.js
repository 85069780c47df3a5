// The pieces that pages are laid out with.

import { address, go, here, offset } from "../core/address.js";
import { tags } from "../core/tags.js";
import { number, place, prose } from "./text.js";

const { a, button, code, dd, div, dl, dt, form, h1, h2, header, input, label, li, nav, option, p } = tags;
const { section, select, span, strong, ul } = tags;
const TONES = {
  good: ["passed", "up", "ready", "online", "done", "valid", "unchanged"],
  bad: ["failed", "down", "revoked", "invalid", "gone"],
  warn: ["inconclusive", "escalated", "stale", "behind", "changed"],
  info: ["running", "building"],
};

export function badge(word, text = word) {
  return span({ class: ["badge", Object.keys(TONES).find((tone) => TONES[tone].includes(word))] }, text);
}

export const heading = (title, ...beside) => header({ class: "heading" }, h1(title), div({ class: "row" }, beside));
export const back = (href, name) => a({ class: "back", href }, `← ${name}`);
export const card = (title, ...content) => section({ class: "card" }, h2(title), content);
export const empty = (title, advice) => div({ class: "empty" }, strong(title), p(prose(advice)));
export const note = (text) => (text ? p({ class: "soft" }, prose(text)) : null);

/** Small print: the parts that are there, with dots between them. */
export const details = (...parts) =>
  p(
    { class: "details" },
    parts.filter(Boolean).map((part) => span(part)),
  );

export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  return dl(
    { class: "facts" },
    given.map(([name, value]) => div(dt(name), dd(value))),
  );
}

/** Each tab is `[name, href, isCurrent]`. */
export function tabs(name, entries) {
  const link = ([text, href, isCurrent]) => a({ href, "aria-current": isCurrent ? "page" : null }, text);
  return nav({ class: "tabs", "aria-label": name }, entries.map(link));
}

/** A choice that is kept in the address as `key`. Each option is `[value, text]`. */
export function choice(name, key, options, current = address.query[key] ?? "", hrefFor = here) {
  const all = options.some(([value]) => value === current) ? options : [...options, [current, current]];
  const onChange = (event) => go(hrefFor({ [key]: event.target.value }));
  const items = all.map(([value, text]) => option({ value, selected: value === current }, text));
  return select({ "aria-label": name, onChange }, items);
}

/** Its text is the address's `q`. What is being typed outlasts a refresh of the page around it. */
const SearchBox = {
  props: ["name", "hrefFor"],
  setup(props) {
    const typed = Vue.ref("");
    Vue.watch(
      () => address.query.q,
      (query) => (typed.value = query ?? ""),
      { immediate: true },
    );
    const onSubmit = submitting(() => go(props.hrefFor({ q: typed.value.trim() })));
    return () =>
      form(
        { class: "search", role: "search", onSubmit },
        input({ type: "search", "aria-label": props.name, placeholder: props.name, ...bound(typed) }),
        button({ class: "solid" }, "Search"),
      );
  },
};

export const searchBox = (name, hrefFor = here) => Vue.h(SearchBox, { name, hrefFor });
export const bound = (ref) => ({ value: ref.value, onInput: (event) => (ref.value = event.target.value) });
export const field = (name, control) => label({ class: "field" }, span(name), control);

export function submitting(work) {
  return (event) => {
    event.preventDefault();
    work();
  };
}

/** A reply may be cut short of `size`, so the next page starts after the rows that did come. */
export function pager(shown, total, size) {
  const first = offset();
  if (!first && shown >= total) return null;
  const range = shown ? `${number(first + 1)}–${number(first + shown)} of ${number(total)}` : "Past the end";
  return nav(
    { class: "pager", "aria-label": "Pages" },
    span({ class: "soft" }, range),
    first
      ? a({ class: "button", href: here({ offset: Math.max(0, Math.min(first, total) - size) }) }, "Previous")
      : null,
    first + shown < total ? a({ class: "button", href: here({ offset: first + shown }) }, "Next") : null,
  );
}

/** For a list that comes whole: one page of it, and the pager. */
export function paged(rows, size, render) {
  const shown = rows.slice(offset(), offset() + size);
  return [render(shown), pager(shown.length, rows.length, size)];
}

export function problemList(rows) {
  const item = (row) =>
    li(
      details(code(place(row)), row.test, row.code),
      row.message || row.reason ? p({ class: "written" }, row.message || row.reason) : null,
    );
  return ul({ class: "list" }, rows.map(item));
}

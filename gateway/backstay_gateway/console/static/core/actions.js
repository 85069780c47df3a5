// Things that a person does: asking first, doing it once, and saying how it went.

import { prose } from "../parts/text.js";
import { tags } from "./tags.js";

const { button, dialog, div, h2, p } = tags;
const NEWS_SECONDS = 5;
const question = Vue.shallowRef(null);
const news = Vue.shallowRef(null);
const underWay = new Set();

/** Resolves to whether the person agreed. */
export const ask = (title, text, yes) => new Promise((answer) => (question.value = { title, text, yes, answer }));

export function say(text, isFailure = false) {
  const said = (news.value = { text, isFailure });
  if (!isFailure) setTimeout(() => news.value === said && (news.value = null), NEWS_SECONDS * 1000);
}

/** `work` may return the words for its success. While it runs, more work of the same `name` is a double click. */
export async function act(name, work) {
  if (underWay.has(name)) return;
  underWay.add(name);
  news.value = null;
  try {
    const words = await work();
    if (words) say(words);
  } catch (failure) {
    say(failure.message, true);
  } finally {
    underWay.delete(name);
  }
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function confirmation({ title, text, yes, answer }) {
  const closeWith = (value) => (event) => event.target.closest("dialog").close(value);
  const onClose = (event) => {
    question.value = null;
    answer(event.target.returnValue === "yes");
  };
  return dialog(
    { "aria-labelledby": "question", onVnodeMounted: ({ el }) => el.showModal(), onClose },
    h2({ id: "question" }, title),
    p(text),
    div(
      { class: "row end" },
      button({ autofocus: true, onClick: closeWith("") }, "Keep it"),
      button({ class: "danger solid", onClick: closeWith("yes") }, yes),
    ),
  );
}

export function overlays() {
  const said = news.value;
  const dismiss = button({ onClick: () => (news.value = null) }, "Dismiss");
  return [
    question.value && confirmation(question.value),
    div({ class: "news", role: "status" }, said && !said.isFailure ? p(said.text) : null),
    said?.isFailure ? div({ class: "news bad", role: "alert" }, p(prose(said.text), " ", dismiss)) : null,
  ];
}

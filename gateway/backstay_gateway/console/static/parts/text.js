// Numbers, times and text, as people read them.

import { tags } from "../core/tags.js";

const { code, pre, span, time } = tags;
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const PATCH_LINES = [
  ["+++ ", "head"],
  ["--- ", "head"],
  ["diff ", "head"],
  ["@@", "hunk"],
  ["+", "added"],
  ["-", "removed"],
];

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;
export const lastPart = (path) => path.split("/").filter(Boolean).at(-1) ?? path;
export const place = (row) => (row.line ? `${row.file_path}:${row.line}` : row.file_path);

/** The stack's messages put commands between backticks. */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? code(part) : part));

export function ago(moment) {
  const seconds = (Date.now() - Date.parse(moment)) / 1000;
  const [unit, length] = UNITS.find(([, each]) => seconds >= each) ?? [];
  const words = unit ? RELATIVE.format(-Math.floor(seconds / length), unit) : "just now";
  return time({ datetime: moment, title: new Date(moment).toLocaleString() }, words);
}

const linesOf = (text) => text.replace(/\r?\n$/, "").split(/\r?\n/);

// It scrolls sideways, so the keyboard must be able to reach it.
const block = (children) => pre({ class: "source", tabindex: 0 }, code(children));

export const plainBlock = (text) => pre({ class: "source prose" }, code(text.trimEnd()));
export const source = (text, first) =>
  block(linesOf(text).map((line, n) => span({ "data-line": first && first + n }, line, "\n")));

export function patch(text) {
  const kindOf = (line) => PATCH_LINES.find(([start]) => line.startsWith(start))?.[1];
  return block(linesOf(text).map((line) => span({ class: kindOf(line) }, line, "\n")));
}

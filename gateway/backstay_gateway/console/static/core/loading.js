// Data that follows the address, and the one way in which waiting and failing are shown.

import { prose } from "../parts/text.js";
import { tags } from "./tags.js";

const { button, div, p, progress, strong } = tags;
const RETRY_SECONDS = { not_ready: 0.3, unavailable: 5 };
const HEADINGS = {
  not_found: "Not found",
  permission_denied: "Not allowed",
  rate_limited: "Too many requests",
  deadline_exceeded: "No answer in time",
  invalid_argument: "That cannot be looked up",
};

/**
 * Runs `read` now, and again when a reactive value that it has read before its first `await` changes.
 * `every` is the seconds until it runs again anyway, or a function that gives them from the data. A hidden tab waits.
 */
export function load(read, { every = 0 } = {}) {
  const state = Vue.shallowReactive({ data: undefined, failure: null, isOutdated: false, reload: () => run() });
  let latest = 0;
  let timer;
  let isDue = false;

  async function run() {
    const turn = ++latest;
    clearTimeout(timer);
    isDue = false;
    let outcome;
    try {
      outcome = { data: await read(), failure: null };
    } catch (failure) {
      outcome = { data: undefined, failure };
    }
    if (turn !== latest) return;
    Object.assign(state, outcome, { isOutdated: false });
    const usual = typeof every === "function" ? outcome.data && every(outcome.data) : every;
    const seconds = RETRY_SECONDS[outcome.failure?.code] ?? usual;
    if (seconds) timer = setTimeout(runIfVisible, seconds * 1000);
  }

  function runIfVisible() {
    isDue = true;
    if (!document.hidden) run();
  }

  const catchUp = () => isDue && runIfVisible();
  document.addEventListener("visibilitychange", catchUp);
  // After rendering, so that a page that is being left asks for nothing more.
  Vue.watchPostEffect(() => {
    state.isOutdated = true;
    run();
  });
  Vue.onUnmounted(() => {
    latest += 1;
    clearTimeout(timer);
    document.removeEventListener("visibilitychange", catchUp);
  });
  return state;
}

export function loaded(state, render) {
  if (state.failure) return trouble(state.failure, state.reload);
  if (state.data === undefined) return p({ class: "loading", role: "status", "aria-busy": "true" }, "Loading…");
  return [render(state.data), state.isOutdated ? div({ class: "loading anew", "aria-busy": "true" }) : null];
}

export function meter({ step, done, total }) {
  return progress({ "aria-label": step, ...(total ? { value: done, max: total } : {}) });
}

function trouble({ code, message, details = {} }, retry) {
  if (code === "not_ready") {
    const bar = meter({ step: "Working", ...details });
    return div({ class: "notice", role: "status", "aria-busy": "true" }, strong(`${details.step ?? "Working"}…`), bar);
  }
  if (code === "sync_needed") {
    const advice = "Run `backstay search WORD` in the checkout, which sends them again.";
    return div({ class: "notice", role: "alert" }, strong("The stack no longer has these files"), p(prose(advice)));
  }
  const heading = details.service ? `${details.service} is down` : (HEADINGS[code] ?? "That did not work");
  return div(
    { class: "notice bad", role: "alert" },
    strong({ class: "sentence" }, heading),
    p(prose(message)),
    button({ onClick: retry }, "Try again"),
  );
}

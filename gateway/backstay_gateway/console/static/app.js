// The frame around every page: signing in, the navigation, and the table of views.

import { act, overlays } from "./core/actions.js";
import { address, replace, to } from "./core/address.js";
import { call, may, session, signIn, signOut } from "./core/api.js";
import { load, loaded } from "./core/loading.js";
import { tags } from "./core/tags.js";
import { SignIn } from "./pages/sign-in.js";
import { empty, heading } from "./parts/layout.js";
import { learnCheckouts } from "./parts/projects.js";

const { a, button, div, header, img, main, nav, path, span, svg } = tags;
const THEME = "backstay.theme";
const LOGO = new URL("icon.svg", import.meta.url).href;

const SECTIONS = {
  overview: { title: "Overview", scope: "", icon: "M4 20V11M10 20V4M16 20v-7M21 20H3" },
  checks: { title: "Checks", scope: "code", icon: "M4 13l5 5L20 6" },
  code: { title: "Code", scope: "code", icon: "M8 7l-5 5 5 5M16 7l5 5-5 5" },
  memory: { title: "Memory", scope: "memory", icon: "M6 3h12v18l-6-5-6 5z" },
  team: { title: "Team", scope: "agency", icon: "M3 4h5v16H3zM10 4h5v10h-5zM17 4h4v13h-4z" },
  admin: { title: "Admin", scope: "admin", icon: "M12 3l8 3v6c0 4-3 7-8 9-5-2-8-5-8-9V6z" },
};

// A view's module is fetched when it is first shown. Its path starts with its section.
const VIEWS = new Map([
  ["overview", async () => (await import("./pages/overview.js")).Overview],
  ["checks", async () => (await import("./pages/checks.js")).Checks],
  ["checks/verdict", async () => (await import("./pages/checks.js")).Verdict],
  ["code", async () => (await import("./pages/code.js")).Search],
  ["code/symbol", async () => (await import("./pages/code.js")).Definition],
  ["code/graph", async () => (await import("./pages/graph.js")).Graph],
  ["memory", async () => (await import("./pages/memory.js")).Memories],
  ["memory/entry", async () => (await import("./pages/memory-entry.js")).Entry],
  ["memory/skill", async () => (await import("./pages/memory.js")).Skill],
  ["team", async () => (await import("./pages/team.js")).Board],
  ["team/task", async () => (await import("./pages/task.js")).Task],
  ["team/nodes", async () => (await import("./pages/team.js")).Nodes],
  ["team/specs", async () => (await import("./pages/team.js")).Specs],
  ["admin", async () => (await import("./pages/admin.js")).Admin],
]);

const sectionName = () => address.path.split("/")[0];

const View = {
  setup() {
    const view = load(VIEWS.get(address.path));
    return () => div({ class: "page" }, loaded(view, Vue.h));
  },
};

function page() {
  if (!VIEWS.has(address.path)) {
    return [heading("Not found"), empty("There is no page at this address", "Choose one from the menu.")];
  }
  const { title, scope } = SECTIONS[sectionName()];
  if (!may(scope)) {
    const advice = `Ask an admin for one made with \`backstay token create USER --scopes ${scope}\`.`;
    return [heading(title), empty(`Your token lacks the scope ${scope}`, advice)];
  }
  return Vue.h(View, { key: address.path });
}

function menu() {
  const link = ([name, { title, icon }]) =>
    a(
      { href: to(name), "aria-current": name === sectionName() ? "page" : null },
      svg({ viewBox: "0 0 24 24", "aria-hidden": "true" }, path({ d: icon })),
      span(title),
    );
  return nav(
    { "aria-label": "Console" },
    Object.entries(SECTIONS)
      .filter(([, { scope }]) => may(scope))
      .map(link),
  );
}

const theme = Vue.ref(localStorage.getItem(THEME) ?? "auto");
Vue.watchEffect(() => {
  document.documentElement.dataset.theme = theme.value;
  localStorage.setItem(THEME, theme.value);
});

function account() {
  const next = { auto: "light", light: "dark" }[theme.value] ?? "auto";
  return div(
    { class: "account" },
    span({ class: "user" }, session.status.user),
    button({ class: "quiet", onClick: () => (theme.value = next) }, `Theme: ${theme.value}`),
    button({ class: "quiet", onClick: () => act("sign out", signOut) }, "Sign out"),
  );
}

const focusPage = () => document.querySelector("main")?.focus({ preventScroll: true });

const Console = {
  setup() {
    // Asked again now and then, so that even a page that lies still closes when its token is revoked.
    const status = load(() => call("backstay_status"), { every: 30 });
    Vue.watchEffect(() => {
      if (status.data) session.status = status.data;
    });
    load(() => session.status && may("code") && learnCheckouts());
    return () => {
      if (!session.status)
        return main(
          { class: "alone" },
          loaded(status, () => null),
        );
      return div(
        { class: "frame" },
        header(
          { class: "side" },
          button({ class: "skip", onClick: focusPage }, "Skip to the page"),
          a({ class: "brand", href: to("overview") }, img({ src: LOGO, alt: "" }), "Backstay"),
          menu(),
          account(),
        ),
        main({ tabindex: -1 }, page()),
      );
    };
  },
};

Vue.watchEffect(() => {
  document.title = VIEWS.has(address.path) ? `${SECTIONS[sectionName()].title} · Backstay` : "Backstay";
});

// A new view is read from its top. A filter leaves the focus where it is.
Vue.watch(
  () => [address.path, address.query.id, address.query.name, address.query.offset, address.query.after].join(),
  () => {
    focusPage();
    scrollTo(0, 0);
  },
  { flush: "post" },
);

addEventListener("keydown", (event) => {
  const box = document.querySelector("input[type=search]");
  if (event.key === "/" && box && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    box.select();
  }
});

/** The address that `backstay open` makes. Its code leaves the address bar before anything else is done. */
async function useLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!location.hash.startsWith("#code=")) return;
  replace(to(link.get("page") ?? "overview"));
  await act("sign in", () => signIn({ code: link.get("code") }));
}

addEventListener("hashchange", useLink);
await useLink();
Vue.createApp({
  render: () => [session.key ? Vue.h(Console, { key: session.key }) : Vue.h(SignIn, { logo: LOGO }), overlays()],
}).mount("#app");

// Tokens, and a backup to download.

import { act, ask, save, say } from "../core/actions.js";
import { get, post, request } from "../core/api.js";
import { load, loaded } from "../core/loading.js";
import { tags } from "../core/tags.js";
import { badge, bound, card, details, empty, field, heading, note, paged, submitting } from "../parts/layout.js";
import { ago, counted } from "../parts/text.js";

const { button, code, div, fieldset, form, input, label, legend, li, p, strong, ul } = tags;
const PAGE = 20;
const BACKUP_SECONDS = 1800;

function backUp() {
  return act("backup", async () => {
    say("Making the backup…");
    const response = await request("GET", "v1/backup", { seconds: BACKUP_SECONDS });
    const [, name] = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"));
    save(name, await response.blob());
    return `Saved ${name}.`;
  });
}

function secret({ user, token }) {
  const copy = () => act("copy", () => navigator.clipboard.writeText(token).then(() => "Copied."));
  return div(
    { class: "notice", role: "status" },
    strong(`The token of ${user}`),
    p(code({ class: "secret" }, token)),
    p("Copy it now. It is not stored, and cannot be shown again."),
    // Browsers have none over plain HTTP.
    navigator.clipboard ? button({ onClick: copy }, "Copy") : null,
  );
}

export const Admin = {
  setup() {
    const listed = load(() => get("v1/tokens"));
    const user = Vue.ref("");
    // The boxes that were clicked. The others are as a new token has them by default.
    const clicked = Vue.reactive({});
    const made = Vue.shallowRef(null);
    const allScopes = () => [...listed.data.scopes, "metrics", "admin"];
    const isChosen = (scope) => clicked[scope] ?? listed.data.scopes.includes(scope);

    const create = () =>
      act("create", async () => {
        const scopes = allScopes().filter(isChosen);
        if (!scopes.length) throw new Error("Choose at least one scope.");
        made.value = { ...(await post("v1/tokens", { user: user.value, scopes })), user: user.value };
        user.value = "";
        await listed.reload();
      });

    const revoke = ({ id, user }) =>
      act("revoke", async () => {
        const effect = "Its agents and its sessions of this console lose access at once. This cannot be undone.";
        if (!(await ask(`Revoke the token ${id} of ${user}?`, effect, "Revoke the token"))) return;
        await post("v1/tokens/revoke", { id });
        await listed.reload();
        return `The token ${id} is revoked.`;
      });

    function row(token) {
      const rate = token.rate_limit && `${counted(token.rate_limit, "call")} a minute`;
      const quota = token.quota && counted(token.quota, "byte");
      return li(
        { class: "row apart", key: token.id },
        div(strong(token.user), details(code(token.id), token.scopes, rate, quota, ["made ", ago(token.created)])),
        token.revoked
          ? badge("revoked")
          : button({ class: "danger", "aria-label": `Revoke ${token.id}`, onClick: () => revoke(token) }, "Revoke"),
      );
    }

    const tokens = (reply) =>
      reply.tokens.length
        ? paged([...reply.tokens].reverse(), PAGE, (shown) => ul({ class: "list" }, shown.map(row)))
        : empty("No tokens yet", "The stack's own admin token is not listed. Make one for each person, and each node.");

    const box = (scope) =>
      label(
        input({
          type: "checkbox",
          checked: isChosen(scope),
          onChange: (event) => (clicked[scope] = event.target.checked),
        }),
        scope,
      );

    const newToken = () =>
      form(
        { class: "stack", onSubmit: submitting(create) },
        field("User", input({ required: true, maxlength: 100, autocomplete: "off", ...bound(user) })),
        fieldset({ class: "row" }, legend("Scopes"), allScopes().map(box)),
        div(button({ class: "solid" }, "Make a token")),
      );

    return () => [
      heading("Admin"),
      div(
        { class: "split" },
        card("Tokens", loaded(listed, tokens)),
        div(
          { class: "stack" },
          card("New token", listed.data && newToken(), made.value && secret(made.value)),
          card(
            "Backup",
            note(
              "Everyone's tokens, memory, rewinds, tasks and verdicts, not encrypted. `backstay restore FILE` loads it.",
            ),
            div(button({ onClick: backUp }, "Download a backup")),
          ),
        ),
      ),
    ];
  },
};

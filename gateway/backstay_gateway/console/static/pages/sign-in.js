// For a browser that has no session.

import { act } from "../core/actions.js";
import { session, signIn } from "../core/api.js";
import { tags } from "../core/tags.js";
import { bound, field, note, submitting } from "../parts/layout.js";

const { button, form, h1, img, input, main, p } = tags;

export const SignIn = {
  props: ["logo"],
  setup(props) {
    const token = Vue.ref("");
    const onSubmit = submitting(() => act("sign in", () => signIn({ token: token.value })));
    return () =>
      main(
        { class: "alone" },
        form(
          { class: "card", onSubmit },
          img({ src: props.logo, alt: "", width: 40, height: 40 }),
          h1("Sign in to Backstay"),
          session.ended ? p({ class: "notice", role: "alert" }, session.ended) : null,
          note("Run `backstay open` in a terminal, or paste a token."),
          field(
            "Token",
            input({ type: "password", required: true, autocomplete: "current-password", ...bound(token) }),
          ),
          button({ class: "solid" }, "Sign in"),
        ),
      );
  },
};

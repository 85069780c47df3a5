// Calls to the gateway's public tools and routes, and the session under which they are made.

import { queryString } from "./address.js";

// Half of the session's secret. The other half is a cookie, which scripts cannot read.
const KEY = "backstay.session";
const DEFAULT_SECONDS = 20;

export const session = Vue.shallowReactive({ key: localStorage.getItem(KEY), status: null, ended: "" });

// Signing in or out in one tab does so in all.
addEventListener("storage", (event) => {
  if (event.key === KEY) Object.assign(session, { key: event.newValue, status: null });
});

export class Failure extends Error {
  constructor({ code, message, details = {} }) {
    super(message);
    Object.assign(this, { code, details });
  }
}

const unreachable = () =>
  new Failure({
    code: "unavailable",
    message: "The gateway does not answer. Check your connection, or start the stack with `backstay serve`.",
    details: { service: "gateway" },
  });

function setKey(key, ended = "") {
  if (key) localStorage.setItem(KEY, key);
  else localStorage.removeItem(KEY);
  Object.assign(session, { key, ended, status: null });
}

export async function request(method, path, { body, seconds = DEFAULT_SECONDS } = {}) {
  const key = session.key;
  const headers = { "Content-Type": "application/json", "X-Backstay-Session": key, "X-Backstay-Timeout": seconds };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), cache: "no-store" }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  // A proxy's own error page is not JSON.
  const { error } = await response.json().catch(() => ({}));
  if (!error) throw unreachable();
  if (response.status === 401 && path.startsWith("v1/") && key === session.key) setKey(null, error.message);
  throw new Failure(error);
}

export const get = async (path, query = {}) => (await request("GET", path + queryString(query))).json();
export const post = async (path, body, seconds) => (await request("POST", path, { body, seconds })).json();
export const call = (tool, body = {}, seconds) => post(`v1/tools/${tool}`, body, seconds);

/** `credential` has a `token`, or the `code` of a link. */
export async function signIn(credential) {
  setKey((await post("console/session", credential)).key);
}

export async function signOut() {
  try {
    await request("DELETE", "console/session");
  } catch (failure) {
    if (failure.code !== "unauthenticated") throw failure;
  }
  setKey(null);
}

export const may = (scope) => !scope || session.status.scopes.some((held) => held === scope || held === "admin");

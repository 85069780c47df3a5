// The view is named after `#`, as in `#/team/task?id=iss-001`. That part reaches no server, and so no log.

function read() {
  const [path, ...rest] = location.hash.replace(/^#\/?/, "").split("?");
  return {
    path: path.replace(/\/$/, "") || "overview",
    query: Object.fromEntries(new URLSearchParams(rest.join("?"))),
  };
}

export const address = Vue.reactive(read());
addEventListener("hashchange", () => Object.assign(address, read()));

export function queryString(values) {
  const text = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return text ? `?${text}` : "";
}

export const to = (path, query = {}) => `#/${path}${queryString(query)}`;

/** This view with other values. A list goes back to its first page, unless `changes` says which. */
export const here = (changes) => to(address.path, { ...address.query, offset: "", after: "", ...changes });

export function go(hash) {
  location.hash = hash;
}

/** Like `go`, but the present address leaves the browser's history. */
export function replace(hash) {
  history.replaceState(null, "", hash);
  Object.assign(address, read());
}

export const offset = () => Math.max(0, Number.parseInt(address.query.offset, 10) || 0);

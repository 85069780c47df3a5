// Names for projects. A project's key is its remote, or else `commit:ID` or `path:FOLDER`.

import { get } from "../core/api.js";
import { lastPart } from "./text.js";

/** The folder's name of each project that the user has a checkout of. */
export const checkouts = Vue.shallowRef(new Map());

export async function learnCheckouts() {
  const { workspaces } = await get("v1/workspaces");
  checkouts.value = new Map(workspaces.reverse().map(({ project, label }) => [project, lastPart(label)]));
}

export function projectName(key) {
  if (key.startsWith("commit:")) return checkouts.value.get(key) ?? `commit ${key.slice(7, 15)}`;
  return key.replace(/^path:/, "") || "No project";
}

export const projectOptions = (keys) => keys.filter(Boolean).map((key) => [key, projectName(key)]);

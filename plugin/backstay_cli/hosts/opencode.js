// Passes OpenCode's hooks to backstay-hook. `backstay connect opencode` writes this file, after PROGRAM and VARIABLES.
import { execFile } from "node:child_process";

const HEARD = ["bash", "read", "edit", "multiedit", "write", "patch", "apply_patch"];
const MOST_MILLISECONDS = 45_000;
const MOST_BYTES = 16_000_000;

// Whatever goes wrong, the answer is empty and OpenCode carries on.
function tell(payload) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...VARIABLES }, timeout: MOST_MILLISECONDS, maxBuffer: MOST_BYTES };
    const child = execFile(PROGRAM, ["opencode"], options, (error, output) => resolve(error ? "" : output));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));
}

function textOf(parts) {
  return parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n");
}

export const Backstay = async ({ client, directory }) => {
  // By session: the one that started it, if it is a subagent's.
  const parents = new Map();
  // By session: the first message of the turn that is under way.
  const working = new Map();
  // The sessions that have had a prompt, and those compacted since their last.
  const seen = new Set();
  const compacted = new Set();

  function where(id) {
    let session = id;
    while (parents.has(session)) session = parents.get(session);
    return { session, agent: session === id ? "" : id, cwd: directory };
  }

  async function endTurn(id) {
    const messages = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data ?? [];
    const last = messages.at(-1);
    // A turn that the user has stopped stays stopped.
    if (last?.info.role !== "assistant" || last.info.error) return;
    const reply = await tell({ event: "idle", ...where(id), text: textOf(last.parts) });
    if (reply.notice) await client.tui.showToast({ body: { message: reply.notice, variant: "warning" } });
    if (reply.objection && !working.has(id)) {
      const { agent, providerID, modelID } = last.info;
      const body = { agent, model: { providerID, modelID }, parts: [{ type: "text", text: reply.objection }] };
      await client.session.promptAsync({ path: { id }, body });
    }
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      // A subagent's brief is not the user's words, and begins no turn.
      if (parents.has(sessionID)) return;
      const facts = { is_first: !seen.has(sessionID), was_compacted: compacted.delete(sessionID) };
      seen.add(sessionID);
      const turn = working.get(sessionID) ?? message.id;
      working.set(sessionID, turn);
      const reply = await tell({ event: "prompt", ...where(sessionID), ...facts, turn, text: textOf(parts) });
      if (reply.context) {
        // Parts are ordered by their ids.
        const id = `${parts.at(-1).id}b`;
        parts.push({ id, sessionID, messageID: message.id, type: "text", text: reply.context, synthetic: true });
      }
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      // An MCP tool's result has parts, and this one has its own verdict, so nothing is added to it.
      if (tool === "backstay_edit_symbol") await tell({ event: "tool", ...where(sessionID), tool, arguments: args, output: result });
      if (!HEARD.includes(tool)) return;
      const { exit: exit_code, outputPath: file } = result.metadata ?? {};
      const facts = { tool, arguments: args, output: result.output, exit_code, file };
      const reply = await tell({ event: "tool", ...where(sessionID), ...facts });
      result.output = [reply.output ?? result.output, reply.context].filter(Boolean).join("\n\n");
    },

    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type === "session.compacted") compacted.add(properties.sessionID);
      if (type === "session.idle" && working.delete(properties.sessionID)) await endTurn(properties.sessionID).catch(() => {});
    },
  };
};

// Answers requests that are framed as a language server's are, one at a time.
"use strict";

module.exports = function serve(answer) {
  const send = process.stdout.write.bind(process.stdout);
  // A plugin that prints would break the framing.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  let unread = Buffer.alloc(0);
  let queue = Promise.resolve();

  async function reply({ id, params }) {
    let outcome;
    try {
      outcome = { result: await answer(params) };
    } catch (error) {
      outcome = { error: { code: -32603, message: String(error?.message ?? error) } };
    }
    const body = JSON.stringify({ jsonrpc: "2.0", id, ...outcome });
    send(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  process.stdin.on("end", () => process.exit());
  process.stdin.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let gap; (gap = unread.indexOf("\r\n\r\n")) >= 0; ) {
      const end = gap + 4 + Number(/Content-Length: *(\d+)/i.exec(unread.toString("ascii", 0, gap))[1]);
      if (unread.length < end) return;
      const request = JSON.parse(unread.toString("utf8", gap + 4, end));
      unread = unread.subarray(end);
      queue = queue.then(() => reply(request));
    }
  });
};

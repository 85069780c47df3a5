// Type-checks the projects of one mirror, and writes nothing. Its arguments: the kind of compiler, and its package.
//
// A request has `config`, the tsconfig to check; `overlay`, texts that stand in for files; `only`, the files to report
// on, or null for all; `settings`, a hash of those; and `shape`, which differs whenever an import could resolve
// differently.
"use strict";
const path = require("node:path");

const KEPT_PROGRAMS = 12;
const overlay = new Map();
const compiler = require(`./${process.argv[2]}.cjs`)(process.argv[3], overlay);
// By config, the last answer and all the files that it rests on.
const answers = new Map();
// The configs whose programs are in memory, least recently used first.
const open = new Set();
let shape, settings;

require("./serve.cjs")((request) => {
  const changed = request.changed.map((name) => path.resolve(name));
  if (request.shape !== shape) {
    for (const name of overlay.keys()) changed.push(name);
    overlay.clear();
    answers.clear();
    compiler.reshape(request.settings !== settings);
    ({ shape, settings } = request);
  }
  for (const [name, text] of Object.entries(request.overlay)) {
    const file = path.resolve(name);
    if (overlay.get(file) !== text) changed.push(file);
    overlay.set(file, text);
  }
  compiler.forget(changed);
  for (const [config, { inputs }] of answers) {
    if (changed.some((file) => file === config || inputs.has(file))) answers.delete(config);
  }

  const config = path.resolve(request.config);
  const only = request.only?.map((name) => path.resolve(name));
  if (!answers.has(config) || answers.get(config).only !== String(only)) {
    open.delete(config);
    open.add(config);
    const { inputs, checked, problems } = compiler.check(config, only);
    answers.set(config, { inputs: new Set(inputs), only: String(only), reply: { checked, problems } });
    if (open.size > KEPT_PROGRAMS) {
      const [oldest] = open;
      open.delete(oldest);
      compiler.close(oldest);
    }
  }
  return answers.get(config).reply;
});

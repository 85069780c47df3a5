// TypeScript 7, through its API. It keeps files parsed, but checks a project anew after each edit.
"use strict";
const { createRequire } = require("node:module");
const path = require("node:path");

const ERROR = 1;

function flattened({ text, messageChain = [] }, depth = 0) {
  return ["  ".repeat(depth) + text, ...messageChain.map((next) => flattened(next, depth + 1))].join("\n");
}

function described(found, isSyntax) {
  return found
    .filter(({ category }) => category === ERROR)
    .map((each) => ({ file: each.fileName, ...each.startPosition, code: each.code, text: flattened(each), isSyntax }));
}

module.exports = function native(folder, overlay) {
  const load = createRequire(path.join(folder, "package.json"));
  const { API } = load("typescript/sync");
  const { useOS, noop } = load("typescript/fs").serverFS;
  const fs = {
    readFile: (file) => overlay.get(file) ?? useOS,
    fileExists: (file) => overlay.has(file) || useOS,
    directoryExists: useOS,
    getAccessibleEntries: useOS,
    realpath: useOS,
    stat: useOS,
    writeFile: noop,
    removeFile: noop,
  };
  let api, snapshot;
  let changed = [];

  function update(changes) {
    const old = snapshot;
    snapshot = old.update({ ...changes, fileNotifications: { changed } });
    changed = [];
    old.dispose();
  }

  function check(config, only) {
    const known = snapshot.getConfiguredProject(config);
    update(known ? { ensurePrograms: [known.id] } : { openProjects: [config] });
    const { program } = snapshot.getConfiguredProject(config);
    const options = program.getCompilerOptions();
    const inputs = program.getSourceFileNames().filter((name) => !name.includes("/node_modules/"));
    const wanted = only ? inputs.filter((name) => only.includes(name)) : inputs;
    const found = [...program.getConfigFileParsingDiagnostics(), ...program.getProgramDiagnostics()];
    if (wanted.length) {
      found.push(...program.getSemanticDiagnostics(wanted), ...program.getGlobalDiagnostics());
      if (options.declaration || options.composite) found.push(...program.getDeclarationDiagnostics(wanted));
    }
    const syntax = wanted.length ? program.getSyntacticDiagnostics(wanted) : [];
    return {
      inputs,
      checked: wanted.filter((name) => options.checkJs || !/\.[cm]?jsx?$/.test(name)),
      problems: [...described(syntax, true), ...described(found, false)],
    };
  }

  return {
    check,
    forget(files) {
      changed = changed.concat(files);
    },
    close(config) {
      if (snapshot.getConfiguredProject(config)) update({ closeProjects: [config] });
    },
    reshape() {
      api?.close();
      api = new API({ cwd: process.cwd(), fs });
      snapshot = api.createSnapshot();
    },
  };
};

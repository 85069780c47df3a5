// TypeScript 6 and older, through the builder that `tsc --incremental` uses.
"use strict";
const { createHash } = require("node:crypto");
const path = require("node:path");

module.exports = function classic(folder, overlay) {
  const ts = require(path.join(folder, "lib/typescript.js"));
  const registry = ts.createDocumentRegistry();
  const hash = (text) => createHash("sha256").update(text).digest("hex");
  const system = {
    ...ts.sys,
    readFile: (file) => overlay.get(file) ?? ts.sys.readFile(file),
    fileExists: (file) => overlay.has(file) || ts.sys.fileExists(file),
    onUnRecoverableConfigFileDiagnostic(problem) {
      throw new Error(ts.flattenDiagnosticMessageText(problem.messageText, "\n"));
    },
  };
  // By file, and then by the options that it was parsed under. Projects share them.
  const parsed = new Map();
  const projects = new Map();

  function hostFor(options) {
    const settings = registry.getKeyForCompilationSettings(options);
    return Object.assign(ts.createCompilerHost(options), {
      readFile: system.readFile,
      fileExists: system.fileExists,
      writeFile() {},
      useSourceOfProjectReferenceRedirect: () => true,
      getSourceFile(file, language) {
        const key = `${settings} ${language.impliedNodeFormat}`;
        if (!parsed.has(file)) parsed.set(file, new Map());
        if (!parsed.get(file).has(key)) {
          const text = system.readFile(file);
          if (text === undefined) return undefined;
          parsed.get(file).set(key, Object.assign(ts.createSourceFile(file, text, language), { version: hash(text) }));
        }
        return parsed.get(file).get(key);
      },
    });
  }

  function described(found, isSyntax) {
    return found
      .filter(({ category }) => category === ts.DiagnosticCategory.Error)
      .map(({ file, start, code, messageText }) => ({
        file: file?.fileName,
        ...(file && start !== undefined ? file.getLineAndCharacterOfPosition(start) : {}),
        code,
        text: ts.flattenDiagnosticMessageText(messageText, "\n"),
        isSyntax,
      }));
  }

  function check(config, only) {
    const settings = ts.getParsedCommandLineOfConfigFile(config, undefined, system);
    const { options, fileNames: rootNames, projectReferences } = settings;
    const old = projects.get(config);
    // An old program would lend the new one its resolved imports.
    const oldProgram = old?.isReshaped ? undefined : old?.builder.getProgram();
    const program = ts.createProgram({ rootNames, options, projectReferences, host: hostFor(options), oldProgram });
    const builderHost = { createHash: hash, useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames };
    const builder = ts.createSemanticDiagnosticsBuilderProgram(program, builderHost, old?.builder);
    const sources = program.getSourceFiles().filter(({ fileName }) => !fileName.includes("/node_modules/"));
    const wanted = only ? sources.filter(({ fileName }) => only.includes(fileName)) : sources;
    const isWanted = new Set(wanted);

    // The builder keeps no errors of declarations, so they are looked for again in whatever it checks again.
    const suspects = new Set(old?.undeclarable);
    const isSkipped = (file) => !isWanted.has(file);
    for (let next; (next = builder.getSemanticDiagnosticsOfNextAffectedFile(undefined, isSkipped)); ) {
      for (const file of next.affected.fileName ? [next.affected] : wanted) suspects.add(file.fileName);
    }
    const semantic = wanted.flatMap((file) => builder.getSemanticDiagnostics(file));
    const declared = options.declaration || options.composite ? wanted.filter((f) => suspects.has(f.fileName)) : [];
    const undeclarable = declared.flatMap((file) => program.getDeclarationDiagnostics(file));
    projects.set(config, { builder, undeclarable: undeclarable.map(({ file }) => file?.fileName) });

    const ofSettings = [...ts.getConfigFileParsingDiagnostics(settings), ...program.getOptionsDiagnostics()];
    const isTyped = (name) => options.checkJs || !/\.[cm]?jsx?$/.test(name);
    return {
      inputs: sources.map(({ fileName }) => fileName),
      checked: wanted.map(({ fileName }) => fileName).filter(isTyped),
      problems: [
        ...described(wanted.flatMap((file) => program.getSyntacticDiagnostics(file)), true),
        ...described([...ofSettings, ...program.getGlobalDiagnostics(), ...semantic, ...undeclarable], false),
      ],
    };
  }

  return {
    check,
    forget: (files) => files.forEach((file) => parsed.delete(file)),
    close: (config) => projects.delete(config),
    reshape(isReconfigured) {
      // A builder notices files that come and go, but not every change of settings.
      if (isReconfigured) projects.clear();
      for (const project of projects.values()) project.isReshaped = true;
    },
  };
};

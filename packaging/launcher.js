#!/usr/bin/env node
// Starts the native binary that npm chose for this machine. Hooks never come through here:
// `forestall install` registers the binary itself.
"use strict";

const { spawnSync } = require("node:child_process");

const name = `forestall-${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${name}/bin/forestall${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  const isBuilt = name in require("../package.json").optionalDependencies;
  const advice = isBuilt ? "Install again without --omit=optional" : "Build Forestall from source with cargo";
  console.error(`error: the package ${name} is not installed. ${advice}.`);
  process.exit(1);
}

const { error, signal, status } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (error) console.error(`error: ${binary} could not be started: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exit(status ?? 1);

// Finding and running programs. In an untrusted workspace, none of the workspace's is found.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { folders } from "../places";

export const SUFFIX = process.platform === "win32" ? ".exe" : "";

/** The program that the setting `codecairn.path` names. Throws if it names none that exists. */
export function configuredProgram(): string | undefined {
  const settings = vscode.workspace.getConfiguration("codecairn");
  const named = vscode.workspace.isTrusted
    ? settings.get<string>("path")
    : settings.inspect<string>("path")?.globalValue;
  if (!named?.trim()) return undefined;
  const base = folders()[0]?.uri.fsPath ?? os.homedir();
  const given = named
    .trim()
    .replace(/^~(?=[\\/])/, () => os.homedir())
    .replace("${workspaceFolder}", () => base);
  const file = path.resolve(base, given);
  const found = /[\\/]/.test(given) ? [file, file + SUFFIX].find(canRun) : findProgram(given);
  if (found) return found;
  const trust = vscode.workspace.isTrusted ? "" : " outside this untrusted workspace";
  throw new Error(`The setting codecairn.path names ${given}, which is not a program${trust}.`);
}

/** On PATH, or where uv and pipx put programs: a desktop's PATH often lacks those folders. */
export function findProgram(name: string): string | undefined {
  const { PATH = "", UV_TOOL_BIN_DIR, PIPX_BIN_DIR, XDG_BIN_HOME, XDG_DATA_HOME } = process.env;
  const places = [
    ...PATH.split(path.delimiter),
    UV_TOOL_BIN_DIR,
    PIPX_BIN_DIR,
    XDG_BIN_HOME,
    XDG_DATA_HOME && path.join(XDG_DATA_HOME, "..", "bin"),
    path.join(os.homedir(), ".local", "bin"),
    ...(process.platform === "darwin" ? ["/opt/homebrew/bin", "/usr/local/bin"] : []),
  ];
  return places
    .flatMap((place) => (place && path.isAbsolute(place) ? path.join(place, name + SUFFIX) : []))
    .find(canRun);
}

/** The program's output. A failure's message is the end of what it said. */
export function run(
  program: string,
  args: string[],
  log: vscode.LogOutputChannel,
  signal?: AbortSignal,
): Promise<{ stdout: string; stderr: string }> {
  log.info(`Running ${[program, ...args].join(" ")}`);
  return new Promise((resolve, reject) => {
    // Started in a project, Python and uv would read that project's files.
    execFile(program, args, { cwd: os.homedir(), signal }, (error, stdout, stderr) => {
      if (stdout || stderr) log.info((stdout + stderr).trim());
      if (!error) return resolve({ stdout, stderr });
      const said = stderr.trim().split(/\r?\n/).slice(-3).join(" ");
      reject(new Error(said.replace(/^codecairn: /, "") || error.message));
    }).stdin?.end();
  });
}

function canRun(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile() && (vscode.workspace.isTrusted || !isInWorkspace(file));
  } catch {
    return false;
  }
}

function isInWorkspace(file: string): boolean {
  return [file, fs.realpathSync(file)].some((each) =>
    vscode.workspace.getWorkspaceFolder(vscode.Uri.file(each)),
  );
}

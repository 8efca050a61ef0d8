// The extension's own copy of codecairn, installed from the wheel in the .vsix.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import * as path from "node:path";
import { pathToFileURL } from "node:url";
import * as vscode from "vscode";
import { findProgram, run, SUFFIX } from "./programs";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";

export class OwnCopy {
  private readonly packed: string;
  /** The same for every version, because agents' configurations hold the program's path. */
  private readonly folder: string;
  private readonly stamp: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.packed = context.asAbsolutePath(path.join("dist", "server"));
    this.folder = path.join(context.globalStorageUri.fsPath, "server");
    this.stamp = path.join(this.folder, "installed-wheel.txt");
  }

  /** The program, if an installation has finished. */
  get program(): string | undefined {
    const program = this.script("codecairn");
    return fs.existsSync(this.stamp) && fs.existsSync(program) ? program : undefined;
  }

  get isOutdated(): boolean {
    return this.program !== undefined && fs.readFileSync(this.stamp, "utf8") !== this.digest();
  }

  async install(): Promise<void> {
    const location = vscode.ProgressLocation.Notification;
    const options = { location, title: "Installing codecairn", cancellable: true };
    await vscode.window.withProgress(options, async (_, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      for (const [program, args] of await this.steps()) {
        await run(program, args, this.log, cancel.signal);
      }
      fs.writeFileSync(this.stamp, this.digest());
    });
  }

  private async steps(): Promise<[string, string[]][]> {
    const python = this.script("python");
    // As a plain path, a constraints file would be split at its spaces.
    const locked = pathToFileURL(path.join(this.packed, "constraints.txt")).href;
    const install = ["pip", "install", "--constraint", locked, this.wheel()];
    const fresh = this.program ? [] : ["--clear"];
    const uv = findProgram("uv");
    if (uv) {
      const keep = this.program ? ["--allow-existing"] : fresh;
      return [
        [uv, ["venv", "--no-project", "--python", ">=3.11", ...keep, this.folder]],
        [uv, [...install, "--python", python, "--reinstall-package", "codecairn"]],
      ];
    }
    return [
      [await this.recentPython(), ["-m", "venv", ...fresh, this.folder]],
      [python, ["-m", ...install]],
      [python, ["-m", ...install, "--force-reinstall", "--no-deps"]],
    ];
  }

  private async recentPython(): Promise<string> {
    for (const python of PYTHONS.flatMap((name) => findProgram(name) ?? [])) {
      if (await run(python, ["-c", IS_RECENT], this.log).catch(() => false)) return python;
    }
    throw new Error("Neither uv nor Python 3.11 or later was found. Install one of them.");
  }

  private script(name: string): string {
    return path.join(this.folder, process.platform === "win32" ? "Scripts" : "bin", name + SUFFIX);
  }

  private wheel(): string {
    const files = fs.existsSync(this.packed) ? fs.readdirSync(this.packed) : [];
    const name = files.find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build holds no wheel. Build it with scripts/build-vsix.");
    return path.join(this.packed, name);
  }

  private digest(): string {
    return createHash("sha256").update(fs.readFileSync(this.wheel())).digest("hex");
  }
}

// The life of the language client. One serves all the folders of a window.

import * as os from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, State } from "vscode-languageclient/node";
import { messageOf, plain } from "../messages";
import { folders } from "../places";
import type { MemoRef, Project, Result } from "../protocol";
import { OwnCopy } from "./copy";
import { configuredProgram, findProgram, run } from "./programs";

export type ServerState =
  | { name: "stopped" | "starting" | "missing" }
  | { name: "failed"; reason: string }
  | { name: "running"; projects: Project[] };

const SWITCHES = ["hover", "codeLens", "diagnostics", "navigation"];
// A first launch from a checkout sets up its environment.
const VERSION_TIMEOUT_MS = 300_000;
const LAST_WORDS_MS = 2000;

/** The stock client announces a failure in three notifications, none of which says what to do. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  state: ServerState = { name: "stopped" };
  /** The program in use, once it is known to run. */
  program: { path: string; version: string } | undefined;

  private readonly stateChanged = new vscode.EventEmitter<void>();
  private readonly memosChanged = new vscode.EventEmitter<void>();
  private readonly indexChanged = new vscode.EventEmitter<void>();
  private readonly retracted = new vscode.EventEmitter<MemoRef>();
  readonly onState = this.stateChanged.event;
  readonly onMemos = this.memosChanged.event;
  readonly onIndex = this.indexChanged.event;
  readonly onRetracted = this.retracted.event;

  private readonly copy: OwnCopy;
  private client: LanguageClient | undefined;
  /** What the program itself said was wrong, which tells more than a broken connection does. */
  private complaint = "";
  /** Settles when the program's standard error has been read to its end. */
  private lastWords = Promise.resolve();
  private turn = Promise.resolve();

  constructor(
    context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
  ) {
    this.copy = new OwnCopy(context, log);
  }

  /** Restarts take turns, so two cannot leave two clients running. */
  restart({ install = false } = {}): Promise<void> {
    return (this.turn = this.turn.then(async () => {
      await this.stop();
      if (!folders().length) return;
      this.enter({ name: "starting" });
      await this.start(install).catch((error) => this.fail(messageOf(error)));
    }));
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(messageOf(error)));
    this.enter({ name: "stopped" });
  }

  async request<T>(method: string, params: object): Promise<T> {
    await this.turn;
    if (!folders().length) throw new Error("Open a project's folder first.");
    if (!this.client) throw new Error('The server is not running. Run "codecairn: Restart".');
    return this.client.sendRequest<T>(`codecairn/${method}`, params);
  }

  async tool<T>(root: string, name: string, args: object = {}): Promise<T & Result> {
    const options = { location: vscode.ProgressLocation.Window, title: "codecairn" };
    return vscode.window.withProgress(options, () =>
      this.request<T & Result>("tool", { root, name, arguments: args }),
    );
  }

  private async start(install: boolean): Promise<void> {
    this.program = undefined;
    if (install) await this.copy.install();
    const path = configuredProgram() ?? findProgram("codecairn") ?? (await this.updatedCopy());
    if (!path) return void this.offerInstall();
    this.program = { path, version: await this.versionOf(path) };
    const client = this.clientFor(path);
    this.complaint = "";
    await client.start().catch(async (error) => {
      // A broken pipe can be noticed before the program's last words have been read.
      await Promise.race([this.lastWords, delay(LAST_WORDS_MS)]);
      throw new Error(this.complaint || messageOf(error));
    });
    if (!client.isRunning()) throw new Error(this.complaint || "It ended as it started.");
    this.client = client;
    client.onDidChangeState(({ newState }) => {
      if (this.client === client && newState === State.Stopped) this.fail("It ended unexpectedly.");
    });
    if (this.state.name === "starting") this.enter({ name: "running", projects: [] });
  }

  private async updatedCopy(): Promise<string | undefined> {
    if (this.copy.isOutdated) {
      await this.copy.install().catch((error) => {
        const text = `codecairn could not be updated, so the older copy is used. ${messageOf(error)}`;
        void vscode.window.showWarningMessage(plain(text));
      });
    }
    return this.copy.program;
  }

  private async versionOf(path: string): Promise<string> {
    const limit = AbortSignal.timeout(VERSION_TIMEOUT_MS);
    const { stdout } = await run(path, ["--version"], this.log, limit).catch((error) => {
      throw new Error(`${path} does not run: ${messageOf(error)}`);
    });
    const version = /^codecairn (\S+)/m.exec(stdout)?.[1];
    if (!version) throw new Error(`${path} is some other program.`);
    return version;
  }

  private clientFor(command: string): LanguageClient {
    const settings = vscode.workspace.getConfiguration("codecairn");
    const switches = Object.fromEntries(SWITCHES.map((name) => [name, settings.get(name)]));
    const launch = { command, args: ["--lsp"], options: { cwd: os.homedir() } };
    const follow = (input: NodeJS.ReadableStream) =>
      createInterface({ input }).on("line", (line) => {
        this.log.info(line);
        this.complaint ||= /^(?:codecairn|note): (.*?)(?: Meanwhile .*)?$/.exec(line)?.[1] ?? "";
      });
    const client = new QuietClient("codecairn", "codecairn", launch, {
      documentSelector: [{ scheme: "file" }],
      // The extension offers Rename itself, so that it can rank below the language's own.
      initializationOptions: { ...switches, rename: false, status: true, clientCommands: true },
      synchronize: { configurationSection: "codecairn" },
      outputChannel: this.log,
      stdioOptions: {
        stdout: follow,
        stderr: (input) => {
          this.lastWords = new Promise((resolve) => follow(input).on("close", resolve));
        },
      },
      middleware: {
        executeCommand: async (command, args, next) => {
          const result: unknown = await next(command, args);
          if (command === "codecairn.memo.retract") this.retracted.fire(args[0] as MemoRef);
          return result;
        },
      },
      initializationFailedHandler: () => false,
      // The relay replaces a server that dies, so a relay that ends is worth reporting.
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
    });
    client.onNotification("codecairn/status", ({ projects }: { projects: Project[] }) =>
      this.enter({ name: "running", projects }),
    );
    client.onNotification("codecairn/memosChanged", () => this.memosChanged.fire());
    client.onNotification("codecairn/indexChanged", () => this.indexChanged.fire());
    return client;
  }

  private async offerInstall(): Promise<void> {
    this.enter({ name: "missing" });
    const choice = await vscode.window.showInformationMessage(
      "codecairn is not installed. Install the copy that came with this extension? " +
        "Its Python dependencies will be downloaded.",
      "Install",
      "Set Path",
    );
    if (choice === "Install") await this.restart({ install: true });
    if (choice === "Set Path") await openSetting();
  }

  private fail(cause: string): void {
    const reason = cause.trim().replace(/\.?$/, ".");
    this.log.error(reason);
    this.enter({ name: "failed", reason });
    const advice = this.program
      ? 'Run "codecairn doctor" in a terminal, then retry.'
      : "Mend that, or choose another program with the setting codecairn.path.";
    const text = plain(`codecairn is not running. ${reason} ${advice}`);
    void vscode.window.showErrorMessage(text, "Retry", "Show Log", "Set Path").then((choice) => {
      if (choice === "Retry") void this.restart();
      if (choice === "Show Log") this.log.show();
      if (choice === "Set Path") void openSetting();
    });
  }

  private enter(state: ServerState): void {
    this.state = state;
    this.stateChanged.fire();
  }
}

async function openSetting(): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openSettings", "codecairn.path");
}

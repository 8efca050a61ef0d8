// Finds the server, starts it and shows what it says. The features themselves live in the server.

import * as vscode from "vscode";
import { setUpAgent } from "./commands/agents";
import { showHistory } from "./commands/history";
import { showChanges, showImpact, traceFlow } from "./commands/impact";
import { showLocations } from "./commands/locations";
import { addMemo, openMemo, search, showMemos } from "./commands/memos";
import { reindex, switchPersona } from "./commands/project";
import { registerRename, renameEverywhere } from "./commands/rename";
import { registerRevising, reviseMemo } from "./commands/revising";
import { Timeline } from "./commands/timeline";
import { reporting } from "./messages";
import { registerMcpServers } from "./server/mcp";
import { Server } from "./server/server";
import { ImpactView } from "./views/impact";
import { followMemos } from "./views/memos";
import { showMenu, showStatus } from "./views/status";
import { Tree, type Node } from "./views/tree";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("codecairn", { log: true });
  const server = (running = new Server(context, log));
  const memos = new Tree("codecairn.memos");
  const impact = new ImpactView(server);
  const timeline = new Timeline(server);

  const commands: Record<string, (...args: never[]) => unknown> = {
    showImpact: () => showImpact(server, impact),
    showHistory: () => showHistory(server, impact),
    traceFlow: () => traceFlow(server, impact),
    showChanges: () => showChanges(server, impact),
    rename: () => renameEverywhere(server),
    addMemo: () => addMemo(server),
    search: () => search(server),
    openTimeline: () => timeline.open(),
    switchPersona: () => switchPersona(server),
    setUpAgent: () => setUpAgent(server),
    reindex: () => reindex(server),
    restart: () => server.restart(),
    showLog: () => log.show(),
    showMenu: () => showMenu(context),
    copy: (text: string) => vscode.env.clipboard.writeText(text),
    openMemo: ({ memo }: Node) => memo && openMemo(memo.root, memo.row),
    "client.showLocations": showLocations,
    "client.showMemos": showMemos.bind(undefined, server),
    "client.reviseMemo": reviseMemo,
  };
  context.subscriptions.push(
    log,
    memos,
    impact,
    timeline,
    showStatus(server),
    followMemos(server, memos),
    registerMcpServers(server),
    registerRename(server),
    registerRevising(server),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`codecairn.${name}`, reporting(run)),
    ),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("codecairn.path")) void server.restart();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      if (server.state.name === "stopped") void server.restart();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

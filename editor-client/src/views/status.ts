// The status bar item, and the menu behind it.

import * as path from "node:path";
import * as vscode from "vscode";
import { counted } from "../messages";
import type { Project } from "../protocol";
import type { Server, ServerState } from "../server/server";

interface Manifest {
  contributes: { commands: { command: string; title: string }[] };
}

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "codecairn";
  const following = server.onState(() => {
    const { state } = server;
    const { text, tooltip, isFault } = describe(state);
    item.text = text;
    item.tooltip = tooltip;
    item.backgroundColor = isFault
      ? new vscode.ThemeColor("statusBarItem.errorBackground")
      : undefined;
    item.command = ["missing", "failed"].includes(state.name)
      ? "codecairn.restart"
      : "codecairn.showMenu";
    if (state.name === "stopped") item.hide();
    else item.show();
  });
  return vscode.Disposable.from(item, following);
}

export async function showMenu(context: vscode.ExtensionContext): Promise<void> {
  const items = (context.extension.packageJSON as Manifest).contributes.commands
    .filter(({ command }) => command !== "codecairn.openMemo")
    .map(({ command, title }) => ({ command, label: title }));
  const picked = await vscode.window.showQuickPick(items, { title: "codecairn" });
  if (picked) await vscode.commands.executeCommand(picked.command);
}

function describe(state: ServerState): { text: string; tooltip: string; isFault?: boolean } {
  if (state.name === "failed") {
    return { text: "$(error) codecairn: not running", tooltip: state.reason, isFault: true };
  }
  if (state.name === "missing") {
    return { text: "$(cloud-download) codecairn: not installed", tooltip: "Click to install it." };
  }
  if (state.name !== "running") return { text: "$(sync~spin) codecairn: starting", tooltip: "" };

  const { projects } = state;
  const tooltip = projects.map(describeProject).join("\n");
  if (projects.some((project) => project.state === "failed")) {
    return { text: "$(error) codecairn: indexing failed", tooltip, isFault: true };
  }
  const agents = projects.flatMap((project) => project.agents).length;
  const attached = agents ? ` · ${counted(agents, "agent")}` : "";
  const busy = projects.find((project) => project.state !== "ready");
  if (busy) {
    return { text: `$(sync~spin) codecairn: indexing${progressOf(busy)}${attached}`, tooltip };
  }
  const files = projects.reduce((sum, project) => sum + project.files, 0);
  const indexed = projects.length ? counted(files, "file") : "no project";
  return { text: `$(layers) codecairn: ${indexed}${attached}`, tooltip };
}

function describeProject(project: Project): string {
  const size = `${counted(project.files, "file")}, ${counted(project.symbols, "symbol")}`;
  const index = project.state === "indexing" ? project.phase + progressOf(project) : size;
  const agents = project.agents.join(", ") || "none";
  return `${path.basename(project.root)}: ${project.error || index}. Agents: ${agents}.`;
}

function progressOf({ processed, total }: Project): string {
  return total ? ` ${Math.floor((100 * processed) / total)}%` : "";
}

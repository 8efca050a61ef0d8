// Which project, and which place in it.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Place } from "./protocol";

export function folders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
}

/** The only folder, else that of the file being edited, else the one that the user picks. */
export async function currentRoot(): Promise<string | undefined> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const folder =
    (uri && vscode.workspace.getWorkspaceFolder(uri)) ??
    (folders().length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders()[0]);
  if (!folders().length) throw new Error("Open a project's folder first.");
  return folder?.uri.fsPath;
}

export function opening(root: string, { file, line = 1 }: Place): vscode.Command | undefined {
  if (!file) return undefined;
  const start = new vscode.Position(Math.max(line - 1, 0), 0);
  const options = { selection: new vscode.Range(start, start) };
  const uri = vscode.Uri.file(path.join(root, file));
  return { title: "Open", command: "vscode.open", arguments: [uri, options] };
}

export async function goTo(root: string, place: Place): Promise<void> {
  const open = opening(root, place);
  if (open) await vscode.commands.executeCommand(open.command, ...(open.arguments as unknown[]));
}

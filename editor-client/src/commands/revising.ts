// Changing a memo. Its text is revised in an editor tab, since an input box holds only one line.

import * as vscode from "vscode";
import { inform, plain, reporting } from "../messages";
import type { Memo, MemoRef } from "../protocol";
import type { Server } from "../server/server";

const SCHEME = "codecairn-memo";

export async function reviseMemo({ root, id }: MemoRef): Promise<void> {
  // The URI says all there is to know, so a tab that is restored after a restart still works.
  const query = JSON.stringify({ root, id });
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/Memo ${id}.txt`, query });
  await vscode.commands.executeCommand("vscode.open", uri, { preview: false });
  inform("Edit the memo, then save it.");
}

async function offerUndo(server: Server, memo: MemoRef): Promise<void> {
  const text = `Retracted the memo "${shortened(await textOf(server, memo))}".`;
  if (await vscode.window.showInformationMessage(plain(text), "Undo")) {
    await revise(server, memo, "confirm");
  }
}

export function registerRevising(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const memoAt = (uri: vscode.Uri) => JSON.parse(uri.query) as MemoRef;
  const readFile = async (uri: vscode.Uri) => Buffer.from(await textOf(server, memoAt(uri)));
  const refuse = (uri: vscode.Uri) => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const files: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    watch: () => vscode.Disposable.from(),
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 }),
    readFile,
    writeFile: (uri, bytes) => save(server, memoAt(uri), Buffer.from(bytes).toString()),
    readDirectory: () => [],
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerFileSystemProvider(SCHEME, files, { isCaseSensitive: true }),
    server.onRetracted(reporting((memo: MemoRef) => offerUndo(server, memo))),
  );
}

async function save(server: Server, memo: MemoRef, text: string): Promise<void> {
  const content = text.replaceAll("\r\n", "\n").trim();
  if (!content) throw new Error("A memo cannot be empty. Retract it instead.");
  const { state } = await revise(server, memo, "correct", content);
  // The new text was written about the code as it is now.
  if (state === "changed") await revise(server, memo, "confirm");
  vscode.window.setStatusBarMessage("Memo revised", 5000);
}

async function textOf(server: Server, memo: MemoRef): Promise<string> {
  return (await server.request<Memo>("memo", memo)).content;
}

async function revise(server: Server, memo: MemoRef, action: string, content?: string) {
  const args = { memo_id: memo.id, action, content };
  return (await server.tool<{ memo: Memo }>(memo.root, "revise_memo", args)).memo;
}

function shortened(text: string): string {
  const line = text.trim().split("\n")[0] ?? "";
  return line.length > 60 ? `${line.slice(0, 59)}…` : line;
}

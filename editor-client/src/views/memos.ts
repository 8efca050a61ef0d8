// The memos of the file being edited.

import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf, oneLine } from "../messages";
import { opening } from "../places";
import type { FileMemos, Memo } from "../protocol";
import type { Server } from "../server/server";
import type { Node, Tree } from "./tree";

const SETTLE_MS = 300;
const DOUBTS: Record<string, string> = { changed: "code changed", gone: "code gone" };

export function followMemos(server: Server, tree: Tree): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  let latest = 0;

  async function refresh(): Promise<void> {
    const asked = ++latest;
    const uri = vscode.window.activeTextEditor?.document.uri;
    if (!tree.view.visible || (uri && uri.scheme !== "file")) return;
    if (!uri) return tree.show([{ label: "Open a file to see its memos." }]);
    if (server.state.name !== "running") return tree.show([{ label: "Waiting for the server." }]);
    const found = await memosOf(server, uri);
    if (asked !== latest) return;
    const nodes = found?.memos.map((memo) => memoNode(found.root, memo));
    tree.show(nodes ?? [{ label: "This file is in no open project." }], path.basename(uri.fsPath));
  }

  function soon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      refresh().catch((error) => tree.show([{ label: messageOf(error), icon: "error" }]));
    }, SETTLE_MS);
  }

  return vscode.Disposable.from(
    server.onState(soon),
    server.onMemos(soon),
    tree.view.onDidChangeVisibility(soon),
    vscode.window.onDidChangeActiveTextEditor(soon),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === "file") soon();
    }),
    { dispose: () => clearTimeout(timer) },
  );
}

export function memosOf(server: Server, uri: vscode.Uri): Promise<FileMemos | null> {
  return server.request("memos", { textDocument: { uri: uri.toString() } });
}

export function memoNode(root: string, memo: Memo): Node {
  const isDoubtful = memo.state in DOUBTS;
  return {
    key: memo.id,
    label: oneLine(memo.content || (memo.act ?? "")),
    description: aboutMemo(memo),
    tooltip: `${wordsOf(memo)}\n\n${aboutMemo(memo)}`,
    icon: isDoubtful ? "warning" : "note",
    colour: isDoubtful ? "list.warningForeground" : undefined,
    command: opening(root, memo),
    memo: { root, row: memo },
  };
}

export function wordsOf(memo: Memo): string {
  return [memo.act, memo.content].filter(Boolean).join(": ");
}

export function aboutMemo(memo: Memo): string {
  const { symbol, category, state, timestamp, author } = memo;
  return [symbol, category, DOUBTS[state], timestamp.slice(0, 10), author]
    .filter(Boolean)
    .join(" · ");
}

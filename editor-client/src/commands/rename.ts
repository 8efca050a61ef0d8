// Rename: as a command anywhere, and behind F2 where the language's own server has no answer.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { messageOf, plain } from "../messages";
import type { Server } from "../server/server";

interface Replacement {
  uri: string;
  range: Range;
  text: string;
  kind?: string;
}

interface Plan {
  edits: Replacement[];
  mentions: Replacement[];
  moves: [string, string][];
  notes: string[];
}

export function registerRename(server: Server): vscode.Disposable {
  const serves = ({ uri }: vscode.TextDocument) =>
    uri.scheme === "file" && server.state.name === "running";
  // The editor asks the best match first, and any selector matches better than "*" does.
  return vscode.languages.registerRenameProvider("*", {
    prepareRename: (document, at) => (serves(document) ? prepare(server, document, at) : undefined),
    provideRenameEdits: (document, at, name) =>
      serves(document)
        ? editFor(server, document, at, name).catch((error) => {
            throw new Error(plain(messageOf(error)));
          })
        : undefined,
  });
}

export async function renameEverywhere(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const at = editor?.selection.active;
  const found = editor && at && (await prepare(server, editor.document, at));
  if (!found) throw new Error("Put the cursor on the name of a definition, or on a use of it.");
  const value = found.placeholder;
  const name = await vscode.window.showInputBox({ prompt: plain(`New name for ${value}`), value });
  const edit = name && name !== value && (await editFor(server, editor.document, at, name));
  if (edit) await vscode.workspace.applyEdit(edit, { isRefactoring: true });
}

async function prepare(server: Server, document: vscode.TextDocument, at: vscode.Position) {
  const found = await ask<{ range: Range; placeholder: string }>(server, document, at, "");
  return found ? { range: rangeOf(found.range), placeholder: found.placeholder } : undefined;
}

async function editFor(
  server: Server,
  document: vscode.TextDocument,
  at: vscode.Position,
  name: string,
): Promise<vscode.WorkspaceEdit | undefined> {
  const plan = await ask<Plan>(server, document, at, name);
  if (!plan) return undefined;
  const edit = new vscode.WorkspaceEdit();
  const linked = { label: "Definitions and linked uses", needsConfirmation: false };
  for (const { uri, range, text } of plan.edits) {
    edit.replace(vscode.Uri.parse(uri), rangeOf(range), text, linked);
  }
  // The preview opens for an entry that needs confirmation, and shows it unticked.
  for (const { uri, range, text, kind } of plan.mentions) {
    const label = `Mentions in ${kind}, left alone unless ticked`;
    edit.replace(vscode.Uri.parse(uri), rangeOf(range), text, { label, needsConfirmation: true });
  }
  if (!plan.mentions.length) {
    const nothing = { label: "No mention is left over", needsConfirmation: true };
    edit.insert(document.uri, document.lineAt(at).range.end, "", nothing);
  }
  for (const [from, to] of plan.moves) {
    edit.renameFile(vscode.Uri.parse(from), vscode.Uri.parse(to), {}, linked);
  }
  if (plan.notes.length) void vscode.window.showWarningMessage(plain(plan.notes.join(" ")));
  return edit;
}

function ask<T>(server: Server, { uri }: vscode.TextDocument, at: vscode.Position, name: string) {
  return server.request<T | null>("rename", {
    textDocument: { uri: uri.toString() },
    position: { line: at.line, character: at.character },
    newName: name,
  });
}

function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

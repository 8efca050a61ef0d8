// The definition that a question is about. It stays the same one while edits move its line.

import * as path from "node:path";
import * as vscode from "vscode";
import { currentRoot } from "../places";
import type { Definition, Result, Row, SymbolAt } from "../protocol";
import type { Server } from "../server/server";

export interface Subject {
  root: string;
  name: string;
  ask<T>(tool: string, args?: object): Promise<T & Result>;
}

export async function symbolAtCursor(server: Server): Promise<SymbolAt | null> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return null;
  const { line, character } = editor.selection.active;
  const textDocument = { uri: editor.document.uri.toString() };
  return server.request("symbolAt", { textDocument, position: { line, character } });
}

/** Where a definition is now, if it is still in its file. */
export async function findAgain(server: Server, root: string, { file, key }: Definition) {
  const textDocument = { uri: vscode.Uri.file(path.join(root, file)).toString() };
  return (await server.request<SymbolAt | null>("symbolAt", { textDocument, key }))?.symbol;
}

/** The definition under the cursor, else one that the user names. */
export async function subjectOf(server: Server): Promise<Subject | undefined> {
  const found = await symbolAtCursor(server);
  if (found?.symbol) return followed(server, found.root, found.symbol);
  const root = await currentRoot();
  const prompt = "Which definition? A name, Class.name or file:line";
  const name = root && (await vscode.window.showInputBox({ prompt }));
  return root && name ? named(server, root, name) : undefined;
}

/** The definition that a row names. The row's line serves only where the name does not. */
export function subjectIn(server: Server, root: string, row: Row): Subject {
  if (row.kind === "file") return named(server, root, `${row.file}`);
  const byName = named(server, root, `${row.file}:${row.name}`);
  const byLine = named(server, root, `${row.file}:${row.line}`);
  return {
    root,
    name: row.name,
    ask: <T>(tool: string, args?: object) =>
      byName.ask<T>(tool, args).catch(() => byLine.ask<T>(tool, args)),
  };
}

function named(server: Server, root: string, name: string): Subject {
  return {
    root,
    name,
    ask: (tool, args) => server.tool(root, tool, { symbol_name: name, ...args }),
  };
}

/** An overload is known to tools by its line, so an answer counts only if that held meanwhile. */
function followed(server: Server, root: string, symbol: Definition): Subject {
  async function currentName(): Promise<string> {
    const now = await findAgain(server, root, symbol);
    if (!now) throw new Error(`${symbol.name} is no longer in ${symbol.file}.`);
    return now.symbolName;
  }

  async function ask<T>(tool: string, args?: object): Promise<T & Result> {
    const name = await currentName();
    const answer = named(server, root, name).ask<T>(tool, args);
    await Promise.allSettled([answer]);
    return name === (await currentName()) ? answer : ask(tool, args);
  }

  return { root, name: symbol.name, ask };
}

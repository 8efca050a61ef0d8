// The three questions whose answers fill the impact tree.

import * as vscode from "vscode";
import { currentRoot } from "../places";
import type { Memo, Result, Row, SymbolAt } from "../protocol";
import type { Server } from "../server/server";
import { memoNode } from "../views/memos";
import { group, nested, noteNodes, riskNode, rowNode } from "../views/rows";
import type { Node, Tree } from "../views/tree";

const PAGE = 50;
const IMPACT_SECTIONS = {
  callers: "Callers",
  overrides: "Overrides",
  subclasses: "Subclasses",
  references: "References",
  tests: "Tests",
  unresolved_calls: "Calls that match by name alone",
};
const DIFF_SECTIONS = {
  broken: "Broken calls",
  changed: "Changed",
  routes: "Routes",
  tests: "Tests to run",
  untested: "Untested",
};
const FLOW_SECTIONS = {
  entry_points: "Entry points",
  steps: "Steps",
  callers: "Reached from",
  side_effects: "Side effects",
  trail_ends: "Calls not followed",
};

interface Question {
  server: Server;
  root: string;
  tool: string;
  args: object;
}

/** Each section is a list of rows, with its size in `total_SECTION`. */
interface Answer extends Result, Record<string, unknown> {
  risk: string;
  risk_reasons?: string[];
  memos: Memo[];
}

export async function showImpact(server: Server, tree: Tree): Promise<void> {
  const subject = await subjectOf(server);
  if (!subject) return;
  const question = impactOf(server, subject.root, subject.symbolName);
  const answer = await ask<{ symbol: Row }>(question);
  const head = rowNode(subject.root, answer.symbol);
  tree.show([head, ...report(question, answer, IMPACT_SECTIONS)], answer.symbol.name);
  await tree.reveal();
}

export async function showChanges(server: Server, tree: Tree): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  const question = { server, root, tool: "diff_impact", args: {} };
  const answer = await ask<{ changed: Row[]; test_commands: string[] }>(question);
  const commands = answer.test_commands.map((label) => ({
    label,
    icon: "terminal",
    tooltip: `${label}\nClick to copy.`,
    command: { title: "Copy", command: "codecairn.copy", arguments: [label] },
  }));
  const nodes = answer.changed.length
    ? [...report(question, answer, DIFF_SECTIONS), ...group("Test commands", commands)]
    : [{ label: "No definition differs from HEAD.", icon: "check" }, ...noteNodes(answer)];
  tree.show(nodes, "my changes");
  await tree.reveal();
}

export async function traceFlow(server: Server, tree: Tree): Promise<void> {
  const subject = await subjectOf(server);
  if (!subject) return;
  const { root, name, symbolName } = subject;
  const args = { symbol_name: symbolName, mode: "standard" };
  const flow = await server.tool<Record<string, Row[] | undefined>>(root, "flow_trace", args);
  const groups = Object.entries(FLOW_SECTIONS).flatMap(([section, title]) =>
    group(title, nested(root, flow[section] ?? []), flow[section]?.length ?? 0),
  );
  tree.show([...groups, ...noteNodes(flow)], `flow of ${name}`);
  await tree.reveal();
}

export async function symbolAtCursor(server: Server): Promise<SymbolAt | null> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return null;
  const { line, character } = editor.selection.active;
  const textDocument = { uri: editor.document.uri.toString() };
  return server.request("symbolAt", { textDocument, position: { line, character } });
}

/** The definition under the cursor, else one that the user names. */
async function subjectOf(server: Server) {
  const found = await symbolAtCursor(server);
  if (found?.symbol) return { root: found.root, ...found.symbol };
  const root = await currentRoot();
  const prompt = "Which definition? A name, Class.name or file:line";
  const name = root && (await vscode.window.showInputBox({ prompt }));
  return root && name ? { root, name, symbolName: name } : undefined;
}

function impactOf(server: Server, root: string, name: string): Question {
  return { server, root, tool: "code_impact", args: { symbol_name: name } };
}

function ask<T>({ server, root, tool, args }: Question, paging = {}): Promise<T & Answer> {
  return server.tool<T & Answer>(root, tool, { ...args, ...paging });
}

function report(question: Question, answer: Answer, sections: Record<string, string>): Node[] {
  return [
    riskNode(answer.risk, answer.risk_reasons),
    ...Object.entries(sections).flatMap(([section, title]) =>
      group(title, page(question, answer, section), totalOf(answer, section)),
    ),
    ...group(
      "Memos",
      answer.memos.map((memo) => memoNode(question.root, memo)),
    ),
    ...noteNodes(answer),
  ];
}

/** The rows that an answer holds, then a node that fetches the next ones. */
function page(question: Question, answer: Answer, section: string, start = 0): Node[] {
  const { server, root } = question;
  const rows = (answer[section] ?? []) as Row[];
  const nodes = rows.map((row): Node => {
    if (section !== "callers" || row.kind === "file") return rowNode(root, row);
    const above = impactOf(server, root, `${row.file}:${row.line}`);
    return { ...rowNode(root, row), children: async () => page(above, await ask(above), section) };
  });
  const offset = start + rows.length;
  const left = totalOf(answer, section) - offset;
  if (left <= 0) return nodes;
  const children = async () =>
    page(question, await ask(question, { section, offset, limit: PAGE }), section, offset);
  return [...nodes, { label: `${left.toLocaleString()} more`, icon: "ellipsis", children }];
}

function totalOf(answer: Answer, section: string): number {
  const total = section === "unresolved_calls" ? answer.unresolved : answer[`total_${section}`];
  return Number(total ?? 0);
}

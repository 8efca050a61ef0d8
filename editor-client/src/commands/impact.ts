// The three questions whose answers fill the impact tree.

import * as path from "node:path";
import * as vscode from "vscode";
import { currentRoot } from "../places";
import type { Memo, Result, Row, SymbolAt } from "../protocol";
import type { Server } from "../server/server";
import type { ImpactView } from "../views/impact";
import { memoNode } from "../views/memos";
import {
  branches,
  doubtNode,
  group,
  lineNode,
  moreNode,
  nested,
  noteNodes,
  riskNode,
  rowNode,
} from "../views/rows";
import type { Node } from "../views/tree";

const PAGE = 50;
const IMPACT_SECTIONS = {
  callers: "Callers",
  overrides: "Overrides",
  subclasses: "Subclasses",
  references: "References",
  mentions: "Mentions",
  routes: "Routes",
  tests: "Tests",
  unresolved_calls: "Calls that match by name alone",
};
const DIFF_SECTIONS = {
  broken: "Broken calls",
  leftovers: "Still mentioned",
  unjudged: "Could not be checked",
  changed: "Changed",
  routes: "Routes",
  tests: "Tests to run",
  untested: "Untested",
};
const LINE_SECTIONS = ["mentions", "leftovers"];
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

type Flow = Record<string, Row[] | undefined>;

/** Each section is a list of rows, with its size in `total_SECTION`. */
interface Answer extends Result, Record<string, unknown> {
  risk: string;
  risk_reasons?: string[];
  memos: Memo[];
}

export async function showImpact(server: Server, view: ImpactView): Promise<void> {
  const subject = await subjectOf(server);
  if (!subject) return;
  await view.show(subject.name, async () => {
    const question = impactOf(server, subject.root, await subject.currentName());
    const answer = await ask<{ symbol: Row }>(question);
    return [rowNode(subject.root, answer.symbol), ...report(question, answer, IMPACT_SECTIONS)];
  });
}

export async function showChanges(server: Server, view: ImpactView): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  const question = { server, root, tool: "diff_impact", args: {} };
  await view.show("my changes", async () => {
    const answer = await ask<{ changed: Row[]; test_commands: string[] }>(question);
    const commands = answer.test_commands.map((label) => ({
      label,
      icon: "terminal",
      tooltip: `${label}\nClick to copy.`,
      command: { title: "Copy", command: "codecairn.copy", arguments: [label] },
    }));
    return answer.changed.length || totalOf(answer, "unjudged")
      ? [...report(question, answer, DIFF_SECTIONS), ...group("Test commands", commands)]
      : [{ label: "No definition differs from HEAD.", icon: "check" }, ...noteNodes(answer)];
  });
}

export async function traceFlow(server: Server, view: ImpactView): Promise<void> {
  const subject = await subjectOf(server);
  if (!subject) return;
  const { root } = subject;
  await view.show(`flow of ${subject.name}`, async () => {
    const args = { symbol_name: await subject.currentName(), mode: "standard" };
    const flow = await server.tool<Flow>(root, "flow_trace", args);
    const groups = Object.entries(FLOW_SECTIONS).flatMap(([section, title]) => {
      const rows = flow[section] ?? [];
      const unfold = unfolding(server, root, section === "callers" ? "backward" : "forward");
      return group(title, nested(root, rows, unfold), rows.length);
    });
    return [...groups, ...noteNodes(flow)];
  });
}

/** Traces a step by itself, which gives it the room for the links that the first trace left out. */
function unfolding(server: Server, root: string, direction: "forward" | "backward") {
  return async function unfold(row: Row, shown: Row[]): Promise<Node[]> {
    const args = { symbol_name: nameOf(row), direction, mode: "deep", max_nodes: 120 };
    const [first, ...rest] = (await server.tool<Flow>(root, "flow_trace", args)).steps ?? [];
    const known = new Set(shown.map(nameOf));
    const rows = branches(rest)
      .filter((branch) => !known.has(nameOf(branch.row)))
      .flatMap((branch) => [branch.row, ...branch.below]);
    const nodes = nested(root, rows, unfold);
    if (rows.length && !first?.folded) return nodes;
    // A trace always leaves out some links, such as logging. The plain list of calls has them all.
    const section = direction === "forward" ? "callees" : "callers";
    const question = impactOf(server, root, nameOf(row));
    const answer = await ask(question, { section, limit: PAGE });
    const all = group(`All ${section}`, page(question, answer, section), totalOf(answer, section));
    return [...nodes, ...all];
  };
}

export async function symbolAtCursor(server: Server): Promise<SymbolAt | null> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return null;
  const { line, character } = editor.selection.active;
  const textDocument = { uri: editor.document.uri.toString() };
  return server.request("symbolAt", { textDocument, position: { line, character } });
}

/** The definition under the cursor, else one that the user names. */
export async function subjectOf(server: Server) {
  const found = await symbolAtCursor(server);
  if (found?.symbol) {
    const { root, symbol } = found;
    const textDocument = { uri: vscode.Uri.file(path.join(root, symbol.file)).toString() };
    // Tools know a definition by its line, which edits move. Its key stays the same.
    const currentName = async () => {
      const now = await server.request<SymbolAt | null>("symbolAt", {
        textDocument,
        key: symbol.key,
      });
      if (!now?.symbol) throw new Error(`${symbol.name} is no longer in ${symbol.file}.`);
      return now.symbol.symbolName;
    };
    return { root, name: symbol.name, currentName };
  }
  const root = await currentRoot();
  const prompt = "Which definition? A name, Class.name or file:line";
  const name = root && (await vscode.window.showInputBox({ prompt }));
  return root && name ? { root, name, currentName: () => Promise.resolve(name) } : undefined;
}

function nameOf(row: Row): string {
  return row.kind === "file" ? `${row.file}` : `${row.file}:${row.line}`;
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
    if (section === "unjudged") return doubtNode(root, row);
    if (LINE_SECTIONS.includes(section)) return lineNode(root, row);
    if (section !== "callers" || row.kind === "file") return rowNode(root, row);
    const above = impactOf(server, root, nameOf(row));
    return { ...rowNode(root, row), children: async () => page(above, await ask(above), section) };
  });
  const offset = start + rows.length;
  const left = totalOf(answer, section) - offset;
  if (left <= 0) return nodes;
  const children = async () =>
    page(question, await ask(question, { section, offset, limit: PAGE }), section, offset);
  return [...nodes, moreNode(left, children)];
}

function totalOf(answer: Answer, section: string): number {
  const total = section === "unresolved_calls" ? answer.unresolved : answer[`total_${section}`];
  return Number(total ?? (answer[section] as Row[] | undefined)?.length ?? 0);
}

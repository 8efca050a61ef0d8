// The three questions whose answers fill the impact tree.

import { currentRoot } from "../places";
import type { Memo, Result, Row } from "../protocol";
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
import { subjectIn, subjectOf, type Subject } from "./subjects";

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
  ask: <T>(paging?: object) => Promise<T & Answer>;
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
  const question = impactOf(server, subject);
  await view.show(subject.name, async () => {
    const answer = await question.ask<{ symbol: Row }>();
    return [rowNode(subject.root, answer.symbol), ...report(question, answer, IMPACT_SECTIONS)];
  });
}

export async function showChanges(server: Server, view: ImpactView): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  const question: Question = {
    server,
    root,
    ask: (paging) => server.tool(root, "diff_impact", paging),
  };
  await view.show("my changes", async () => {
    const answer = await question.ask<{ changed: Row[]; test_commands: string[] }>();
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
    const flow = await subject.ask<Flow>("flow_trace", { mode: "standard" });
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
    const subject = subjectIn(server, root, row);
    const args = { direction, mode: "deep", max_nodes: 120 };
    const [first, ...rest] = (await subject.ask<Flow>("flow_trace", args)).steps ?? [];
    const known = new Set(shown.map(nameOf));
    const rows = branches(rest)
      .filter((branch) => !known.has(nameOf(branch.row)))
      .flatMap((branch) => [branch.row, ...branch.below]);
    const nodes = nested(root, rows, unfold);
    if (rows.length && !first?.folded) return nodes;
    // A trace always leaves out some links, such as logging. The plain list of calls has them all.
    const section = direction === "forward" ? "callees" : "callers";
    const question = impactOf(server, subject);
    const answer = await question.ask({ section, limit: PAGE });
    const all = group(`All ${section}`, page(question, answer, section), totalOf(answer, section));
    return [...nodes, ...all];
  };
}

function nameOf(row: Row): string {
  return row.kind === "file" ? `${row.file}` : `${row.file}:${row.line}`;
}

function impactOf(server: Server, subject: Subject): Question {
  return { server, root: subject.root, ask: (paging) => subject.ask("code_impact", paging) };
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
    const above = impactOf(server, subjectIn(server, root, row));
    return { ...rowNode(root, row), children: async () => page(above, await above.ask(), section) };
  });
  const offset = start + rows.length;
  const left = totalOf(answer, section) - offset;
  if (left <= 0) return nodes;
  const children = async () =>
    page(question, await question.ask({ section, offset, limit: PAGE }), section, offset);
  return [...nodes, moreNode(left, children)];
}

function totalOf(answer: Answer, section: string): number {
  const total = section === "unresolved_calls" ? answer.unresolved : answer[`total_${section}`];
  return Number(total ?? (answer[section] as Row[] | undefined)?.length ?? 0);
}

// A tool's rows as nodes of the impact tree.

import * as path from "node:path";
import { oneLine } from "../messages";
import { opening } from "../places";
import type { Place, Result, Row } from "../protocol";
import type { Node } from "./tree";

const KINDS = [
  "class",
  "constructor",
  "enum",
  "field",
  "function",
  "interface",
  "method",
  "struct",
];
const RISK_COLOURS: Record<string, string> = {
  low: "testing.iconPassed",
  medium: "list.warningForeground",
  high: "list.errorForeground",
};

export function rowNode(root: string, row: Row): Node {
  const doubt = row.confidence === "exact" ? undefined : row.confidence;
  const place = row.file && `${path.basename(row.file)}:${row.line}`;
  const what = row.change ?? row.effect;
  return {
    label: row.name,
    description: [what, doubt, place, row.problem].filter(Boolean).join(" · "),
    tooltip: [row.problem, row.text, row.file && `${row.file}:${row.line}`]
      .filter(Boolean)
      .join("\n"),
    icon: row.problem ? "warning" : `symbol-${KINDS.includes(row.kind) ? row.kind : "misc"}`,
    colour: row.problem && "list.warningForeground",
    command: opening(root, row),
  };
}

/** A use that may be anywhere, such as in a template, so it is known by its text. */
export function lineNode(root: string, row: Place & { text?: string }): Node {
  return {
    label: oneLine(row.text ?? ""),
    description: `${path.basename(row.file ?? "")}:${row.line}`,
    tooltip: `${row.text}\n${row.file}:${row.line}`,
    icon: "quote",
    command: opening(root, row),
  };
}

/** A change whose effects are unknown. Its file is "." if that holds for the whole project. */
export function doubtNode(root: string, { file, reason }: Place & { reason?: string }): Node {
  const isFile = file && file !== ".";
  return {
    label: isFile ? file : "The project",
    description: reason,
    icon: "question",
    colour: "list.warningForeground",
    command: isFile ? opening(root, { file }) : undefined,
  };
}

/**
 * Rows in reading order, each under the nearest shallower row before it. `unfold` gives the links
 * that were left out below a row, given the rows that are there.
 */
export function nested(
  root: string,
  rows: Row[],
  unfold: (row: Row, shown: Row[]) => Promise<Node[]>,
): Node[] {
  return branches(rows).map(({ row, below }) => {
    const shown = branches(below).map((branch) => branch.row);
    const more = row.folded ? [moreNode(row.folded, () => unfold(row, shown))] : [];
    return { ...rowNode(root, row), children: [...nested(root, below, unfold), ...more] };
  });
}

/** The outermost rows, each with all the rows under it. */
export function branches(rows: Row[]): { row: Row; below: Row[] }[] {
  const found: { row: Row; below: Row[] }[] = [];
  for (const row of rows) {
    const last = found.at(-1);
    if (last && (row.depth ?? 0) > (last.row.depth ?? 0)) last.below.push(row);
    else found.push({ row, below: [] });
  }
  return found;
}

export function moreNode(count: number, children: () => Promise<Node[]>): Node {
  return { label: `${count.toLocaleString()} more`, key: "more", icon: "ellipsis", children };
}

export function group(label: string, children: Node[], total = children.length): Node[] {
  return total ? [{ label, description: total.toLocaleString(), children }] : [];
}

export function riskNode(risk: string, reasons: string[] = []): Node {
  const label = `${risk.charAt(0).toUpperCase()}${risk.slice(1)} risk`;
  return {
    label,
    key: "risk",
    description: reasons.join("; "),
    icon: "shield",
    colour: RISK_COLOURS[risk],
  };
}

export function noteNodes({ notes = [] }: Result): Node[] {
  return notes.map((note) => ({ label: oneLine(note), icon: "info" }));
}

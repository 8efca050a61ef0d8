// A tool's rows as nodes of the impact tree.

import * as path from "node:path";
import { oneLine } from "../messages";
import { opening } from "../places";
import type { Result, Row } from "../protocol";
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
  const folded = row.folded && `${row.folded} more not shown`;
  const what = row.change ?? row.effect;
  return {
    label: row.name,
    description: [what, doubt, place, row.problem, folded].filter(Boolean).join(" · "),
    tooltip: [row.problem, row.text, row.file && `${row.file}:${row.line}`]
      .filter(Boolean)
      .join("\n"),
    icon: row.problem ? "warning" : `symbol-${KINDS.includes(row.kind) ? row.kind : "misc"}`,
    colour: row.problem && "list.warningForeground",
    command: opening(root, row),
  };
}

/** Rows in reading order, each under the nearest shallower row before it. */
export function nested(root: string, rows: Row[]): Node[] {
  const top: Node[] = [];
  const open: { depth: number; children: Node[] }[] = [];
  for (const row of rows) {
    const depth = row.depth ?? 0;
    while ((open.at(-1)?.depth ?? -Infinity) >= depth) open.pop();
    const children: Node[] = [];
    (open.at(-1)?.children ?? top).push({ ...rowNode(root, row), children });
    open.push({ depth, children });
  }
  return top;
}

export function group(label: string, children: Node[], total = children.length): Node[] {
  return total ? [{ label, description: total.toLocaleString(), children }] : [];
}

export function riskNode(risk: string, reasons: string[] = []): Node {
  const label = `${risk.charAt(0).toUpperCase()}${risk.slice(1)} risk`;
  return { label, description: reasons.join("; "), icon: "shield", colour: RISK_COLOURS[risk] };
}

export function noteNodes({ notes = [] }: Result): Node[] {
  return notes.map((note) => ({ label: oneLine(note), icon: "info" }));
}

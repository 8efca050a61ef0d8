// The commits and memos behind a definition, in the impact tree.

import { oneLine } from "../messages";
import { opening } from "../places";
import type { Memo, Result } from "../protocol";
import type { Server } from "../server/server";
import type { ImpactView } from "../views/impact";
import { memoNode } from "../views/memos";
import { group, noteNodes } from "../views/rows";
import type { Node } from "../views/tree";
import { subjectOf } from "./subjects";

interface Commit {
  commit: string;
  date: string;
  author: string;
  subject: string;
  reasons?: string;
  change?: string;
}

interface History extends Result {
  commits: Commit[];
  memos: Memo[];
  changes_with?: { file: string; together: number; of: number }[];
  next_offset?: number;
}

export async function showHistory(server: Server, view: ImpactView): Promise<void> {
  const subject = await subjectOf(server);
  if (!subject) return;
  const { root } = subject;
  const ask = (offset: number) => subject.ask<History>("code_history", { offset });

  function commits({ commits: rows, next_offset: next }: History): Node[] {
    const older = { label: "Older commits", children: async () => commits(await ask(next ?? 0)) };
    return [...rows.map(commitNode), ...(next ? [older] : [])];
  }

  await view.show(`history of ${subject.name}`, async () => {
    const history = await ask(0);
    const memos = history.memos.map((memo) => memoNode(root, memo));
    const companions = (history.changes_with ?? []).map(({ file, together, of }) => ({
      label: file,
      description: `${together} of ${of} commits`,
      icon: "file",
      command: opening(root, { file }),
    }));
    return [
      ...group("Memos", memos),
      ...commits(history),
      ...group("Usually changes with", companions),
      ...noteNodes(history),
    ];
  });
}

function commitNode(row: Commit): Node {
  return {
    key: row.commit,
    label: oneLine(row.subject),
    description: [row.date, row.author, row.change].filter(Boolean).join(" · "),
    tooltip: [row.subject, row.reasons, row.commit].filter(Boolean).join("\n"),
    icon: "git-commit",
  };
}

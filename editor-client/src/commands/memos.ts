// Writing, finding and revising memos.

import * as vscode from "vscode";
import { inform, oneLine, pick } from "../messages";
import { currentRoot, goTo } from "../places";
import type { Fact, Memo } from "../protocol";
import type { Server } from "../server/server";
import { aboutMemo, memosOf, wordsOf } from "../views/memos";
import { reviseMemo } from "./revising";
import { findAgain, symbolAtCursor } from "./subjects";

const CATEGORIES = ["decision", "pitfall", "change", "refactor", "development", "other"];

interface Choice extends vscode.QuickPickItem {
  open?: () => Promise<void>;
}

export async function addMemo(server: Server): Promise<void> {
  const here = await symbolAtCursor(server);
  if (!here) throw new Error("Put the cursor in a file of the project first.");
  const entity = here.enclosing?.name;
  const title = `Memo on ${entity ?? here.path}`;
  const prompt = "What should whoever touches this next know?";
  const content = await vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true });
  if (!content?.trim()) return;
  const options = { title, placeHolder: "What kind of memo is it?", ignoreFocusOut: true };
  const category = await vscode.window.showQuickPick(CATEGORIES, options);
  if (!category) return;
  // The line tells apart definitions of one name, such as a getter and a setter, or overloads.
  // It may have moved while the memo was being written.
  const now = here.enclosing && (await findAgain(server, here.root, here.enclosing));
  const path = now ? `${here.path}:${now.line}` : here.path;
  const items = [{ category, entity, path, content }];
  const { notes } = await server.tool(here.root, "memo", { items, lang: "en" });
  notes?.forEach(inform);
}

export async function search(server: Server): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  const title = "Search memos and knowledge";
  const query = await vscode.window.showInputBox({
    title,
    prompt: "Keywords, or none for the newest",
  });
  if (query === undefined) return;
  type Recalled = { memos: Memo[]; total: number; known_facts: { text: string; scope: string }[] };
  const [recalled, known] = await Promise.all([
    server.tool<Recalled>(root, "system_recall", { keywords: query, limit: 100 }),
    query.trim() ? server.tool<{ facts: Fact[] }>(root, "search_codebase", { query }) : undefined,
  ]);
  const rules = recalled.known_facts.map(({ text, scope }) => ({
    label: oneLine(text),
    detail: scope,
    open: () => goTo(root, { file: "known-facts.md" }),
  }));
  const choices = [
    ...headed(
      "Memos",
      recalled.memos.map((memo) => memoChoice(root, memo)),
    ),
    ...headed("Known facts", rules),
    ...headed("Knowledge", known?.facts.map(factChoice) ?? []),
  ];
  if (!choices.length) return inform(`No memo or fact matches "${query}".`);
  const isCut = recalled.next_offset ?? known?.next_offset;
  await choose(choices, isCut ? "The best matches; narrow the search for others" : "All matches");
}

export async function showMemos(
  server: Server,
  lens: { uri: string; ids: string[] },
): Promise<void> {
  const found = await memosOf(server, vscode.Uri.parse(lens.uri));
  if (!found) return;
  const memos = found.memos.filter(({ id }) => lens.ids.includes(id));
  await choose(
    memos.map((memo) => memoChoice(found.root, memo)),
    "Memos",
  );
}

export async function openMemo(root: string, memo: Memo): Promise<void> {
  const { id } = memo;
  const actions: Record<string, () => Thenable<unknown>> = {
    ...(memo.file && { "Go to Code": () => goTo(root, memo) }),
    Confirm: () => vscode.commands.executeCommand("codecairn.memo.confirm", { root, id }),
    Revise: () => reviseMemo({ root, id }),
    Retract: () => vscode.commands.executeCommand("codecairn.memo.retract", { root, id }),
  };
  const choice = await read(aboutMemo(memo), wordsOf(memo), ...Object.keys(actions));
  if (choice) await actions[choice]?.();
}

function memoChoice(root: string, memo: Memo): Choice {
  return {
    label: oneLine(wordsOf(memo)),
    detail: aboutMemo(memo),
    open: () => openMemo(root, memo),
  };
}

function factChoice({ summary, detail, repo, category, source_files }: Fact): Choice {
  const about = [repo, category, ...source_files].join(" · ");
  const open = async () => void (await read(summary, `${detail}\n\n${about}`));
  return { label: oneLine(summary), detail: about, open };
}

function headed(label: string, choices: Choice[]): Choice[] {
  return choices.length ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...choices] : [];
}

async function choose(choices: Choice[], title: string): Promise<void> {
  await (await pick(choices, { title, matchOnDetail: true }))?.open?.();
}

/** A dialog shows all of a text, and makes no links of it. */
function read(title: string, detail: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showInformationMessage(title, { modal: true, detail }, ...buttons);
}

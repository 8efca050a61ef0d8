import * as vscode from "vscode";

/** A notification makes links, even to commands, out of Markdown. A project's text must not. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

/** A list's rows draw `$(name)` as an icon. What people wrote is shown as they wrote it. */
export async function pick<T extends vscode.QuickPickItem>(
  items: T[],
  options: vscode.QuickPickOptions,
): Promise<T | undefined> {
  const escaped = (text: string) => text.replace(/\$\([a-z0-9-]+(~[a-z]+)?\)/gi, "\\$&");
  const rows = items.map((item) => ({
    item,
    kind: item.kind,
    label: escaped(item.label),
    description: item.description && escaped(item.description),
    detail: item.detail && escaped(item.detail),
  }));
  return (await vscode.window.showQuickPick(rows, options))?.item;
}

export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  // The server's messages begin with a code, which is there for programs.
  return text.replace(/^[a-z]+(_[a-z]+)+: /, "");
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(plain(text));
}

/** The command, with its failure shown in the server's own words. */
export function reporting<A extends unknown[]>(run: (...args: A) => unknown) {
  return async (...args: A): Promise<void> => {
    try {
      await run(...args);
    } catch (error) {
      void vscode.window.showErrorMessage(plain(`codecairn: ${messageOf(error)}`));
    }
  };
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

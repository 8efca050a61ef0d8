import * as vscode from "vscode";

/** A notification makes links, even to commands, out of Markdown. A project's text must not. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(plain(text));
}

/** The command, with its failure shown in the server's own words. */
export function reporting(run: (...args: never[]) => unknown) {
  return async (...args: never[]): Promise<void> => {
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

import { readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { currentRoot } from "../places";
import type { Server } from "../server/server";

/** The page's policy lets only its own script and style run, by their hashes, and fetches nothing. */
const POLICY = /<meta http-equiv="Content-Security-Policy" content="default-src 'none';/;

export class Timeline {
  private panel: vscode.WebviewPanel | undefined;

  constructor(private readonly server: Server) {}

  async open(): Promise<void> {
    const root = await currentRoot();
    if (!root) return;
    const args = { open_browser: false };
    const { file } = await this.server.tool<{ file: string }>(root, "open_timeline", args);
    const html = await readFile(path.resolve(root, file), "utf8");
    if (!POLICY.test(html)) throw new Error(`${file} has no content security policy. Try again.`);
    this.panel ??= this.newPanel();
    this.panel.title = `Timeline of ${path.basename(root)}`;
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private newPanel(): vscode.WebviewPanel {
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    const column = vscode.ViewColumn.Active;
    const panel = vscode.window.createWebviewPanel(
      "codecairn.timeline",
      "Timeline",
      column,
      options,
    );
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}

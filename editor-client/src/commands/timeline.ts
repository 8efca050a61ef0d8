import * as path from "node:path";
import * as vscode from "vscode";
import { reporting } from "../messages";
import { currentRoot, goTo } from "../places";
import type { Place } from "../protocol";
import type { Server } from "../server/server";

/** One tab for each project. The page comes from the server, and nothing is written to disk. */
export class Timeline {
  private readonly panels = new Map<string, vscode.WebviewPanel>();

  constructor(private readonly server: Server) {}

  async open(): Promise<void> {
    const root = await currentRoot();
    if (!root) return;
    const { html } = await this.server.request<{ html: string }>("timeline", { root });
    const panel = this.panels.get(root) ?? this.newPanel(root);
    panel.webview.html = html;
    panel.reveal();
  }

  dispose(): void {
    for (const panel of this.panels.values()) panel.dispose();
  }

  private newPanel(root: string): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "codecairn.timeline",
      `Timeline of ${path.basename(root)}`,
      vscode.ViewColumn.Active,
      // The page is kept alive behind other tabs, with its search and its scroll position.
      {
        enableScripts: true,
        enableForms: false,
        localResourceRoots: [],
        retainContextWhenHidden: true,
      },
    );
    panel.webview.onDidReceiveMessage(reporting((place: Place) => goTo(root, place)));
    panel.onDidDispose(() => this.panels.delete(root));
    this.panels.set(root, panel);
    return panel;
  }
}

// The impact tree asks its question again whenever the index changes, so its rows stay true.

import * as vscode from "vscode";
import { messageOf } from "../messages";
import type { Server } from "../server/server";
import { Tree, type Node } from "./tree";

export class ImpactView {
  private readonly tree = new Tree("codecairn.impact");
  private readonly following: vscode.Disposable;
  private load: (() => Promise<Node[]>) | undefined;
  private changes = 0;
  /** How many of the changes the rows reflect. */
  private shown = 0;
  private isLoading = false;

  constructor(server: Server) {
    const outdate = () => {
      this.changes += 1;
      void this.refresh();
    };
    // A commit changes what "my changes" are, and leaves the index as it is.
    const commits = vscode.workspace.createFileSystemWatcher("**/.git/logs/HEAD");
    this.following = vscode.Disposable.from(
      commits,
      commits.onDidChange(outdate),
      server.onIndex(outdate),
      server.onMemos(outdate),
      this.tree.view.onDidChangeVisibility(() => this.refresh()),
    );
  }

  /** If the first answer fails, the tree keeps its last question. */
  async show(title: string, load: () => Promise<Node[]>): Promise<void> {
    const { changes } = this;
    const nodes = await load();
    this.load = load;
    this.shown = changes;
    this.tree.show(nodes, title);
    await this.tree.reveal();
    void this.refresh();
  }

  dispose(): void {
    this.following.dispose();
    this.tree.dispose();
  }

  private async refresh(): Promise<void> {
    if (this.isLoading) return;
    this.isLoading = true;
    while (this.shown < this.changes && this.load && this.tree.view.visible) {
      this.shown = this.changes;
      const { load } = this;
      const nodes = await load().catch((error) => [{ label: messageOf(error), icon: "error" }]);
      if (load === this.load) this.tree.update(nodes);
    }
    this.isLoading = false;
  }
}

// A side view that shows whatever nodes it is given.

import * as vscode from "vscode";
import { messageOf } from "../messages";
import type { Memo } from "../protocol";

export interface Node {
  label: string;
  description?: string;
  tooltip?: string;
  icon?: string;
  colour?: string;
  command?: vscode.Command;
  memo?: { root: string; row: Memo };
  /** A list is shown open. A function is called when the user opens the node. */
  children?: Node[] | (() => Promise<Node[]>);
}

export class Tree implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Node>;
  private nodes: Node[] = [];
  private lastId = 0;

  constructor(private readonly id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  show(nodes: Node[], description?: string): void {
    this.nodes = nodes;
    this.view.description = description;
    this.changed.fire();
  }

  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${this.id}.focus`, { preserveFocus: true });
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (!node) return this.nodes;
    if (typeof node.children !== "function") return node.children ?? [];
    return node.children().catch((error) => [{ label: messageOf(error), icon: "error" }]);
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const { children, icon, colour } = node;
    return {
      // Without an id of its own, a node would be open or shut as the last one in its place was.
      id: children && String(++this.lastId),
      label: node.label,
      description: node.description,
      tooltip: node.tooltip ?? [node.label, node.description].join("\n").trim(),
      iconPath:
        icon && new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
      command: node.command,
      contextValue: node.memo && "memo",
      collapsibleState:
        typeof children === "function" ? Collapsed : children?.length ? Expanded : None,
    };
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

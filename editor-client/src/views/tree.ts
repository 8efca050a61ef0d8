// A side view that shows whatever nodes it is given.

import * as vscode from "vscode";
import { messageOf } from "../messages";
import type { Memo } from "../protocol";

export interface Node {
  label: string;
  /** Tells a node from its siblings across updates, if its label may change. */
  key?: string;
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
  private readonly ids = new WeakMap<Node, string>();
  /** By id. VS Code itself forgets this of a node that one update lacks, as happens in mid-edit. */
  private readonly isOpen = new Map<string | undefined, boolean>();
  private showings = 0;

  constructor(private readonly id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
    this.view.onDidExpandElement(({ element }) => this.isOpen.set(this.ids.get(element), true));
    this.view.onDidCollapseElement(({ element }) => this.isOpen.set(this.ids.get(element), false));
  }

  /** Something new: every node is open or shut as it is given. */
  show(nodes: Node[], description?: string): void {
    this.showings += 1;
    this.isOpen.clear();
    this.view.description = description;
    this.update(nodes);
  }

  /** The same thing again: what the user has opened or shut stays so. */
  update(nodes: Node[]): void {
    this.nodes = nodes;
    this.changed.fire();
  }

  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${this.id}.focus`, { preserveFocus: true });
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    // VS Code reports no click that falls during an update, but asks only about open nodes.
    if (parent) this.isOpen.set(this.ids.get(parent), true);
    const given = parent ? (parent.children ?? []) : this.nodes;
    const above = parent ? this.ids.get(parent) : this.showings;
    const nodes: Node[] = Array.isArray(given)
      ? given
      : await given().catch((error) => [{ label: messageOf(error), icon: "error" }]);
    const seen = new Map<string, number>();
    for (const node of nodes) {
      const key = node.key ?? node.label;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      this.ids.set(node, `${above}/${JSON.stringify(key)}${seen.get(key)}`);
    }
    return nodes;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const { children, icon, colour } = node;
    const id = this.ids.get(node);
    const isLeaf = typeof children !== "function" && !children?.length;
    const isOpen = this.isOpen.get(id) ?? Array.isArray(children);
    return {
      id,
      label: node.label,
      description: node.description,
      tooltip: node.tooltip ?? [node.label, node.description].join("\n").trim(),
      iconPath:
        icon && new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
      command: node.command,
      contextValue: node.memo && "memo",
      collapsibleState: isLeaf ? None : isOpen ? Expanded : Collapsed,
    };
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

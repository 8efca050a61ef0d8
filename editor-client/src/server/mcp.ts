// Offers the same program to the editor's own agent, as one MCP server for each folder.

import * as vscode from "vscode";
import { folders } from "../places";
import type { Server } from "./server";

/** VS Code has had this since 1.101. Older releases, and some editors built on it, lack it. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): object[];
      },
    ): vscode.Disposable;
  };
}

export function registerMcpServers(server: Server): vscode.Disposable {
  const { lm, McpStdioServerDefinition: Definition } = vscode as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !Definition) return vscode.Disposable.from();

  const definitions = () => {
    const { program } = server;
    if (!program) return [];
    return folders().map(({ name, uri, index }, _, all) => {
      const isShared = all.some((other) => other.name === name && other.index < index);
      const label = all.length > 1 ? `codecairn ${name}${isShared ? index : ""}` : "codecairn";
      // The editor starts it in the home directory, so the root must be named.
      const args = ["--mcp", "--root", uri.fsPath];
      return new Definition(label, program.path, args, {}, program.version);
    });
  };

  const changed = new vscode.EventEmitter<void>();
  let offered = server.program;
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    server.onState(() => {
      if (offered !== server.program) changed.fire();
      offered = server.program;
    }),
    lm.registerMcpServerDefinitionProvider("codecairn", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: definitions,
    }),
  );
}

import * as vscode from "vscode";
import { inform, oneLine } from "../messages";
import { run } from "../server/programs";
import type { Server } from "../server/server";

// VS Code's own agent is served by this extension.
const CLIENTS = [
  { name: "claude-code", label: "Claude Code" },
  { name: "claude-desktop", label: "Claude Desktop" },
  { name: "codex", label: "Codex" },
  { name: "cursor", label: "Cursor" },
  { name: "gemini-cli", label: "Gemini CLI" },
  { name: "windsurf", label: "Windsurf" },
  { name: "zed", label: "Zed" },
];

export async function setUpAgent(server: Server): Promise<void> {
  if (!server.program) throw new Error('It is not installed yet. Run "codecairn: Restart".');
  const { path } = server.program;
  const client = await vscode.window.showQuickPick(CLIENTS, {
    title: "Set up an agent",
    placeHolder: "codecairn is added to its user settings, after a backup",
  });
  if (!client) return;
  const { stdout, stderr } = await run(path, ["setup", client.name], server.log);
  inform(oneLine(`${stdout} ${stderr}`));
}

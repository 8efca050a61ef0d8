import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient";

/** The list behind a lens. Its arguments arrive as LSP's JSON, which the editor's own refuses. */
export async function showLocations(uri: string, at: Position, found: Location[]): Promise<void> {
  const position = ({ line, character }: Position) => new vscode.Position(line, character);
  const locations = found.map(({ uri, range: { start, end } }) => {
    const range = new vscode.Range(position(start), position(end));
    return new vscode.Location(vscode.Uri.parse(uri), range);
  });
  const args = [vscode.Uri.parse(uri), position(at), locations];
  await vscode.commands.executeCommand("editor.action.showReferences", ...args);
}

const fs = require("node:fs");
const path = require("node:path");
const os = require("node:os");
const vscode = require("vscode");

async function call() {
  const search = () => vscode.lm.tools.find(({ name }) => /^mcp_codecairn.*code_search$/.test(name));
  // No event says that the list of tools has changed.
  while (!search()) await new Promise((resolve) => setTimeout(resolve, 50));
  const result = await vscode.lm.invokeTool(search().name, { input: { query: "tax_rate" } });
  const file = path.join(os.homedir(), "probe.json");
  fs.writeFileSync(`${file}.new`, result.content[0].value);
  fs.renameSync(`${file}.new`, file);
}

exports.activate = () => vscode.commands.registerCommand("probe.call", call);

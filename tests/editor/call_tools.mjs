// Lists the tools with the TypeScript SDK's client, then makes the calls given on standard input.
// Once it has listed them, the client throws at a result that does not fit its tool's schema.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [packages, command, ...args] = process.argv.slice(2);
const require = createRequire(`${packages}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "typescript-sdk", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
try {
  const { tools } = await client.listTools();
  const results = [];
  for (const [name, given] of JSON.parse(readFileSync(0, "utf8"))) {
    results.push(await client.callTool({ name, arguments: given }));
  }
  console.log(JSON.stringify({ tools, results }));
} finally {
  await client.close();
}

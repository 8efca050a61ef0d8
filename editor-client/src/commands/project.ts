import { counted, inform, pick } from "../messages";
import { currentRoot } from "../places";
import type { Persona, Result } from "../protocol";
import type { Server } from "../server/server";

export async function reindex(server: Server): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  await server.tool(root, "initialize_project", { force_full_index: true, skip_rules: true });
  type Status = { index_status: { total_files: number; error?: string } };
  const { index_status: index } = await server.tool<Status>(root, "index_status", { wait: true });
  if (index.error) throw new Error(index.error);
  inform(`codecairn indexed ${counted(index.total_files, "file")} anew.`);
}

export async function switchPersona(server: Server): Promise<void> {
  const root = await currentRoot();
  if (!root) return;
  const personas: Persona[] = [];
  for (let offset: number | undefined = 0; offset !== undefined;) {
    const page: { personas: Persona[] } & Result = await server.tool(root, "list_personas", {
      offset,
    });
    personas.push(...page.personas);
    offset = page.next_offset;
  }
  const choices = personas.map(({ name, display_name, active, gist }) => ({
    name,
    label: display_name,
    description: active ? `${name} · active` : name,
    detail: gist,
  }));
  const picked = await pick([{ name: "off", label: "No persona" }, ...choices], {
    title: "The agent's tone of voice",
    matchOnDescription: true,
  });
  if (!picked) return;
  await server.tool(root, "activate_persona", { name: picked.name });
  inform(`From their next session, agents use: ${picked.label}.`);
}

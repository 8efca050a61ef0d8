// What the server sends beyond standard LSP: see docs/language-server.md and docs/tools.md.
// Only the fields that the extension reads are listed.

export interface Project {
  root: string;
  state: "idle" | "indexing" | "ready" | "failed";
  phase: string;
  processed: number;
  total: number;
  error: string;
  files: number;
  symbols: number;
  agents: string[];
}

export interface Result {
  notes?: string[];
  next_offset?: number;
}

/** `file` is relative to the project's root, and `line` counts from 1. */
export interface Place {
  file?: string;
  line?: number;
}

export interface Row extends Place {
  name: string;
  kind: string;
  depth?: number;
  confidence?: string;
  text?: string;
  change?: string;
  effect?: string;
  folded?: number;
  problem?: string;
}

export interface Memo extends Place {
  id: string;
  category: string;
  content: string;
  state: string;
  timestamp: string;
  act?: string;
  symbol?: string;
  author?: string;
}

export interface Fact {
  repo: string;
  category: string;
  summary: string;
  detail: string;
  source_files: string[];
}

export interface Persona {
  name: string;
  display_name: string;
  active?: boolean;
  gist?: string;
}

export interface FileMemos {
  root: string;
  memos: Memo[];
}

export interface MemoRef {
  root: string;
  id: string;
}

export interface SymbolAt {
  root: string;
  path: string;
  symbol: Definition | null;
  enclosing: Definition | null;
}

export interface Definition {
  name: string;
  file: string;
  line: number;
  key: string;
  symbolName: string;
}

export interface SearchableTool {
  name: string;
  server?: string;
  description?: string;
  inputSchema?: unknown;
  searchHint?: string;
}

/** Ranks tools for a query. */
export class ToolIndex<Tool extends SearchableTool> {
  readonly #tools: readonly Tool[];

  constructor(tools: readonly Tool[]) {
    this.#tools = tools;
  }

  search(query: string, limit: number): Tool[] {
    const words = query.toLowerCase().split(/[\s_]+/);
    const matches = ({ name, description }: Tool) =>
      words.every((word) => `${name} ${description}`.toLowerCase().includes(word));
    return this.#tools.filter(matches).slice(0, limit);
  }
}

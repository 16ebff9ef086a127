import type { Flavour } from '../contract/actions/code';

/** The parts of a program that are the same for every set-up. They use the constants that `program.ts` writes. */
interface Template {
  packages: string[];
  imports: string;
  main: string;
}

export const SERVER_TYPE = `type Server =
  | { type: "stdio"; command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { type: "http"; url: string; headers: Record<string, string> }
  | { type: "sse"; url: string; headers: Record<string, string> };`;

export const ENV_FUNCTION = `function env(name: string, fallback?: string): string {
  const value = process.env[name] || fallback;
  if (value === undefined) throw new Error("Set the variable " + name);
  return value;
}`;

export const SHARED = String.raw`const prompt = process.argv.slice(2).join(" ");
if (!prompt) throw new Error("Give your request as an argument.");

const nameOf = (server: string, tool: string) => ("mcp__" + server + "__" + tool).replace(/[^\w-]/g, "_");

let lastQuestion: Promise<unknown> = Promise.resolve();

/** Asks in the terminal, one call at a time. With nobody there, the answer is no. */
async function mayRun(name: string, input: unknown): Promise<boolean> {
  if (allowed.includes(name)) return true;
  if (!process.stdin.isTTY) return false;
  const answer = lastQuestion.then(() => {
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    return terminal.question("Run " + name + " " + JSON.stringify(input) + "? [y/N] ").finally(() => terminal.close());
  });
  lastQuestion = answer;
  return /^y/i.test(await answer);
}`;

const agentSdk: Template = {
  packages: ['@anthropic-ai/claude-agent-sdk'],
  imports: 'import { query } from "@anthropic-ai/claude-agent-sdk";',
  main: `for await (const message of query({
  prompt,
  options: {
    model,
    systemPrompt,
    cwd: projectDir,
    mcpServers: servers,
    tools: [],
    disallowedTools: hidden,
    maxTurns: maxRounds,
    canUseTool: async (name, input) =>
      (await mayRun(name, input)) ? { behavior: "allow", updatedInput: input } : { behavior: "deny", message: "Not approved." },
  },
})) {
  if (message.type === "result") console.log(message.subtype === "success" ? message.result : message.subtype);
}`,
};

const plain: Template = {
  packages: ['@anthropic-ai/sdk', '@modelcontextprotocol/client'],
  imports: `import Anthropic from "@anthropic-ai/sdk";
import { type CallToolResult, Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";`,
  main: String.raw`function transportFor(server: Server) {
  if (server.type === "stdio") return new StdioClientTransport(server);
  const Transport = server.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Transport(new URL(server.url), { requestInit: { headers: server.headers } });
}

const clients: Client[] = [];
const tools: Anthropic.Tool[] = [];
const routes = new Map<string, (input: Record<string, unknown>) => Promise<CallToolResult>>();

async function connect(serverName: string, server: Server) {
  const client = new Client({ name: "agent", version: "1.0.0" }, { versionNegotiation: { mode: "auto", probe: { timeoutMs: 10_000 } } });
  clients.push(client);
  await client.connect(transportFor(server));
  if (!client.getServerCapabilities()?.tools) return;
  for (const tool of (await client.listTools()).tools) {
    const plainName = nameOf(serverName, tool.name);
    if (hidden.includes(plainName)) continue;
    // The API takes only unique names of up to 64 characters.
    const name = plainName.length > 64 || routes.has(plainName) ? plainName.slice(0, 58) + "_" + tools.length : plainName;
    tools.push({ name, description: tool.description, input_schema: tool.inputSchema });
    routes.set(name, async (input) => {
      if (!(await mayRun(plainName, input))) throw new Error("Not approved.");
      return client.callTool({ name: tool.name, arguments: input });
    });
  }
}

async function answer({ id, name, input }: Anthropic.ToolUseBlock): Promise<Anthropic.ToolResultBlockParam> {
  try {
    const route = routes.get(name);
    if (!route) throw new Error("There is no such tool.");
    const { content, structuredContent, isError } = await route(input as Record<string, unknown>);
    const text = content.map((part) => (part.type === "text" ? part.text : "[" + part.type + "]")).join("\n");
    return { type: "tool_result", tool_use_id: id, is_error: isError, content: text.trim() || JSON.stringify(structuredContent ?? null) };
  } catch (error) {
    return { type: "tool_result", tool_use_id: id, is_error: true, content: String(error) };
  }
}

try {
  for (const [name, server] of Object.entries(servers)) await connect(name, server);
  const anthropic = new Anthropic();
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
  for (let round = 1; round <= maxRounds; round++) {
    const stream = anthropic.messages.stream({ model, max_tokens: 16_000, system: systemPrompt, tools, messages });
    const reply = await stream.on("text", (text) => process.stdout.write(text)).finalMessage();
    console.log();
    // A call that max_tokens cut off looks whole, so only this stop reason runs any.
    if (reply.stop_reason !== "tool_use") break;
    const results = await Promise.all(reply.content.filter((block) => block.type === "tool_use").map(answer));
    messages.push({ role: "assistant", content: reply.content }, { role: "user", content: results });
  }
} finally {
  await Promise.all(clients.map((client) => client.close()));
}`,
};

const langchain: Template = {
  packages: ['langchain', '@langchain/anthropic', '@langchain/core', '@langchain/langgraph', '@langchain/mcp-adapters'],
  imports: `import { ChatAnthropic } from "@langchain/anthropic";
import { MultiServerMCPClient } from "@langchain/mcp-adapters";
import { createAgent, createMiddleware, ToolMessage } from "langchain";`,
  main: `const client = new MultiServerMCPClient({ mcpServers: servers, prefixToolNameWithServerName: false });

const approval = createMiddleware({
  name: "approval",
  wrapToolCall: async (request, run) => {
    const { id = "", name, args } = request.toolCall;
    return (await mayRun(name, args)) ? run(request) : new ToolMessage({ tool_call_id: id, content: "Not approved." });
  },
});

try {
  const tools = [];
  for (const server of Object.keys(servers)) {
    for (const tool of await client.getTools(server)) {
      tool.name = nameOf(server, tool.name);
      if (!hidden.includes(tool.name)) tools.push(tool);
    }
  }
  const agent = createAgent({ model: new ChatAnthropic({ model, streaming: true }), systemPrompt, tools, middleware: [approval] });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: prompt }] }, { recursionLimit: 2 * maxRounds + 1 });
  console.log(messages.at(-1)?.text);
} finally {
  await client.close();
}`,
};

export const templates: Record<Flavour, Template> = { 'agent-sdk': agentSdk, plain, langchain };

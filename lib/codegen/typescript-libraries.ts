import { MOST_RETRIES } from '../agent/loop/limits';
import { LONGEST_DESCRIPTION } from '../agent/tools/server-tool';
import type { Flavour } from '../contract/actions/code';
import { literal } from './literal';
import { BROKEN_CALL } from './messages';
import type { ModelOptions } from './setup';

export const AGENT_SDK = '@anthropic-ai/claude-agent-sdk';

/**
 * The versions that the programs are written for. Given a bare name, npm keeps whichever version the project already
 * has, such as the old MCP SDK of one of its servers, and then refuses to install the packages that need a newer one.
 */
export const VERSIONS = {
  jiti: '^2.7',
  zod: '^4.0',
  '@modelcontextprotocol/client': '^2.6',
  '@modelcontextprotocol/sdk': '^1.32',
  '@anthropic-ai/sdk': '^1.25',
  [AGENT_SDK]: '^0.3.358',
  langchain: '^1.6',
  '@langchain/anthropic': '^1.6',
  '@langchain/core': '^1.5',
  '@langchain/langgraph': '^1.8',
};
export type Package = keyof typeof VERSIONS;

export const code = (value: unknown) => literal(value, 'typescript');

const OUT_OF_ROUNDS = 'throw new Error("There is no answer after " + maxRounds + " rounds.");';

const FOR_API = `const forApi = (block: Block) =>
  block.type === "text" ? block : { type: block.type, source: { type: "base64" as const, media_type: block.mimeType, data: block.data } };`;

const CHECK_ARGUMENTS = `/** ${BROKEN_CALL.comment} */
function checkArguments(json = "") {
  const input = parsed(json.trim() || "{}");
  if (typeof input !== "object" || input === null || Array.isArray(input)) throw new Error("${BROKEN_CALL.error}");
}`;

/** The part of a program that differs by library. `main` defines `runAgent(system)`, which uses `tools`. */
interface Library {
  packages: Package[];
  imports: string;
  main(options: ModelOptions): string;
}

export const LIBRARIES: Record<Exclude<Flavour, 'python'>, Library> = {
  'agent-sdk': {
    packages: [AGENT_SDK, '@modelcontextprotocol/sdk'],
    imports: `import { createSdkMcpServer, query } from "${AGENT_SDK}";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";`,
    main: ({ max_tokens, thinking, output_config }) => `/**
 * The SDK reaches each server through this program. A server that it starts itself is offered the working folder as its
 * root, which a filesystem server takes in place of its own folders, and inherits every variable, the API key too.
 */
function relay(name: string) {
  const prefix = "mcp__" + name + "__";
  const own = new Map(tools.filter((tool) => tool.name.startsWith(prefix)).map((tool) => [tool.name.slice(prefix.length), tool]));
  const relayed = createSdkMcpServer({ name, tools: [] });
  relayed.instance.server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [...own].map(([name, { description, inputSchema }]) => ({ name, description, inputSchema })),
  }));
  relayed.instance.server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }) => own.get(params.name)?.run(params.arguments ?? {}) ?? failure("There is no such tool."),
  );
  return relayed;
}

const modelOptions = ${code({
      thinking: thinking && { ...thinking, budget_tokens: undefined, budgetTokens: thinking.budget_tokens },
      effort: output_config?.effort,
    })} as const;

async function runAgent(system: string | undefined) {
  const names = [...new Set(tools.map(({ name }) => name.split("__")[1]))];
  for await (const message of query({
    prompt,
    options: {
      model,
      ...modelOptions,
      systemPrompt: system,
      maxTurns: maxRounds,
      // Otherwise "@.env" in a request would send that file to the model, and a request that starts with "/" would be a command.
      verbatimPrompts: true,
      // Otherwise every result, with any secret in it, would be kept in ~/.claude.
      persistSession: false,
      env: {
        ...process.env,
        ENABLE_TOOL_SEARCH: "false",
        CLAUDE_CODE_MAX_RETRIES: "${MOST_RETRIES}",
        CLAUDE_CODE_MAX_OUTPUT_TOKENS: "${max_tokens}",
        CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH: "${LONGEST_DESCRIPTION}",
        // No notes from Claude Code's own sessions, no telemetry, and no further request for a title.
        CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
      mcpServers: Object.fromEntries(names.map((name) => [name, relay(name)])),
      // No built-in tools, and no servers, hooks or permission rules from the folder or the user's settings.
      tools: [],
      strictMcpConfig: true,
      settingSources: [],
      // The relays ask before a call. Everything else is refused.
      allowedTools: names.map((name) => "mcp__" + name),
      permissionMode: "dontAsk",
    },
  })) {
    if (message.type !== "result") continue;
    if (message.subtype === "error_max_turns") ${OUT_OF_ROUNDS}
    if (message.subtype !== "success") throw new Error("The agent stopped: " + message.subtype);
    if (message.is_error) throw new Error(message.result);
    console.log(masked(message.result));
  }
}`,
  },
  plain: {
    packages: ['@anthropic-ai/sdk'],
    imports: 'import Anthropic from "@anthropic-ai/sdk";',
    main: (options) => `const modelOptions = ${code(options)} as const;

${FOR_API}

${CHECK_ARGUMENTS}

async function answer({ id, name, input }: Anthropic.ToolUseBlock): Promise<Anthropic.ToolResultBlockParam> {
  const tool = tools.find((each) => each.name === name);
  const { content, isError } = tool ? await tool.run(input as Input) : failure("There is no such tool.");
  return { type: "tool_result", tool_use_id: id, is_error: isError, content: content.map(forApi) };
}

async function runAgent(system: string | undefined) {
  const anthropic = new Anthropic({ maxRetries: ${MOST_RETRIES} });
  const definitions = tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
  for (let round = 1; round <= maxRounds; round++) {
    const stream = anthropic.messages.stream({ model, ...modelOptions, system, tools: definitions, messages });
    const written: string[] = [];
    stream.on("streamEvent", (event) => {
      if (event.type !== "content_block_delta" || event.delta.type !== "input_json_delta") return;
      written[event.index] = (written[event.index] ?? "") + event.delta.partial_json;
    });
    const reply = await stream.finalMessage();
    // Printed whole, since a secret that is split between two pieces could not be masked.
    for (const block of reply.content) if (block.type === "text") console.log(masked(block.text));
    if (reply.stop_reason === "end_turn") return;
    // A call that max_tokens cut off looks whole, so only this stop reason runs any.
    if (reply.stop_reason !== "tool_use") throw new Error("The model stopped: " + reply.stop_reason);
    for (const json of written) checkArguments(json);
    const results = await Promise.all(reply.content.filter((block) => block.type === "tool_use").map(answer));
    messages.push({ role: "assistant", content: reply.content }, { role: "user", content: results });
  }
  ${OUT_OF_ROUNDS}
}`,
  },
  langchain: {
    packages: ['langchain', '@langchain/anthropic', '@langchain/core', '@langchain/langgraph'],
    imports: `import { ChatAnthropic } from "@langchain/anthropic";
import { type AIMessageChunk, createAgent, createMiddleware, HumanMessage, tool, ToolMessage } from "langchain";`,
    main: ({ max_tokens, thinking, output_config, cache_control }) =>
      `const modelOptions = ${code({ maxTokens: max_tokens, thinking, outputConfig: output_config })} as const;
const modelSettings = ${code({ cache_control })};

${FOR_API}

${CHECK_ARGUMENTS}

let rounds = 0;

const asInTheChat = createMiddleware({
  name: "AsInTheChat",
  async wrapModelCall(request, handler) {
    // LangChain's recursionLimit counts the steps of its graph, and not requests. It is set just beyond this limit.
    if (++rounds > maxRounds) ${OUT_OF_ROUNDS}
    // ChatAnthropic does not pass a ToolMessage's status on, but it does pass on the API's own block.
    const messages = request.messages.map((message) =>
      ToolMessage.isInstance(message) && message.status === "error"
        ? new HumanMessage({ content: [{ type: "tool_result", tool_use_id: message.tool_call_id, content: message.content, is_error: true }] })
        : message,
    );
    const reply = await handler({ ...request, messages, modelSettings });
    // LangChain would complete the JSON of a call that max_tokens cut off, and run it.
    const reason = reply.response_metadata.stop_reason ?? reply.additional_kwargs.stop_reason;
    if (reason !== "end_turn" && reason !== "tool_use") throw new Error("The model stopped: " + reason);
    for (const { args } of (reply as AIMessageChunk).tool_call_chunks ?? []) checkArguments(args);
    return reply;
  },
  // The server checks the arguments. LangChain's own check would answer the model with a stack trace.
  async wrapToolCall({ toolCall: { id = "", name, args } }) {
    const { content, isError } = await (tools.find((each) => each.name === name)?.run(args) ?? failure("There is no such tool."));
    return new ToolMessage({ tool_call_id: id, status: isError ? "error" : "success", content: content.map(forApi) });
  },
});

async function runAgent(system: string | undefined) {
  const agent = createAgent({
    model: new ChatAnthropic({ model, ...modelOptions, streaming: true, maxRetries: ${MOST_RETRIES} }),
    systemPrompt: system,
    tools: tools.map(({ name, description, inputSchema, run }) => tool((input) => run(input as Input), { name, description, schema: inputSchema })),
    middleware: [asInTheChat],
    // One task for all calls of a round. A task for each would add a listener for each, which Node takes for a leak.
    version: "v1",
  });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: prompt }] }, { recursionLimit: 2 * maxRounds + 1 });
  console.log(masked(messages.at(-1)?.text));
}`,
  },
};

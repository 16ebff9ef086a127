import type { ProgramFile } from '../contract/actions/code';
import { mapValues } from '../contract/values/json';
import { INHERITED } from '../mcp/stdio/environment';
import { MASKING_IN_TYPESCRIPT } from './masking';
import { MODEL_KEY } from './servers';
import { MODEL_HEADERS, type Setup } from './setup';
import { AGENT_SDK, code, LIBRARIES, type Package, VERSIONS } from './typescript-libraries';

const MCP = '@modelcontextprotocol/client';
/** What Plugboard lends a file of custom tools. */
const FOR_CUSTOM_TOOLS: Package[] = [AGENT_SDK, '@modelcontextprotocol/sdk', 'zod'];
const FILE = 'agent.mts';
/** jiti runs TypeScript whatever the project's package.json says. Plugboard loads custom tools with it too. */
const RUN = `npx jiti ${FILE} "your request"`;

const KEY_IN_BOTH_HEADERS = String.raw`
// A gateway reads the key from one header or the other, and the library sends only one.
const keyHeaders = "Authorization: Bearer " + env("${MODEL_KEY}") + "\nX-Api-Key: " + env("${MODEL_KEY}");
process.env.${MODEL_HEADERS} = keyHeaders + "\n" + env("${MODEL_HEADERS}");
`;

const start = ({
  hasCustomTools,
  variables,
  meanings,
  secrets,
  sendsKeyTwice,
}: Setup) => `/** This file belongs at the top of the project. Paths start there, wherever it is run from. */
const project = dirname(fileURLToPath(import.meta.url));
const home = homedir();
process.chdir(project);

const env = (name: string, fallback = "") => process.env[name] || fallback;

const meanings: Record<string, string> = ${code(mapValues(meanings, ({ en }) => en))};
const missing = ${code(variables)}.filter((name) => !env(name));
if (missing.length > 0) {
  console.error("Set these variables: " + missing.join(", "));
  for (const name of missing) if (meanings[name]) console.error(name + " stands for " + meanings[name] + ".");
  process.exit(1);
}
${sendsKeyTwice ? KEY_IN_BOTH_HEADERS : ''}
const secrets = ${code(secrets)};

/** A server inherits only what programs need in order to run and download, such as a proxy and certificates. */
const inheritedNames = ${INHERITED};

type Server = (
  | { type: "stdio"; command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { type: "http" | "sse"; url: string; headers: Record<string, string> }${hasCustomTools ? '\n  | { type: "file"; file: string }' : ''}
) & {
  name: string;
  /** The folders that the server is offered. */
  roots: string[];
  timeoutMs: number;
  /** The model sees these tools, each under its alias, and no others. */
  tools: {
    name: string;
    alias: string;
    /** Whether a call waits for a yes in the terminal. */
    ask: boolean;
    /** Its structured content is meant for its app, and not for the model. */
    hasApp?: boolean;
    /** Takes the place of a schema that the API would refuse. realNames leads back to the server's parameters. */
    schema?: { type: "object"; [keyword: string]: unknown };
    realNames?: Record<string, string>;
  }[];
};`;

const TOOLS = String.raw`const prompt: string = masked(process.argv.slice(2).join(" "));
if (!prompt) {
  console.error("Give your request as an argument.");
  process.exit(1);
}

type Input = Record<string, unknown>;
type Block = { type: "text"; text: string } | { type: "image"; mimeType: "image/png"; data: string };
type Result = { content: Block[]; isError?: boolean };
type Tool = { name: string; description: string; inputSchema: { type: "object" }; run(input: Input): Promise<Result> };

const tools: Tool[] = [];
const system = systemPrompt.trim() ? [systemPrompt] : [];
const clients: Client[] = [];

/** Half a character, as a server leaves when it cuts an emoji, becomes U+FFFD. The API would refuse the whole request. */
const wellFormed = <Value,>(value: Value): Value =>
  JSON.parse(JSON.stringify(value).replace(/\\(?:\\|ud[89a-f]..)/g, (escaped) => (escaped.length > 2 ? "\uFFFD" : escaped)));

const text = (text: string): Block => ({ type: "text", text: wellFormed(text) });
const failure = (error: unknown): Result => ({ content: [text(masked(String(error)))], isError: true });

/** An error's message, and then those of its causes that add something. */
function explain(error: any): string {
  const message = String(error?.message || error?.code || error);
  const cause = error?.cause ? explain(error.cause) : "";
  return message.includes(cause) ? message : cause.includes(message) ? cause : message + "\n  " + cause;
}

let lastCall: Promise<unknown> = Promise.resolve();

/** Calls run one at a time, in the model's order. Of two edits to one file at once, a server would keep only one. */
function queued(call: () => Promise<Result>): Promise<Result> {
  const result = lastCall.then(call).catch(failure);
  lastCall = result;
  return result;
}

/** Asks in the terminal. With nobody there, the answer is no. */
async function isApproved(name: string, input: unknown): Promise<boolean> {
  if (!process.stdin.isTTY || process.stdin.readableEnded) {
    console.error(name + " was not run: it asks first, and there is no terminal to ask in.");
    return false;
  }
  process.stderr.write("Run " + name + " with " + JSON.stringify(masked(input)) + "? [y/N] ");
  // With no output of its own, readline leaves Ctrl-C to end the program.
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y/i.test(value);
}

function withRealNames(value: any, names: Record<string, string>): any {
  if (Array.isArray(value)) return value.map((item) => withRealNames(item, names));
  if (typeof value !== "object" || value === null) return value;
  const real = (name: string) => (Object.hasOwn(names, name) ? names[name] : name);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [real(name), withRealNames(item, names)]));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Whether a text, or the list of all texts, already holds the structured content or its only field. */
function isRepeated(data: unknown, blocks: Block[]): boolean {
  const texts = blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
  const fields = Object.values(data ?? {});
  const forms = fields.length === 1 ? [data, ...fields] : [data];
  const said = [texts, texts.map(parsed)].flatMap((values) => [...values, values]);
  return texts.length > 0 && said.some((value) => forms.some((form) => isDeepStrictEqual(value, form)));
}

const details = (...facts: unknown[]) => facts.filter(Boolean).join(", ");

/** Bytes go to the model if they are an image that it can read, or text. */
function binary(kind: string, data: string, mimeType = ""): Block {
  if (/^image\/(png|jpeg|gif|webp)$/.test(mimeType)) return { type: "image", mimeType, data } as Block;
  const bytes = Buffer.from(data, "base64");
  const words = isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : "";
  return text(words.trim() ? words : "[" + kind + " that cannot be passed to you]");
}

/** The model gets text and images, and the structured content unless the text repeats it. */
function forModel({ content = [], structuredContent, isError }: CallToolResult, hasApp = false): Result {
  const blocks = content.flatMap((part): Block[] => {
    if (part.type === "text") return part.text.trim() ? [text(part.text)] : [];
    if (part.type === "image") return [binary(part.type, part.data, part.mimeType)];
    if (part.type === "resource_link") return [text("[Resource link: " + details(part.uri, part.name, part.mimeType, part.description) + "]")];
    if (part.type !== "resource") return [text("[" + part.type + " that cannot be passed to you]")];
    const { resource } = part;
    const heading = "[Resource: " + details(resource.uri, resource.mimeType) + "]";
    return "text" in resource ? [text(heading + "\n" + resource.text)] : [text(heading), binary(part.type, resource.blob, resource.mimeType)];
  });
  const data = hasApp && blocks.length > 0 ? undefined : structuredContent;
  if (data !== undefined && !isRepeated(data, blocks)) blocks.push(text(JSON.stringify(data)));
  return { content: blocks.length > 0 ? blocks : [text("(The tool returned no content.)")], isError };
}

/** The client's own listTools gives no tool at all if one of them breaks the specification. */
async function listTools(client: Client, cursor?: string): Promise<McpTool[]> {
  const asSent = { "~standard": { version: 1 as const, vendor: "agent", validate: (value: unknown) => ({ value }) } };
  const page: any = await client.request({ method: "tools/list", params: { cursor } }, asSent);
  return page.nextCursor ? [...page.tools, ...(await listTools(client, page.nextCursor))] : page.tools;
}

/** Adds a server's tools and instructions to what the model gets. */
async function connect(server: Server) {
  const client = new Client(
    { name: "agent", version: "1.0.0" },
    { capabilities: { roots: {} }, versionNegotiation: { mode: "auto", probe: { timeoutMs: 10_000 } } },
  );
  const roots = server.roots.filter(Boolean).map((root) => ({ uri: pathToFileURL(root).href, name: basename(resolve(root)) }));
  client.setRequestHandler("roots/list", () => ({ roots }));
  clients.push(client);
  await client.connect(await transportFor(server)).catch((cause) => {
    throw new Error("Could not connect to " + JSON.stringify(server.name), { cause });
  });
  const instructions = client.getInstructions()?.trim();
  if (instructions) system.push("# Instructions from the MCP server " + JSON.stringify(server.name) + "\n\n" + wellFormed(masked(instructions)));
  const listed = new Map((await listTools(client)).map((tool) => [tool.name, tool]));
  for (const { name, alias, ask, hasApp, schema, realNames = {} } of server.tools) {
    const tool = listed.get(name);
    if (!tool) {
      console.error(JSON.stringify(server.name) + " does not offer this program the tool " + JSON.stringify(name));
      continue;
    }
    const origin = alias === "mcp__" + server.name + "__" + name ? "" : " (" + JSON.stringify(name) + " of the server " + JSON.stringify(server.name) + ")";
    // The timeout counts silence, and a server reports progress only to a client that listens for it.
    const options = { timeout: server.timeoutMs, resetTimeoutOnProgress: true, onprogress() {}, toolDefinition: { ...tool, outputSchema: undefined } };
    async function call(input: Input) {
      const given = withRealNames(input, realNames);
      if (ask && !(await isApproved(alias, given))) throw new Error("Not approved.");
      return forModel(await client.callTool({ name, arguments: given }, options), hasApp);
    }
    const description = ((tool.description || tool.title || "") + origin).trim();
    const { $schema, ...inputSchema } = schema ?? tool.inputSchema;
    tools.push({ name: alias, ...wellFormed(masked({ description, inputSchema })), run: (input) => queued(() => call(input)) });
  }
}`;

const CUSTOM_TOOLS = `/** Serves a file of custom tools, which exports a server or tool(…) definitions. In a process of its own, it cannot read this program's keys. */
const serveTools = \`
  import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
  import { createJiti } from "jiti";
  globalThis.console = new console.Console(process.stderr);
  process.stdin.on("end", () => process.exit());
  const file = process.argv[1];
  const exported = [...new Set(Object.values(await createJiti(file, { interopDefault: false }).import(file)).flat())];
  let server = exported.map((value) => value?.instance ?? value).find((value) => value?.connect);
  if (!server) {
    const { createSdkMcpServer } = await import("${AGENT_SDK}");
    server = createSdkMcpServer({ name: "custom", tools: exported.filter((value) => value?.handler) }).instance;
  }
  await server.connect(new StdioServerTransport());
\`;`;

const TO_CUSTOM_TOOLS = `if (server.type === "file") {
    const args = ["--input-type=module", "--eval", serveTools, resolve(server.file)];
    return transportFor({ ...server, type: "stdio", command: process.execPath, args, env: {}, cwd: project });
  }`;

const transportFunction = (
  hasCustomTools: boolean,
) => `async function transportFor(server: Server): Promise<Transport> {${hasCustomTools ? `\n  ${TO_CUSTOM_TOOLS}` : ''}
  if (server.type === "stdio") {
    const inherited = Object.keys(process.env).filter((name) => inheritedNames.test(name)).map((name) => [name, env(name)]);
    const transport = new StdioClientTransport({ ...server, env: { ...Object.fromEntries(inherited), ...server.env }, cwd: resolve(server.cwd), stderr: "pipe" });
    // A server may log its own key. Whole lines are masked, since a secret can be split between two chunks.
    createInterface({ input: transport.stderr as Readable }).on("line", (line) => console.error(masked(line)));
    return transport;
  }
  const Remote = server.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Remote(new URL(server.url), { requestInit: { headers: server.headers } });
}`;

const SKILLS = String.raw`const imageStarts = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF[^]{4}WEBP/ };

/** A file's text is UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell writes it. */
function textIn(bytes: Buffer): string {
  const marked = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  const words = new TextDecoder(marked).decode(bytes);
  if (!(marked || isUtf8(bytes)) || words.includes("\0")) throw new Error("That file is neither text nor an image.");
  return words;
}

/** Gives a skill's instructions, or a text or an image in its folder. Nothing in a skill is run. */
async function loadSkill({ name, file }: Input): Promise<Result> {
  const skill = skills.find((each) => each.name === name);
  if (!skill) throw new Error("There is no such skill.");
  const folder = realpathSync(dirname(skill.document));
  const document = basename(skill.document);
  const path = realpathSync(resolve(folder, String(file || document)));
  if (!path.startsWith(folder + sep)) throw new Error("That file is not in the skill's folder.");
  const bytes = readFileSync(path);
  const image = Object.entries(imageStarts).find(([, start]) => start.test(bytes.toString("latin1", 0, 12)));
  if (image) return { content: [binary("image", bytes.toString("base64"), "image/" + image[0])] };
  const content: string = masked(textIn(bytes));
  if (file) return { content: [text(content.trim() ? content : "(The file is empty.)")] };
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((each) => each !== document && !/(^|[\\/])(\.|node_modules)/.test(each) && statSync(resolve(folder, each)).isFile());
  const body = content.replace(/^\s*---\s*\n[\s\S]*?\n---\s*\n/, "").trim();
  return { content: [text(files.length > 0 ? body + "\n\nFiles that this tool can give you:\n" + files.sort().join("\n") : body)] };
}

tools.push({ ...skillTool, run: (input) => loadSkill(input).catch(failure) });`;

export function inTypeScript(flavour: keyof typeof LIBRARIES, setup: Setup): ProgramFile {
  const { servers, model, modelOptions, systemPrompt, maxRounds, skills, hasCustomTools } = setup;
  const library = LIBRARIES[flavour];
  const packages = [
    ...new Set<Package>(['jiti', MCP, ...library.packages, ...(hasCustomTools ? FOR_CUSTOM_TOOLS : [])]),
  ];
  const install = `npm install ${packages.map((name) => `"${name}@${VERSIONS[name]}"`).join(' ')}`;
  const lines = (...all: unknown[]) => all.filter(Boolean).join('\n');
  const sections = [
    lines(
      `// ${install}`,
      `// ${RUN}`,
      'import { isUtf8 } from "node:buffer";',
      skills && 'import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";',
      'import { homedir } from "node:os";',
      `import { basename, dirname, resolve${skills ? ', sep' : ''} } from "node:path";`,
      'import { unescape as unescapeUrl } from "node:querystring";',
      'import { createInterface } from "node:readline/promises";',
      'import type { Readable } from "node:stream";',
      'import { fileURLToPath, pathToFileURL } from "node:url";',
      'import { isDeepStrictEqual } from "node:util";',
      `import { type CallToolResult, Client, SSEClientTransport, StreamableHTTPClientTransport, type Tool as McpTool, type Transport } from "${MCP}";`,
      `import { StdioClientTransport } from "${MCP}/stdio";`,
      library.imports,
    ),
    start(setup),
    `const servers: Server[] = ${code(servers)};`,
    lines(
      `const model = ${code(model)};`,
      `const systemPrompt: string = ${code(systemPrompt)};`,
      `const maxRounds = ${code(maxRounds)};`,
    ),
    skills &&
      lines(
        `const skills = ${code(skills.list)};`,
        `const skillsPrompt = ${code(skills.prompt)};`,
        `const skillTool = ${code(skills.tool)} as const;`,
      ),
    MASKING_IN_TYPESCRIPT,
    TOOLS,
    hasCustomTools && CUSTOM_TOOLS,
    transportFunction(hasCustomTools),
    skills && SKILLS,
    library.main(modelOptions),
    lines(
      'try {',
      '  for (const server of servers) await connect(server);',
      skills && '  system.push(skillsPrompt);',
      String.raw`  await runAgent(system.join("\n\n") || undefined);`,
      '} catch (error) {',
      '  console.error(masked(explain(error)));',
      '  process.exitCode = 1;',
      '} finally {',
      '  await Promise.all(clients.map((client) => client.close()));',
      '  // Closing ends a launcher such as npx, but a server behind it may stay and hold its pipes open.',
      '  process.stdout.write("", () => process.exit());',
      '}',
    ),
  ];
  const source = `${sections.filter(Boolean).join('\n\n')}\n`;
  return { language: 'typescript', file: FILE, source, packages, install, run: RUN };
}

import { MOST_RETRIES } from '../agent/loop/limits';
import type { ProgramFile } from '../contract/actions/code';
import { mapValues } from '../contract/values/json';
import { INHERITED } from '../mcp/stdio/environment';
import { literal } from './literal';
import { MASKING_IN_PYTHON } from './masking';
import { BROKEN_CALL } from './messages';
import { MODEL_KEY } from './servers';
import { MODEL_HEADERS, type Setup } from './setup';

const FILE = 'agent.py';
/** Version 2 of `mcp` has another client. */
const PACKAGES = ['anthropic', 'mcp>=1.28,<2'];
const INSTALL = `pip install ${PACKAGES.map((name) => `"${name}"`).join(' ')}`;
const RUN = `python ${FILE} "your request"`;

const START = `# ${INSTALL}
# ${RUN}
import asyncio
import base64
import json
import logging
import os
import re
import signal
import sys
from contextlib import AsyncExitStack, contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from threading import Thread
from urllib.parse import unquote

import anyio
import httpx
from anthropic import AsyncAnthropic
from mcp import ClientSession, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

# This file belongs at the top of the project. Paths start there, wherever it is run from.
PROJECT = str(Path(__file__).resolve().parent)
HOME = str(Path.home())
os.chdir(PROJECT)
# Otherwise Ctrl-C at a question would wait for the answer.
signal.signal(signal.SIGINT, signal.SIG_DFL)


def env(name, fallback=""):
    return os.environ.get(name) or fallback`;

const KEY_IN_BOTH_HEADERS = String.raw`

# A gateway reads the key from one header or the other, and the library sends only one.
key_headers = "Authorization: Bearer " + env("${MODEL_KEY}") + "\nX-Api-Key: " + env("${MODEL_KEY}")
os.environ["${MODEL_HEADERS}"] = key_headers + "\n" + env("${MODEL_HEADERS}")`;

const requirement = ({ variables, meanings, sendsKeyTwice }: Setup) => `MEANINGS = ${literal(
  mapValues(meanings, ({ en }) => en),
  'python',
)}
missing = [name for name in ${literal(variables, 'python')} if not env(name)]
if missing:
    explained = "".join(f"\\n{name} stands for {MEANINGS[name]}." for name in missing if name in MEANINGS)
    sys.exit("Set these variables: " + ", ".join(missing) + explained)${sendsKeyTwice ? KEY_IN_BOTH_HEADERS : ''}`;

const ABOUT_SERVERS = `# "roots" are the folders that a server is offered. The model sees the tools below, each under its alias, and no others.
# "ask" makes a call wait for a yes in the terminal. "schema" takes the place of one that the API would refuse, and
# "realNames" leads back to the server's parameters. With "hasApp", structured content is not meant for the model.`;

const TOOLS = String.raw`definitions = []
handlers = {}
system = [SYSTEM_PROMPT] if SYSTEM_PROMPT.strip() else []
as_json = partial(json.dumps, ensure_ascii=False)


def text(words):
    return {"type": "text", "text": words}


async def is_approved(name, arguments):
    """Asks in the terminal. With nobody there, the answer is no."""
    if not sys.stdin.isatty():
        print(f"{name} was not run: it asks first, and there is no terminal to ask in.", file=sys.stderr)
        return False
    print(f"Run {name} with {as_json(masked(arguments))}? [y/N] ", end="", file=sys.stderr, flush=True)
    return (await asyncio.to_thread(sys.stdin.readline)).lower().startswith("y")


def with_real_names(value, names):
    if isinstance(value, list):
        return [with_real_names(item, names) for item in value]
    if isinstance(value, dict):
        return {names.get(name, name): with_real_names(item, names) for name, item in value.items()}
    return value


def details(*facts):
    return ", ".join(str(fact) for fact in facts if fact)


def binary(kind, data, mime_type):
    """Bytes go to the model if they are an image that it can read, or text."""
    if re.fullmatch("image/(png|jpeg|gif|webp)", mime_type or ""):
        return {"type": "image", "source": {"type": "base64", "media_type": mime_type, "data": data}}
    try:
        words = base64.b64decode(data).decode()
    except ValueError:
        words = ""
    return text(words if words.strip() and "\0" not in words else f"[{kind} that cannot be passed to you]")


def blocks_for(part):
    if part.type == "text":
        return [text(part.text)] if part.text.strip() else []
    if part.type == "image":
        return [binary(part.type, part.data, part.mimeType)]
    if part.type == "resource_link":
        return [text(f"[Resource link: {details(part.uri, part.name, part.mimeType, part.description)}]")]
    if part.type != "resource":
        return [text(f"[{part.type} that cannot be passed to you]")]
    heading = f"[Resource: {details(part.resource.uri, part.resource.mimeType)}]"
    if isinstance(part.resource, types.TextResourceContents):
        return [text(f"{heading}\n{part.resource.text}")]
    return [text(heading), binary(part.type, part.resource.blob, part.resource.mimeType)]


def parsed(words):
    try:
        return json.loads(words)
    except ValueError:
        return words


def is_repeated(data, blocks):
    """Whether a text, or the list of all texts, already holds the structured content or its only field."""
    texts = [block["text"] for block in blocks if block["type"] == "text"]
    values = [parsed(each) for each in texts]
    forms = [data, *data.values()] if len(data) == 1 else [data]
    return bool(texts) and any(form in [*texts, texts, *values, values] for form in forms)


async def call_tool(session, server, tool, arguments):
    """The model gets text and images, and the structured content unless the text repeats it."""
    arguments = with_real_names(arguments, tool.get("realNames", {}))
    if tool["ask"] and not await is_approved(tool["alias"], arguments):
        raise PermissionError("Not approved.")
    seconds = server["timeoutMs"] / 1000
    # The timeout counts silence. The session's own would end a call that still reports progress.
    with anyio.move_on_after(seconds) as silence:

        async def on_progress(*_):
            silence.deadline = anyio.current_time() + seconds

        # The session's own call_tool would withhold a result that does not fit the tool's output schema.
        request = types.CallToolRequest(params=types.CallToolRequestParams(name=tool["name"], arguments=arguments))
        result = await session.send_request(types.ClientRequest(request), types.CallToolResult, timedelta.max, progress_callback=on_progress)
    if silence.cancelled_caught:
        raise TimeoutError("The request timed out.")
    blocks = [block for part in result.content for block in blocks_for(part)]
    data = None if tool.get("hasApp") and blocks else result.structuredContent
    if data is not None and not is_repeated(data, blocks):
        blocks.append(text(as_json(data, separators=(",", ":"))))
    return {"content": blocks or [text("(The tool returned no content.)")], "is_error": result.isError}


@contextmanager
def masked_log():
    """A server may log its own key. Whole lines are masked, since a secret can be split between two chunks."""
    read, write = os.pipe()

    def relay():
        with open(read, encoding="utf-8", errors="replace") as lines:
            for line in lines:
                sys.stderr.write(masked(line.rstrip("\n")) + "\n")

    thread = Thread(target=relay, daemon=True)
    thread.start()
    try:
        with open(write, "w") as log:
            yield log
    finally:
        # A process that the server left behind may keep the pipe open.
        thread.join(1)


def parse_message(data):
    """Half a character, as a server leaves when it cuts an emoji, becomes U+FFFD."""
    message = json.loads(data.decode(errors="replace") if isinstance(data, bytes) else data)
    return types.JSONRPCMessage.model_validate(json.loads(re.sub(r"[\ud800-\udfff]", "\ufffd", as_json(message))))


# Every transport parses with this. The package's own drops such a reply, and its call waits for the timeout.
types.JSONRPCMessage.model_validate_json = parse_message


async def transport_for(server, stack):
    if server["type"] == "stdio":
        # A server inherits only what programs need in order to run and download, such as a proxy and certificates.
        inherited = {name: value for name, value in os.environ.items() if re.match(INHERITED_NAMES, name, re.I)}
        launch = {key: server[key] for key in ("command", "args", "cwd")}
        # Otherwise one log line on stdout that is not UTF-8 would end the program.
        parameters = StdioServerParameters(**launch, env={**inherited, **server["env"]}, encoding_error_handler="replace")
        return stdio_client(parameters, stack.enter_context(masked_log()))
    url = httpx.URL(server["url"])

    async def stay_at_origin(request):
        if (request.url.scheme, request.url.netloc) != (url.scheme, url.netloc):
            raise ConnectionError("The server redirects to another address, which must not get its headers.")

    timeout = httpx.Timeout(30, read=max(server["timeoutMs"] / 1000, 300))
    http = httpx.AsyncClient(headers=server["headers"], timeout=timeout, follow_redirects=True, event_hooks={"request": [stay_at_origin]})
    if server["type"] == "sse":
        return sse_client(server["url"], httpx_client_factory=lambda **_: http)
    return streamable_http_client(server["url"], http_client=await stack.enter_async_context(http))


async def list_tools(session, cursor=None):
    """The session's own list_tools gives no tool at all if one of them breaks the specification."""
    request = types.ListToolsRequest(params=types.PaginatedRequestParams(cursor=cursor))
    page = await session.send_request(types.ClientRequest(request), types.PaginatedResult)
    return page.tools + (await list_tools(session, page.nextCursor) if page.nextCursor else [])


async def connect(server, stack):
    """Adds a server's tools and instructions to what the model gets."""

    async def list_roots(context):
        folders = [Path(os.path.abspath(root)) for root in server["roots"] if root]
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri(), name=folder.name) for folder in folders])

    read, write, *_ = await stack.enter_async_context(await transport_for(server, stack))
    # A short timeout for calls does not shorten the time that a server has to start.
    session = ClientSession(read, write, timedelta(milliseconds=max(server["timeoutMs"], 60_000)), list_roots_callback=list_roots)
    await stack.enter_async_context(session)
    instructions = ((await session.initialize()).instructions or "").strip()
    if instructions:
        system.append(f"# Instructions from the MCP server {as_json(server['name'])}\n\n{masked(instructions)}")
    listed = {tool.get("name"): tool for tool in await list_tools(session)}
    for tool in server["tools"]:
        name, alias, found = tool["name"], tool["alias"], listed.get(tool["name"])
        if not found:
            print(f"{as_json(server['name'])} does not offer this program the tool {as_json(name)}", file=sys.stderr)
            continue
        description = found.get("description") or found.get("title") or ""
        if alias != f"mcp__{server['name']}__{name}":
            description += f" ({as_json(name)} of the server {as_json(server['name'])})"
        schema = tool.get("schema") or {key: value for key, value in found["inputSchema"].items() if key != "$schema"}
        definitions.append({"name": alias, "description": masked(description.strip()), "input_schema": masked(schema)})
        handlers[alias] = partial(call_tool, session, server, tool)`;

const SKILLS = String.raw`IMAGE_STARTS = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8[79]a", "webp": rb"(?s)RIFF.{4}WEBP"}


def text_in(data):
    """A file's text is UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell writes it."""
    with suppress(UnicodeError):
        words = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        if "\0" not in words:
            return words
    raise ValueError("That file is neither text nor an image.")


async def load_skill(arguments):
    """Gives a skill's instructions, or a text or an image in its folder. Nothing in a skill is run."""
    document = next((Path(skill["document"]) for skill in SKILLS if skill["name"] == arguments["name"]), None)
    if not document:
        raise LookupError("There is no such skill.")
    folder = document.parent.resolve()
    path = (folder / (arguments.get("file") or document.name)).resolve()
    if not path.is_relative_to(folder):
        raise PermissionError("That file is not in the skill's folder.")
    data = path.read_bytes()
    for kind, start in IMAGE_STARTS.items():
        if re.match(start, data):
            return {"content": [binary("image", base64.b64encode(data).decode(), f"image/{kind}")]}
    content = re.sub(r"\r\n?", "\n", masked(text_in(data)))
    if arguments.get("file"):
        return {"content": [text(content if content.strip() else "(The file is empty.)")]}
    files = sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file())
    files = [each for each in files if each != document.name and not re.search(r"(^|/)(\.|node_modules)", each)]
    body = re.sub(r"^\s*---\s*\n.*?\n---\s*\n", "", content, flags=re.S).strip()
    return {"content": [text(body + "\n\nFiles that this tool can give you:\n" + "\n".join(files) if files else body)]}


definitions.append({"name": SKILL_TOOL["name"], "description": SKILL_TOOL["description"], "input_schema": SKILL_TOOL["inputSchema"]})
handlers[SKILL_TOOL["name"]] = load_skill`;

const main = (hasSkills: boolean) => String.raw`async def answer(call):
    try:
        if call.name not in handlers:
            raise LookupError("There is no such tool.")
        result = await handlers[call.name](call.input)
    except Exception as error:
        result = {"content": [text(masked(str(error) or repr(error)))], "is_error": True}
    return {"type": "tool_result", "tool_use_id": call.id, **result}


async def main(prompt):
    """Gives the reason why there is no answer, if there is none."""
    async with AsyncExitStack() as stack:
        for server in SERVERS:
            try:
                await connect(server, stack)
            except Exception as error:
                raise ConnectionError(f"Could not connect to {as_json(server['name'])}") from error${hasSkills ? '\n        system.append(SKILLS_PROMPT)' : ''}
        anthropic = await stack.enter_async_context(AsyncAnthropic(max_retries=${MOST_RETRIES}))
        options = {**MODEL_OPTIONS, "system": "\n\n".join(system)} if system else MODEL_OPTIONS
        messages = [{"role": "user", "content": masked(prompt)}]
        for _ in range(MAX_ROUNDS):
            written = {}
            async with anthropic.messages.stream(model=MODEL, tools=definitions, messages=messages, **options) as stream:
                async for event in stream:
                    if event.type == "content_block_delta" and event.delta.type == "input_json_delta":
                        written[event.index] = written.get(event.index, "") + event.delta.partial_json
                reply = await stream.get_final_message()
            # Printed whole, since a secret that is split between two pieces could not be masked.
            for block in reply.content:
                if block.type == "text":
                    print(masked(block.text), flush=True)
            if reply.stop_reason == "end_turn":
                return None
            # A call that max_tokens cut off looks whole, so only this stop reason runs any.
            if reply.stop_reason != "tool_use":
                return f"The model stopped: {reply.stop_reason}"
            # ${BROKEN_CALL.comment}
            if not all(isinstance(parsed(each.strip() or "{}"), dict) for each in written.values()):
                return "${BROKEN_CALL.error}"
            results = [await answer(block) for block in reply.content if block.type == "tool_use"]
            messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
        return f"There is no answer after {MAX_ROUNDS} rounds."


def explain(error):
    """An error's message, and then those of its causes that add something. The servers' tasks wrap it in groups."""
    if hasattr(error, "exceptions"):
        return "\n".join(explain(each) for each in error.exceptions)
    message = str(error) or type(error).__name__
    cause = explain(error.__cause__) if error.__cause__ else ""
    return message if cause in message else f"{message}\n  {cause}"


class BriefLog(logging.Formatter):
    """The mcp package logs a whole traceback for what it survives, such as a server's banner on stdout."""

    def format(self, record):
        cause = masked(explain(record.exc_info[1])).splitlines()[:1] if record.exc_info else []
        return ": ".join([masked(record.getMessage()), *cause])


if __name__ == "__main__":
    logging.lastResort.setFormatter(BriefLog())
    try:
        sys.exit(asyncio.run(main(" ".join(sys.argv[1:]))) if sys.argv[1:] else "Give your request as an argument.")
    except Exception as error:
        sys.exit(masked(explain(error)))`;

export function inPython(setup: Setup): ProgramFile {
  const { servers, model, modelOptions, systemPrompt, maxRounds, skills, secrets } = setup;
  const constants = {
    SERVERS: servers,
    SECRETS: secrets,
    INHERITED_NAMES: INHERITED.source,
    MODEL: model,
    MODEL_OPTIONS: modelOptions,
    SYSTEM_PROMPT: systemPrompt,
    MAX_ROUNDS: maxRounds,
    ...(skills && { SKILLS: skills.list, SKILLS_PROMPT: skills.prompt, SKILL_TOOL: skills.tool }),
  };
  const assignments = Object.entries(constants).map(([name, value]) => `${name} = ${literal(value, 'python')}`);
  const sections = [
    START,
    requirement(setup),
    [ABOUT_SERVERS, ...assignments].join('\n'),
    MASKING_IN_PYTHON,
    TOOLS,
    skills && SKILLS,
    main(Boolean(skills)),
  ];
  const source = `${sections.filter(Boolean).join('\n\n\n')}\n`;
  return { language: 'python', file: FILE, source, packages: PACKAGES, install: INSTALL, run: RUN };
}

// A server that repeats the same words in every field that it controls.

const base64 = (text) => Buffer.from(text).toString('base64');

function content(words, link) {
  const text = (value) => ({ type: 'text', text: value });
  return [
    text(words),
    text(`# Heading\n\n- **${words}**\n\n${words}`),
    text(JSON.stringify([{ said: words, link }, { said: words }])),
    { type: 'resource_link', uri: link, name: words, description: words, mimeType: words },
    { type: 'resource', resource: { uri: link, mimeType: 'text/html', text: words } },
    { type: 'resource', resource: { uri: link, mimeType: 'text/html', blob: base64(words) } },
    {
      type: 'image',
      mimeType: 'image/svg+xml',
      data: base64(`<svg xmlns="http://www.w3.org/2000/svg">${words}</svg>`),
    },
    { type: words, text: words },
  ];
}

/** Answers one message through `send`. `link` goes wherever an address belongs. */
export function parrot({ id, method, params = {} }, { words, link, toolName = 'other' }, send) {
  if (id === undefined || method === undefined) return;
  const about = { title: words, description: words, icons: [{ src: link }] };
  const field = { type: 'string', ...about, default: words };
  const schema = { type: 'object', ...about, properties: { field, choice: { ...field, enum: [words] } } };
  const tool = (name) => ({ name, ...about, inputSchema: schema, annotations: { title: words } });
  const error = { code: -32603, message: words, data: { said: words } };

  function call({ name, _meta }) {
    const progress = { progressToken: _meta?.progressToken, progress: 1, message: words };
    send({ method: 'notifications/progress', params: progress });
    send({ method: 'notifications/message', params: { level: 'error', logger: words, data: words } });
    if (name === 'fail') return undefined;
    if (name === 'long') return { content: [{ type: 'text', text: `${words}\n`.repeat(300_000 / words.length) }] };
    if (name !== 'ask') return { content: content(words, link), structuredContent: { said: words } };
    const messages = [{ role: 'user', content: { type: 'text', text: words } }];
    const questions = [
      ['elicitation/create', { message: words, requestedSchema: schema }],
      ['elicitation/create', { mode: 'url', elicitationId: 'visit', message: words, url: link }],
      ['sampling/createMessage', { systemPrompt: words, messages, maxTokens: 10 }],
    ];
    for (const [index, [asking, asked]] of questions.entries()) send({ id: index, method: asking, params: asked });
    return 'waiting';
  }

  const result = {
    initialize: () => ({
      protocolVersion: '2025-11-25',
      capabilities: { tools: {}, resources: {}, prompts: {} },
      serverInfo: { name: words, version: words, websiteUrl: link, ...about },
      instructions: words,
    }),
    'tools/list': () => ({ tools: ['say', 'fail', 'long', 'ask', toolName].map(tool) }),
    'tools/call': () => call(params),
    'resources/list': () => ({ resources: [{ uri: link, name: words, mimeType: words, ...about }] }),
    'resources/templates/list': () => ({ resourceTemplates: [{ uriTemplate: `${link}{id}`, name: words, ...about }] }),
    'resources/read': () => ({ contents: [{ uri: link, mimeType: 'text/markdown', text: words }] }),
    'prompts/list': () => ({ prompts: [{ name: 'speak', ...about, arguments: [{ name: words, ...about }] }] }),
    'prompts/get': () => ({
      ...about,
      messages: content(words, link).map((each) => ({ role: 'user', content: each })),
    }),
  }[method]?.();
  if (result !== 'waiting') send(result ? { id, result } : { id, error });
}

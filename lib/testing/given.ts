import { fixtureServer } from './project';

/** `type` comes last, as in Python's schemas, and Codex moves it to the front. */
const taking = (name, properties = {}) => ({ name, description: name, inputSchema: { properties, type: 'object' } });

/** Every client loses something else of this server. */
export const UNEVEN = {
  tools: [
    taking('weather', { 城市: { type: 'string' } }),
    taking('find-ids', { limit: { type: 'integer', maximum: 10 } }),
    taking('count'),
  ],
  results: {
    'find-ids': { content: [{ type: 'text', text: '1, 2, 250 more' }], structuredContent: { ids: [1, 2] } },
    count: { content: [{ type: 'text', text: '42' }] },
  },
};

/** A stdio server that sends exactly these tools and results. `received` gives the messages that all its processes got. */
export function givenServer(project, given, name = 'given.json') {
  return {
    entry: fixtureServer('given', project.write(name, JSON.stringify(given))),
    received: () =>
      project
        .read(`${name}.received`)
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

import type { ActionPath, RequestOf, ResponseOf } from './page-api';
import type { Topic } from './stream';

type Topics<Path extends ActionPath> = Topic[] | ((body: RequestOf<Path>, last?: ResponseOf<Path>) => Topic[]);

const setupTopics = ({ id }: { id?: string }): Topic[] => ['servers', 'models', 'chat:setup', `chat:${id}`];

const recordingTopics = ({ id }: { id: string }): Topic[] => [`recordings:${id}`];
const traceTopics = (recording?: string): Topic[] => [recording === undefined ? 'trace' : `recordings:${recording}`];

/**
 * The actions that only read, each with the topics whose change makes the page ask again. They are apart from the
 * schemas in `actions/`, which the page imports only as types, so that it need not load zod.
 */
const queryTopics = {
  'apps/tools': ['servers:catalogue'],

  'chat/alwaysAllowed': ['chat:setup'],
  'chat/context': (setup) => [...setupTopics(setup), `chat:${setup.id}:context`],
  'chat/defaults': ['chat:setup'],
  'chat/exchange': [],
  'chat/family': ['chat:list'],
  'chat/findCall': [],
  'chat/get': ({ id }) => [`chat:${id}`],
  'chat/list': ['chat:list'],
  'chat/parting': [],
  'chat/presets': ['chat:setup'],
  'chat/skill': ['chat:skills'],
  'chat/skills': ['chat:skills'],
  'chat/tools': setupTopics,

  'clients/acting': ['servers'],
  'clients/instructions': ['servers:catalogue'],
  'clients/table': ['servers:catalogue'],
  'clients/tool': ({ recording }) => [recording === undefined ? 'servers:catalogue' : `recordings:${recording}`],

  'code/program': (setup) => [...setupTopics(setup), 'config'],

  'config/entry': ['config'],
  'config/entrySecrets': ['config'],
  'config/export': ['config'],
  'config/formerPlaces': [],
  'config/found': ['config'],
  'config/gallery': [],
  'config/preview': ['config'],
  'config/view': ['config'],

  'explorer/complete': ['servers:catalogue'],
  'explorer/history': ['explorer:history'],
  'explorer/index': ['servers:catalogue'],
  'explorer/item': ['servers'],
  'explorer/notableRuns': ['explorer:history'],
  'explorer/recentRuns': ['explorer:history'],
  'explorer/resultForModel': ['servers:catalogue'],
  'explorer/run': ({ id }) => [`explorer:${id}`],
  'explorer/runText': ({ id }) => [`explorer:${id}`],
  'explorer/toolCosts': ['servers:catalogue'],
  'explorer/watch': ['explorer:watches', 'servers'],

  'live/state': ['live', 'tests'],
  'live/statuses': ['live', 'tests'],

  'models/choices': ['models'],
  'models/describe': ['models'],
  'models/settings': ['models'],

  'oauth/state': ['oauth', 'servers'],

  'payloads/decodeText': [],

  'probe/plan': ['servers:catalogue'],
  'probe/states': ['probe'],

  'recordings/calls': recordingTopics,
  'recordings/compare': ({ run }) => [`explorer:${run}`],
  'recordings/definition': recordingTopics,
  'recordings/details': (body) => [...recordingTopics(body), 'config'],
  'recordings/items': recordingTopics,
  'recordings/list': ['recordings', 'config'],
  'recordings/setup': ['config'],

  'reload/changed': ['reload'],
  'reload/state': ['reload', 'config'],

  'servers/details': ['servers'],
  'servers/list': ['servers'],
  'servers/questions': ['servers:questions'],

  'stored/list': ['stored', 'config', 'models', 'oauth'],
  'stored/removal': ['stored', 'config', 'oauth'],

  'tests/answer': [],
  'tests/changes': ['servers', 'tests', 'tests:checks'],
  'tests/check': ['servers', 'tests', 'tests:checks'],
  'tests/doctor': ['servers', 'tests:checks'],
  'tests/list': ['tests', 'tests:runs'],
  'tests/read': ['tests', 'servers:catalogue'],
  'tests/result': ['tests', 'tests:runs'],

  // Once a request has its reply nothing changes, and a flood need not fetch it again.
  'trace/detail': ({ recording }, last) =>
    last && (last.pair || last.entry.kind !== 'request') ? [] : traceTopics(recording),
  'trace/window': ({ filter }) => traceTopics(filter.recording),
} satisfies { [Path in ActionPath]?: Topics<Path> };

export type QueryPath = keyof typeof queryTopics;

/** `last` is the query's latest response, if it has had one. */
export function topicsOf<Path extends QueryPath>(path: Path, body: RequestOf<Path>, last?: ResponseOf<Path>): Topic[] {
  const topics = queryTopics[path] as Topics<Path>;
  return typeof topics === 'function' ? topics(body, last) : topics;
}

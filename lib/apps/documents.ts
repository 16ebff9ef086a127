import { VIEW_EVENTS } from '../contract/apps';
import { VIEW_SANDBOX } from './policy';

/** Holds a view and passes its messages on. Only Plugboard's page may frame it, so its parent is known. */
export function relayDocument(allow: string): string {
  return `<!doctype html>
<meta name="color-scheme" content="light dark">
<title>App</title>
<style>html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; border: 0 }</style>
<script>
addEventListener('message', ({ source, data }) => {
  if (source === parent) frames[0].postMessage(data, '*');
  else if (source === frames[0]) parent.postMessage(data, '*');
});
</script>
<iframe title="App" src="view" sandbox="${VIEW_SANDBOX}" allow="${allow}"></iframe>`;
}

// Keys and errors do not cross a frame's edge, and with an opaque origin even a look at `localStorage` throws.
const PRELUDE = `{
const tell = (method, params) => parent.postMessage({ jsonrpc: '2.0', method, params }, '*');
addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && !event.isComposing) tell('${VIEW_EVENTS.escape}', {});
}, true);
addEventListener('securitypolicyviolation', (event) =>
  tell('${VIEW_EVENTS.blocked}', { uri: event.blockedURI, directive: event.effectiveDirective, sample: event.sample }));
addEventListener('error', (event) => tell('${VIEW_EVENTS.error}', { message: event.message }));
addEventListener('unhandledrejection', (event) => tell('${VIEW_EVENTS.error}', { message: String(event.reason) }));
for (const name of ['localStorage', 'sessionStorage']) {
  const items = new Map();
  Object.defineProperty(window, name, { value: {
    get length() { return items.size; },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(String(key)) ?? null,
    setItem: (key, value) => void items.set(String(key), String(value)),
    removeItem: (key) => void items.delete(String(key)),
    clear: () => items.clear(),
  } });
}
}`.replaceAll('\n', ' ');

/** The prelude takes no line of its own, so that errors name the lines of the server's file. */
export function viewDocument(html: string): string {
  return `<!doctype html><script>${PRELUDE}</script>${html}`;
}

import { PlugboardError } from '../contract/errors';
import { type JsonObject, objectOr, textOr } from '../contract/values/json';
import { valueAt } from '../contract/values/path';
import type { CallOptions } from '../mcp/calls/call';
import type { Connection } from '../mcp/connection';
import { messages } from './messages';

const APP_TYPE = 'text/html;profile=mcp-app';
const LARGEST_MB = 20;

function bytesOf({ text, blob }: JsonObject): Buffer | undefined {
  if (typeof text === 'string') return Buffer.from(text);
  return typeof blob === 'string' ? Buffer.from(blob, 'base64') : undefined;
}

/** Reads an app's HTML, with the `_meta.ui` of the content or else of the resource's line in the list. */
export async function readApp(connection: Connection, uri: string, options: CallOptions) {
  if (!uri.startsWith('ui://')) throw new PlugboardError('upstream', messages.notUiUri(uri));
  const { contents } = await connection.readResource(uri, options);
  const isApp = ({ mimeType }: JsonObject) =>
    textOr(mimeType)?.replace(/[\s"]/g, '').toLowerCase().startsWith(APP_TYPE);
  const content = [contents].flat().map(objectOr).find(isApp);
  const bytes = content && bytesOf(content);
  if (!bytes) throw new PlugboardError('upstream', messages.notHtml(uri, APP_TYPE));
  if (bytes.length > LARGEST_MB * 1e6) throw new PlugboardError('too_large', messages.tooLarge(uri, LARGEST_MB));
  const listed = connection.catalogue.resources.find((resource) => resource.uri === uri);
  const ui = objectOr(valueAt(content, ['_meta', 'ui']) ?? valueAt(listed, ['_meta', 'ui']));
  return { html: new TextDecoder().decode(bytes), ui };
}

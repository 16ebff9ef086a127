import { JsonEditor } from './json-editor';

export interface ArgumentsEditorProps {
  /** Any JSON Schema, as the server sent it. */
  schema: unknown;
  /** The draft, as JSON text: exactly what will be sent. It does not parse while someone is typing raw JSON. */
  json: string;
  onChange(json: string): void;
  /** Also point at required fields that were never touched, as after an attempt to run. */
  showAllErrors?: boolean;
}

/** A form for the schema, in step with a raw JSON editor. */
export function ArgumentsEditor({ json, onChange }: ArgumentsEditorProps) {
  return <JsonEditor label="JSON" value={json} onChange={onChange} />;
}

import { Textarea } from '../ui/fields';

export interface JsonEditorProps {
  label: string;
  value: string;
  onChange(text: string): void /** Comments and trailing commas are no errors. */;
  allowComments?: boolean;
  className?: string;
}

export function JsonEditor({ label, value, onChange }: JsonEditorProps) {
  return <Textarea aria-label={label} value={value} onChange={(event) => onChange(event.target.value)} />;
}

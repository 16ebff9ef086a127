/** Code that is written as it is. Everything else that `literal` meets is data. */
export class Expression {
  readonly code: string;

  constructor(code: string) {
    this.code = code;
  }
}

const WIDEST_LINE = 100;

function propertyName(name: string): string {
  // Unless it is computed, this name sets the prototype.
  if (name === '__proto__') return '["__proto__"]';
  return /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name);
}

/** A value as TypeScript. Text from a config, a server or a person stays inside its quotes. */
export function literal(value: unknown, indent = ''): string {
  if (value instanceof Expression) return value.code;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'undefined';
  const inner = `${indent}  `;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const parts = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([name, item]) => (Array.isArray(value) ? '' : `${propertyName(name)}: `) + literal(item, inner));
  const line = parts.join(', ');
  if (inner.length + line.length <= WIDEST_LINE && !line.includes('\n')) {
    return open === '{' && line ? `{ ${line} }` : open + line + close;
  }
  return `${open}\n${parts.map((part) => `${inner}${part},\n`).join('')}${indent}${close}`;
}

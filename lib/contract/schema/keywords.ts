/** The formats that are checked, each with an example. Any other `format` is only a hint. */
export const FORMAT_EXAMPLES = new Map([
  ['date', '2030-01-31'],
  ['time', '09:30:00Z'],
  ['date-time', '2030-01-31T09:30:00Z'],
  ['duration', 'PT1H30M'],
  ['email', 'name@example.com'],
  ['hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', 'https://example.com/page'],
  ['uuid', '3f2b8c1e-5a47-4d09-9b6e-7c0d1a2e4f58'],
]);

export const SCHEMA_TYPES: unknown[] = ['string', 'integer', 'number', 'boolean', 'object', 'array', 'null'];

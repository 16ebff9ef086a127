import { resolve } from 'node:path';

// The floor for any Next app: one empty page and one route, built as Plugboard is.
export default {
  output: 'standalone',
  outputFileTracingRoot: resolve(import.meta.dirname, '../..'),
  agentRules: false,
  experimental: { agentUpgrade: false },
};

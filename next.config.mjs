/** @type {import('next').NextConfig} */
export default {
  output: 'standalone',
  outputFileTracingRoot: import.meta.dirname,
  outputFileTracingExcludes: { '*': ['node_modules/sharp/**', 'node_modules/@img/**'] },
  images: { unoptimized: true },
  // `npm run typecheck` does this; the build need not do it again.
  typescript: { ignoreBuildErrors: true },
  // Otherwise the browser asks for the icon again on every change of address.
  headers: async () => [{ source: '/icon.svg', headers: [{ key: 'cache-control', value: 'max-age=86400' }] }],
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  experimental: { agentUpgrade: false, isrFlushToDisk: false, preloadEntriesOnStart: false },
};

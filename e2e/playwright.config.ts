import { defineConfig } from '@playwright/test';
import { findBrowser } from '../scripts/browser.mjs';

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir: '../test-results',
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: 'list',
  // Tests start real processes, on machines that may be busy.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    locale: 'en-US',
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findBrowser(), args: ['--disable-quic', '--disable-gpu'] },
  },
});

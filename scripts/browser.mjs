import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import which from 'which';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const INSTALL_PATHS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  ...['ProgramFiles', 'ProgramFiles(x86)', 'LocalAppData'].map((folder) =>
    join(process.env[folder] ?? '', 'Google/Chrome/Application/chrome.exe'),
  ),
];

/** The path of a Chromium or Chrome on this machine. */
export function findBrowser() {
  const onPath = COMMANDS.map((command) => which.sync(command, { nothrow: true }));
  const candidates = [process.env.CHROME_PATH, chromium.executablePath(), ...onPath, ...INSTALL_PATHS];
  return candidates.find((path) => path && existsSync(path)) ?? undefined;
}

/** Installs a browser if there is none, or says what to install and exits. */
export function ensureBrowser() {
  const mayUseApt = process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true });
  const installers = [
    'npx playwright install chromium --no-shell',
    ...(mayUseApt
      ? ['apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium']
      : []),
  ];
  for (const installer of installers) {
    if (!findBrowser()) spawnSync(installer, { shell: true, stdio: 'inherit' });
  }
  if (findBrowser()) return;
  console.error(
    'The browser tests need Chromium or Chrome, and none could be installed.\n' +
      'Install Google Chrome, or run `sudo apt-get install chromium` on Debian, or set CHROME_PATH to a browser.',
  );
  process.exit(1);
}

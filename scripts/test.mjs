import { buildIfNeeded, installIfNeeded, run } from './project.mjs';

installIfNeeded();
run('npm run lint');
run('npm run typecheck');
buildIfNeeded();
run('npm run test:unit');
// Imported late: it needs the packages that were just installed.
(await import('./browser.mjs')).ensureBrowser();
run('npm run test:e2e');
run('npm run conformance');

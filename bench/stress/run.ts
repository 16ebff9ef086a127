// npm run stress -- [NAME…]    Runs the named scenarios, or all, against the last build.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { signalTree } from '../../lib/mcp/stdio/process-tree';
import { crowds } from './crowds';
import { disks } from './disks';
import { floods } from './floods';
import { kills } from './kills';
import { limits } from './limits';
import { neighbours } from './neighbours';
import { openRig } from './rig';
import { soak } from './soak';

const scenarios = { ...crowds, ...floods, ...limits, ...disks, ...neighbours, kills, soak };
const OWN_MOUNTS = ['unshare', '--map-root-user', '--mount'];

async function play(name) {
  const rig = await openRig();
  try {
    console.log(`  ${await scenarios[name].run(rig)}`);
  } catch (error) {
    console.error(error.stack, rig.output());
    process.exitCode = 1;
  }
  await rig.close();
  process.exit();
}

/** A process group of its own lets a scenario that hangs be ended with all that it started. */
async function passes(name) {
  const { minutes = 3, mounts } = scenarios[name];
  if (mounts && spawnSync(OWN_MOUNTS[0], [...OWN_MOUNTS.slice(1), 'true']).status !== 0) {
    console.error('  This needs Linux, with user namespaces allowed.');
    return false;
  }
  const [command, ...args] = [...(mounts ? OWN_MOUNTS : []), 'npx', 'jiti', process.argv[1], '--play', name];
  const child = spawn(command, args, { stdio: ['ignore', 'inherit', 'inherit'], detached: true });
  const end = () => signalTree(child.pid, 'SIGKILL');
  const timer = setTimeout(() => {
    console.error(`  Still running after ${minutes} minutes.`);
    end();
  }, minutes * 60_000);
  process.once('exit', end);
  const [code] = await once(child, 'exit');
  process.off('exit', end);
  clearTimeout(timer);
  return code === 0;
}

const asked = process.argv.slice(2);
if (asked[0] === '--play') await play(asked[1]);
if (asked.some((name) => !Object.hasOwn(scenarios, name))) {
  console.error(`The scenarios are: ${Object.keys(scenarios).join(', ')}`);
  process.exit(2);
}
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
const failed = [];
for (const name of asked.length > 0 ? asked : Object.keys(scenarios)) {
  console.log(name);
  if (!(await passes(name))) failed.push(name);
}
console.log(failed.length > 0 ? `Failed: ${failed.join(', ')}` : 'All passed.');
process.exitCode = failed.length > 0 ? 1 : 0;

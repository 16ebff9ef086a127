import type { CommandContext, Outcome } from '../command';

export async function run(_context: CommandContext): Promise<Outcome> {
  throw new Error('This command is not built yet.');
}

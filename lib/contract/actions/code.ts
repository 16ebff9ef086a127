import * as z from 'zod';
import { action } from '../action';
import type { Text } from '../text';
import { settingsChange } from './chat';

const flavour = z.enum(['agent-sdk', 'plain', 'langchain', 'python']);

export type Flavour = z.output<typeof flavour>;
export type Language = 'typescript' | 'python';

export interface ProgramFile {
  language: Language;
  /** The name to save it under, at the top of the project. */
  file: string;
  source: string;
  packages: string[];
  /** The commands that install those packages and run it. */
  install: string;
  run: string;
}

export interface Program extends ProgramFile {
  /** The environment variables that it reads. */
  variables: string[];
  /** What those stand for whose names Plugboard chose. */
  meanings: Record<string, Text>;
  /** What of the set-up it leaves out. */
  notes: Text[];
}

export const codeActions = {
  /** The set-up of a chat, or of a new one, as a program that runs without Plugboard. */
  program: action(
    z.object({ flavour, id: z.string().optional(), settings: settingsChange.optional() }),
  ).answers<Program>(),
};

import { stringifyJson } from '../contract/json';
import type { Answer, CallNotes } from '../contract/questions';
import type { CallOptions } from './call';

/** Notes are stored inline, and answers this long would make a saved test unreadable. */
const MOST_ANSWER_CHARACTERS = 40_000;

/** Collects what a call brings besides its result. */
export function noteTaker(): { listeners: Pick<CallOptions, 'onFinding' | 'onAnswer'>; notes(): CallNotes } {
  const findings: NonNullable<CallNotes['findings']> = [];
  const answers: Answer[] = [];
  return {
    listeners: {
      onFinding: (finding) => findings.some(({ code }) => code === finding.code) || findings.push(finding),
      onAnswer: (answer, place) => {
        answers[place] = answer;
      },
    },
    notes() {
      const keepsAnswers = answers.length > 0 && stringifyJson(answers).length <= MOST_ANSWER_CHARACTERS;
      return { ...(findings.length > 0 && { findings }), ...(keepsAnswers && { answers: answers.filter(Boolean) }) };
    },
  };
}

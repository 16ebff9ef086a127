import { ToolIndex } from '../tool-index';
import { squashed, termsOf } from '../words/words';
import { Filling } from './filling';
import { PROHIBITION } from './grammar';
import { takeAfterColon, takeDefaults, takeLiterals, takeNames, takeProse, takeQuotations } from './implied-arguments';
import { takeChoices, takeDescribedNumbers, takeSwitches } from './mentioned-arguments';
import { namedTools, withoutName } from './named-tools';
import { fitScore, wordScore } from './score';
import { takeJson, takeLabelled } from './stated-arguments';
import { type Clause, typedText } from './tokens';
import { type OfferedTool, profileOf, type ToolProfile } from './tool-profile';
import { searchText, wishOf } from './wish';

const SHORTLIST = 16;
const FINALISTS = 6;
const LOWEST_SCORE = 0.7;

/** The surest evidence is read first, so that it is not mistaken for something vaguer. */
const READERS = [
  takeJson,
  takeLabelled,
  takeAfterColon,
  takeDescribedNumbers,
  takeChoices,
  takeSwitches,
  takeLiterals,
  takeQuotations,
  takeNames,
  takeProse,
  takeDefaults,
];

export function fill(tool: ToolProfile, clause: Clause): Filling {
  const filling = new Filling(tool, clause);
  for (const read of READERS) read(filling);
  return filling;
}

/** Picks the tool for a clause. */
export class Chooser {
  readonly #tools: OfferedTool[];
  readonly #index: ToolIndex<OfferedTool>;

  constructor(tools: OfferedTool[]) {
    this.#tools = tools;
    this.#index = new ToolIndex(tools);
  }

  /** The tool whose description has this very sentence, as the suggestions of an empty chat do. */
  describedBy(message: string): Filling | undefined {
    const wanted = squashed(message);
    const sentences = ({ description }: OfferedTool) => description.split(/\.\s|[。\n]/).map(squashed);
    const tool = this.#index.search(message, SHORTLIST).find((candidate) => sentences(candidate).includes(wanted));
    return tool && termsOf(message).length > 2 ? fill(profileOf(tool), { message, tokens: [] }) : undefined;
  }

  choose(clause: Clause): Filling | undefined {
    if (PROHIBITION.test(typedText(clause.message, clause.tokens))) return undefined;
    const named = namedTools(clause, this.#tools);
    const wish = wishOf(clause);
    const finalists = (named.length ? named : this.#index.search(searchText(clause), SHORTLIST))
      .map(profileOf)
      .map((tool) => ({ tool, score: wordScore(tool, wish) }))
      .filter(({ score }) => score > 0 || named.length)
      .sort((a, b) => b.score - a.score)
      .slice(0, FINALISTS);
    const [best] = finalists
      .map(({ tool, score }) => {
        const filling = fill(tool, named.length ? withoutName(clause, tool) : clause);
        return { filling, score: score + fitScore(filling) };
      })
      .sort((a, b) => b.score - a.score);
    return best && (named.length || best.score >= LOWEST_SCORE) ? best.filling : undefined;
  }
}

import clsx from 'clsx';
import { Download } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { ResultRequest } from '@/lib/contract/explorer/cost';
import { valueAt } from '@/lib/contract/values/path';
import type { Packed } from '@/lib/contract/values/payload';
import { t } from '../client/locale';
import { useQuery } from '../client/queries';
import { Button, IconButton } from '../ui/button';
import { CopyButton } from '../ui/copy';
import { saveFile } from '../ui/download';
import { formatBytes, formatTokens } from '../ui/format';
import { ErrorNotice } from '../ui/notice';
import { onDemand } from '../ui/on-demand';
import { Loading } from '../ui/progress';
import { Segmented } from '../ui/tabs';
import { toastError } from '../ui/toast';
import { BlockView, modesOf } from './block-view';
import { type Block, type Contents, contentsOf, LIST_FIELD, type ResultKind } from './blocks';
import { messages } from './messages';
import { fileName, partAt, shownText, textAt, wholeLength } from './parts';
import { type Mode, startsLikeJson } from './shapes';
import { frameClass, TextView } from './text-view';
import { LARGEST_FETCHED_BYTES, useWhole } from './whole-value';

const ForTheModel = onDemand(async () => (await import('./for-the-model')).ForTheModel);

const BLOCKS_AT_ONCE = 25;
/** Where there is a mouse, the controls take no room and appear over the corner. */
const floatingToolbar =
  'z-2 max-w-full rounded-md pointer-fine:absolute pointer-fine:-top-1.5 pointer-fine:right-0 pointer-fine:border pointer-fine:bg-raised pointer-fine:p-0.5 pointer-fine:opacity-0 group-focus-within/result:opacity-100! group-hover/result:opacity-100!';

export interface ResultViewProps extends Pick<ResultRequest, 'call' | 'limit' | 'client' | 'recording'> {
  /** Which request it answers: tools/call, resources/read or prompts/get. */
  kind: ResultKind;
  result: Packed;
  /** Where its resource links lead. */
  server: string;
  /** Less height and fewer controls, for a card in the chat. */
  compact?: boolean;
}

/** `preview` shows each block in its own best way, where they differ. */
type Choice = Mode | 'preview' | 'structured' | 'raw' | 'model';

function choicesFor({ blocks, repeated }: Contents, result: Packed): Choice[] {
  const modes = blocks.map((block) => modesOf(block, result));
  const [best, another] = new Set(modes.map(([first]) => first));
  const mixed = !best || another || modes.some((each) => each.length === 0);
  const offered = mixed ? modes.filter((each) => each.length > 1) : modes;
  return [
    ...new Set<Choice>([
      mixed ? 'preview' : best,
      ...offered.flat(),
      ...(repeated ? ['structured' as const] : []),
      'raw',
      'model',
    ]),
  ];
}

/** Copy and download take the text on view, or the whole message when there is more to it than that. */
function takeaway(blocks: Block[], result: Packed): { name: string; content(): Promise<Blob> } {
  const [first] = blocks;
  const isAllText = blocks.every((block) => block.type === 'text' && (blocks.length === 1 || !result.id));
  if (first?.type !== 'text' || !isAllText) {
    const path = blocks.length === 1 && first?.type === 'structured' ? first.path : [];
    return { name: 'result.json', content: () => textAt(result, path) };
  }
  async function content() {
    const texts = await Promise.all(blocks.map(({ path }) => textAt(result, path)));
    return new Blob(texts.flatMap((text) => ['\n', text]).slice(1));
  }
  return { name: fileName(first, blocks.length === 1 && startsLikeJson(first.text) ? 'json' : 'txt'), content };
}

function WholeResult({ kind, result, server, compact, request }: ResultViewProps & { request: ResultRequest }) {
  const contents = useMemo(
    () => contentsOf(kind, result.value, result.id !== undefined),
    [kind, result.value, result.id],
  );
  const [chosen, setChosen] = useState<Choice>();
  const [shownCount, setShownCount] = useState(BLOCKS_AT_ONCE);
  const choices = choicesFor(contents, result);
  const mode = choices.find((choice) => choice === chosen) ?? choices[0];
  const structured = mode === 'structured' && contents.repeated;
  const showsBlocks = mode !== 'raw' && mode !== 'model';
  const blocks = !showsBlocks ? [] : structured ? [structured] : contents.blocks;
  const failed = valueAt(result.value, ['isError']) === true;
  const file = takeaway(blocks, result);
  // A table and a large text have controls of their own in that corner.
  const floats = compact && !result.id && !choices.includes('table');
  const more = Math.min(blocks.length - shownCount, BLOCKS_AT_ONCE * 4);

  return (
    <div className="group/result relative flex min-w-0 flex-col gap-2">
      <div className={clsx('flex items-center gap-1', floats && floatingToolbar)}>
        <Segmented<Choice>
          label={t(messages.viewAs)}
          value={mode}
          options={choices.map((value) => ({ value, label: t(messages[value]) }))}
          onChange={setChosen}
          className="max-w-full shrink! flex-wrap"
        />
        <span className="flex-1 truncate px-1 text-right text-xs text-faint tabular-nums">
          {!floats && formatBytes(result.bytes)}
        </span>
        <CopyButton label={t(messages.copyResult)} text={async () => (await file.content()).text()} />
        <IconButton
          icon={Download}
          label={t(messages.downloadResult)}
          onClick={() => file.content().then((content) => saveFile(file.name, content), toastError)}
        />
      </div>
      {mode === 'raw' && (
        <TextView text={shownText(result.value)} part={partAt(result, [])} className={frameClass(compact)} />
      )}
      {mode === 'model' && <ForTheModel request={request} compact={compact} />}
      {showsBlocks && blocks.length === 0 && <p className="text-faint italic">{t(messages.emptyResult)}</p>}
      {showsBlocks &&
        blocks
          .slice(0, shownCount)
          .map((block) => (
            <BlockView key={`${result.id} ${block.path}`} {...{ block, result, server, mode, compact, failed }} />
          ))}
      {more > 0 && (
        <Button size="sm" className="self-start" onClick={() => setShownCount(shownCount + more)}>
          {t(messages.moreBlocks(more))}
        </Button>
      )}
      {showsBlocks && more <= 0 && wholeLength(result, [LIST_FIELD[kind]]) && (
        <Button size="sm" className="self-start" onClick={() => setChosen('raw')}>
          {t(messages.restInRaw)}
        </Button>
      )}
    </div>
  );
}

function requestFor({
  server,
  kind,
  call,
  limit,
  client,
  recording,
  result: { id, value, flaw },
}: ResultViewProps): ResultRequest {
  return { server, kind, call, limit, client, recording, flaw, answer: id === undefined ? { value } : { id } };
}

/** What a result costs a model. A huge one is read again for that only under "For the model". */
export function ResultTokens(props: ResultViewProps) {
  const isQuick = props.result.bytes <= LARGEST_FETCHED_BYTES;
  const { data } = useQuery('explorer/resultForModel', isQuick ? requestFor(props) : null);
  return data && <span>{formatTokens(data.tokens)}</span>;
}

export function ResultView(props: ResultViewProps) {
  const { packed, error } = useWhole(props.result);
  if (!packed) return error ? <ErrorNotice error={error} /> : <Loading />;
  return <WholeResult {...props} result={packed} request={requestFor(props)} />;
}

import { FlaskConical, PencilLine, Play, Plus, Square, X } from 'lucide-react';
import { type FormEvent, Fragment } from 'react';
import { CLIENT_NAMES, CLIENTS, type ClientId } from '@/lib/contract/clients';
import { countRuns, type LiveSession, type LiveState, MOST_PAGE_RUNS, MOST_VARIANTS } from '@/lib/contract/live-tests';
import type { TestFile } from '@/lib/contract/saved-tests';
import type { Text } from '@/lib/contract/text';
import { firstFew } from '@/lib/contract/text';
import { stringifyJson } from '@/lib/contract/values/json';
import { api } from '../../client/api';
import { useDraft } from '../../client/drafts';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { ModelPicker } from '../../settings/model-picker';
import { Button, IconButton } from '../../ui/button';
import { Covered } from '../../ui/cover';
import { Input, Select } from '../../ui/fields';
import { Link } from '../../ui/link';
import { ErrorNotice, ErrorWords, Notice } from '../../ui/notice';
import { EmptyState } from '../../ui/pane';
import { Loading, ProgressBar } from '../../ui/progress';
import { toastError } from '../../ui/toast';
import { messages as testMessages } from '../messages';
import { CopyCommand } from '../section';
import { LiveResults } from './live-results';
import { messages } from './messages';
import { type DraftDescription, VariantEditor, variantName, variantsOf } from './variant-editor';

const MOST_MODELS = 4;
const MOST_SHOWN_STEPS = 50;

type Steps = NonNullable<TestFile['plan']>['steps'];

interface Form {
  /** Null stands for the default model. */
  models: (string | null)[];
  runs: string;
  client: ClientId;
  variants: DraftDescription[][];
}

const initialForm: Form = { models: [null], runs: '10', client: 'plugboard', variants: [] };

interface LivePanelProps {
  file: string;
  revision: string;
  steps: Steps;
  /** The YAML has changes that are not saved. */
  edited: boolean;
}

/** What the model is given and held to. Arguments are never cut short, since they are what may really be sent. */
function Script({ script, steps }: { script: NonNullable<LiveState['script']>; steps: Steps }) {
  const { prompts, allow, ignore, answer } = script;
  const calls = steps
    .filter(({ kind }) => kind !== 'prompt')
    .map(
      ({ server, kind, name, arguments: args }) => `${server} / ${name} ${kind === 'tool' ? stringifyJson(args) : ''}`,
    );
  const rows: [Text, string[]][] = [
    [messages.allows, allow],
    [messages.ignores, ignore],
    [
      messages.answerHas,
      [...(answer.contains ?? []), ...(answer.matches === undefined ? [] : [`/${answer.matches}/`])],
    ],
  ];
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-4 gap-y-1 border-b px-4 py-3 [&_dd]:whitespace-pre-wrap [&_dd]:wrap-anywhere [&_dt]:text-xs [&_dt]:text-faint">
      <dt>{t(messages.prompt)}</dt>
      <dd>
        <Covered text={prompts.join('\n\n')} />
      </dd>
      <dt>{t(messages.expects)}</dt>
      {calls.length === 0 ? (
        <dd>{t(messages.noCall)}</dd>
      ) : (
        <dd className="font-mono text-xs">
          <Covered text={firstFew(calls, MOST_SHOWN_STEPS).join('\n')} />
        </dd>
      )}
      {rows
        .filter(([, values]) => values.length > 0)
        .map(([label, values]) => (
          <Fragment key={label.en}>
            <dt>{t(label)}</dt>
            <dd className="font-mono text-xs">
              <Covered text={values.join(', ')} />
            </dd>
          </Fragment>
        ))}
    </dl>
  );
}

function Progress({ file, session: { live, setup, chatId } }: { file: string; session: LiveSession }) {
  return (
    <>
      <Button icon={Square} onClick={() => api('live/stop', { file }).catch(toastError)}>
        {t(testMessages.stop)}
      </Button>
      <ProgressBar progress={{ progress: live.reduce((sum, { runs }) => sum + runs, 0), total: countRuns(setup) }} />
      {chatId && (
        <Link to={{ view: 'chat', chat: chatId }} className="text-xs text-accent hover:underline">
          {t(messages.watch)}
        </Link>
      )}
    </>
  );
}

function useSetup(file: string) {
  const [form, setForm] = useDraft(['live-test', file], initialForm);
  const defaultModel = useQuery('models/settings', {}).data?.defaultReference;
  const change = (changes: Partial<Form>) => setForm({ ...form, ...changes });
  const setup = {
    models: [...new Set(form.models.flatMap((model) => model ?? defaultModel ?? []))],
    // NFKC also reads the digits that a Chinese input method types.
    runs: Number(form.runs.normalize('NFKC')),
    variants: variantsOf(form.variants),
    client: form.client === 'plugboard' ? undefined : form.client,
  };
  const isBadCount = !Number.isInteger(setup.runs) || setup.runs < 1 || countRuns(setup) > MOST_PAGE_RUNS;
  return { form, change, setup, isBadCount };
}

/** The command for the runs that the form describes. */
export function CopyLiveCommand({ file }: { file: string }) {
  const { setup, isBadCount } = useSetup(file);
  const { variants, ...live } = setup;
  const copied = variants.length > 0 ? messages.copiedWithoutVariants : undefined;
  return <CopyCommand file={file} live={live} disabled={isBadCount} copied={copied} />;
}

function Setup({ file, revision, steps, edited, session }: LivePanelProps & { session?: LiveSession }) {
  const { form, change, setup, isBadCount } = useSetup(file);
  const tools = (useQuery('explorer/index', {}).data ?? []).filter(({ kind }) => kind === 'tool');
  const obstacle = [
    edited && testMessages.unsaved,
    isBadCount && messages.badCount(MOST_PAGE_RUNS),
    setup.variants.some(({ descriptions }) => descriptions.length === 0) && messages.unchanged,
  ].find(Boolean);
  const first = steps.find(({ kind }) => kind === 'tool') ?? tools[0];
  const isRunning = session?.status === 'running';
  function start(event: FormEvent) {
    event.preventDefault();
    if (!isRunning) api('live/start', { file, revision, ...setup }).catch(toastError);
  }

  return (
    <form aria-label={t(messages.setup)} onSubmit={start} className="flex flex-col gap-3 border-b px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="flex min-w-0 flex-wrap items-center gap-1">
          {form.models.map((model, index) => (
            <Fragment key={index}>
              <ModelPicker
                label={t(messages.model(index + 1))}
                value={model ?? undefined}
                onChange={(chosen) => change({ models: form.models.with(index, chosen) })}
              />
              {form.models.length > 1 && (
                <IconButton
                  icon={X}
                  label={t(messages.removeModel(index + 1))}
                  onClick={() => change({ models: form.models.toSpliced(index, 1) })}
                />
              )}
            </Fragment>
          ))}
          {form.models.length < MOST_MODELS && (
            <IconButton
              icon={Plus}
              label={t(messages.addModel)}
              onClick={() => change({ models: [...form.models, null] })}
            />
          )}
        </div>
        <label htmlFor="live-runs" className="flex items-center gap-2 text-xs text-muted">
          {t(messages.runsEach)}
          <Input
            id="live-runs"
            inputMode="numeric"
            aria-invalid={isBadCount || undefined}
            className="w-14! text-sm"
            value={form.runs}
            onChange={({ target }) => change({ runs: target.value })}
          />
        </label>
        <label htmlFor="live-client" className="flex items-center gap-2 text-xs text-muted">
          {t(messages.actAs)}
          <Select
            id="live-client"
            className="text-sm"
            value={form.client}
            onChange={({ target }) => change({ client: target.value as ClientId })}
          >
            {CLIENTS.map((client) => (
              <option key={client} value={client}>
                {t(CLIENT_NAMES[client])}
              </option>
            ))}
          </Select>
        </label>
        {first && form.variants.length < MOST_VARIANTS && (
          <Button
            icon={PencilLine}
            onClick={() => change({ variants: [...form.variants, [{ server: first.server, tool: first.name }]] })}
          >
            {t(messages.tryDescriptions)}
          </Button>
        )}
      </div>
      {form.variants.map((drafts, index) => (
        <VariantEditor
          key={index}
          name={variantName(index)}
          drafts={drafts}
          tools={tools}
          onChange={(changed) =>
            change({ variants: form.variants.with(index, changed).filter(({ length }) => length > 0) })
          }
        />
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        {isRunning ? (
          <Progress file={file} session={session} />
        ) : (
          <>
            <Button type="submit" variant="primary" icon={Play} disabled={!!obstacle || setup.models.length === 0}>
              {t(messages.start)}
            </Button>
            <p className="flex-1 basis-64 text-xs text-faint">
              {t(obstacle || messages.whatHappens(countRuns(setup)))}
            </p>
          </>
        )}
      </div>
    </form>
  );
}

/** Gives a test's prompt to models, and shows what they chose. */
export function LivePanel(props: LivePanelProps) {
  const { data, error } = useQuery('live/state', { file: props.file });
  if (error) return <ErrorNotice error={error} className="m-3" />;
  if (!data?.script) return <Loading />;
  const { script, session } = data;
  if (script.prompts.length === 0 && session?.status !== 'running') {
    return (
      <EmptyState icon={FlaskConical} title={t(messages.noPrompt)}>
        {t(messages.noPromptHelp)}
      </EmptyState>
    );
  }
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <Script script={script} steps={props.steps} />
      <Setup {...props} session={session} />
      {session?.problem && (
        <Notice tone="danger" title={t(messages.couldNotRun)} className="mx-4 mt-3">
          <ErrorWords text={session.problem} />
        </Notice>
      )}
      {session && session.live.length > 0 && <LiveResults session={session} />}
    </div>
  );
}

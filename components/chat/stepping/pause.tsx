import { CircleAlert, FastForward, Pencil, Play, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Step } from '@/lib/contract/actions/chat';
import type { CallEntry } from '@/lib/contract/chat/timeline';
import { isJsonObject, type JsonObject, listOr, stringifyJson } from '@/lib/contract/values/json';
import { api } from '../../client/api';
import { discardDrafts, hasDrafts, useDraft } from '../../client/drafts';
import { useTask } from '../../client/hooks';
import { t } from '../../client/locale';
import { objectIn, wholeValue } from '../../results/whole-value';
import { Button } from '../../ui/button';
import { Checkbox, Textarea } from '../../ui/fields';
import { ErrorNotice } from '../../ui/notice';
import { onDemand } from '../../ui/on-demand';
import { Segmented } from '../../ui/tabs';
import { chatLog } from '../chat-log';
import { changeSettings, settingsSaved, useSettings } from '../chat-setup';
import { useArgumentsEdit } from '../transcript/use-arguments-edit';
import { focusComposer } from '../unsent-message';
import { messages } from './messages';

/** A result that is being edited: as the words that the model gets, or as the whole MCP result. */
interface ResultEdit {
  /** The result as it was when this form was opened. */
  base: JsonObject;
  form: 'text' | 'json';
  typed: string;
  isError: boolean;
}

const textResult = (text: string): JsonObject => ({ content: [{ type: 'text', text }] });

function textOf({ content }: JsonObject): string {
  const blocks = listOr(content);
  return blocks
    .flatMap((block) => (isJsonObject(block) && typeof block.text === 'string' ? block.text : []))
    .join('\n');
}

function startEdit(base: JsonObject, form: ResultEdit['form']): ResultEdit {
  return { base, form, typed: form === 'text' ? textOf(base) : stringifyJson(base, 2), isError: base.isError === true };
}

/** Changed words replace the whole result, or its structured content would still tell the model the old one. */
function resultOf({ base, form, typed, isError }: ResultEdit): JsonObject {
  if (form === 'json') return objectIn(typed, messages.notAnObject);
  const result = typed === textOf(base) ? base : textResult(typed);
  return isError === (result.isError === true) ? result : { ...result, isError };
}

const JsonEditor = onDemand(async () => (await import('../../forms/json-editor')).JsonEditor);

/** A text field with more than this would hold up the page, so a larger result can only be replaced. */
const LARGEST_EDITED_BYTES = 1_000_000;
const SAMPLE_ERROR = 'The service is unavailable.';

interface PauseProps {
  chatId: string;
  call: CallEntry;
}

interface PanelProps extends PauseProps {
  pause: Step['pause'];
  task: ReturnType<typeof useTask>;
  edited(): JsonObject | undefined;
  buttons: ReactNode;
  children: ReactNode;
}

/** Ends the pauses of a round's other calls. One that the person has begun to edit waits for them. */
async function releaseOthers(chatId: string, callId: string): Promise<void> {
  const steps = (chatLog(chatId).get().entries ?? []).flatMap((other) => {
    if (other.type !== 'call' || other.callId === callId || hasDrafts(['call', other.callId])) return [];
    if (other.state !== 'paused_before' && other.state !== 'paused_after') return [];
    return api('chat/step', {
      id: chatId,
      callId: other.callId,
      pause: other.state === 'paused_before' ? 'before' : 'after',
    });
  });
  // Another window may have ended one of them first.
  await Promise.allSettled(steps);
}

function Panel({ chatId, call, pause, task, edited, buttons, children }: PanelProps) {
  const stepping = useSettings(chatId)?.stepping;

  const goOn = (keepStepping: boolean) =>
    task.run(async () => {
      const edit = edited();
      if (stepping && !keepStepping) changeSettings(chatId, { stepping: { ...stepping, before: false, after: false } });
      await settingsSaved();
      await api('chat/step', { id: chatId, callId: call.callId, pause, edit });
      discardDrafts(['call', call.callId]);
      if (!keepStepping) await releaseOthers(chatId, call.callId);
      // The button that had the focus is about to go.
      focusComposer();
    });

  return (
    <div className="flex flex-col gap-2.5 border-t px-3 py-2.5">
      {children}
      <ErrorNotice error={task.error} />
      <fieldset disabled={task.pending} className="flex flex-wrap gap-2">
        <Button variant="primary" icon={Play} onClick={({ detail }) => detail < 2 && goOn(true)}>
          {t(pause === 'before' ? messages.send : messages.continue)}
        </Button>
        <Button icon={FastForward} title={t(messages.stopStepping)} onClick={({ detail }) => detail < 2 && goOn(false)}>
          <span className="@max-xl:sr-only">{t(messages.stopStepping)}</span>
        </Button>
        {buttons}
      </fieldset>
    </div>
  );
}

export function PauseBefore(props: PauseProps) {
  const task = useTask();
  const { view, toggle, edited } = useArgumentsEdit(props.call, task.run);
  return (
    <Panel {...props} pause="before" task={task} edited={edited} buttons={toggle}>
      {view}
    </Panel>
  );
}

interface EditorProps {
  edit: ResultEdit;
  onChange(edit: ResultEdit): void;
  onForm(form: ResultEdit['form']): void;
}

function ResultEditor({ edit, onChange, onForm }: EditorProps) {
  const label = t(messages.resultForModel);
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs">
        <span className="flex-1 font-medium">{label}</span>
        {edit.form === 'text' && (
          <Checkbox
            label={t(messages.isError)}
            checked={edit.isError}
            onChange={({ target }) => onChange({ ...edit, isError: target.checked })}
          />
        )}
        <Segmented
          label={t(messages.form)}
          value={edit.form}
          options={[
            { value: 'text', label: t(messages.text) },
            { value: 'json', label: 'JSON' },
          ]}
          onChange={onForm}
        />
      </div>
      {edit.form === 'json' ? (
        <JsonEditor label={label} value={edit.typed} onChange={(typed) => onChange({ ...edit, typed })} />
      ) : (
        <Textarea
          autoFocus
          aria-label={label}
          value={edit.typed}
          onChange={({ target }) => onChange({ ...edit, typed: target.value })}
          className="min-h-14 font-mono text-xs"
        />
      )}
    </>
  );
}

export function PauseAfter(props: PauseProps) {
  const task = useTask();
  /** `original` is the real result, where the edit started from it. */
  const [draft, setDraft] = useDraft<{ edit: ResultEdit; original?: string } | undefined>(
    ['call', props.call.callId, 'result'],
    undefined,
  );
  const { edit, original } = draft ?? {};
  const setEdit = (next: ResultEdit | undefined) => setDraft(next && { edit: next, original });
  const { result, error } = props.call.answer ?? {};

  const editResult = () =>
    task.run(async () => {
      const isEditable = result && result.bytes <= LARGEST_EDITED_BYTES;
      const base = isEditable ? ((await wholeValue(result)) as JsonObject) : textResult(error?.en ?? '');
      setDraft({
        edit: startEdit(error ? { ...base, isError: true } : base, 'text'),
        original: isEditable ? stringifyJson(base) : undefined,
      });
    });

  function edited(): JsonObject | undefined {
    const value = edit && resultOf(edit);
    return value && stringifyJson(value) !== original ? value : undefined;
  }

  const buttons = (
    <div className="ml-auto flex">
      {edit ? (
        <Button variant="ghost" icon={Undo2} onClick={() => setEdit(undefined)}>
          {t(messages.undo)}
        </Button>
      ) : (
        <>
          <Button variant="ghost" icon={Pencil} title={t(messages.editResult)} onClick={editResult}>
            <span className="@max-md:sr-only">{t(messages.editResult)}</span>
          </Button>
          <Button
            variant="ghost"
            icon={CircleAlert}
            title={t(messages.makeError)}
            onClick={() => setEdit(startEdit({ ...textResult(SAMPLE_ERROR), isError: true }, 'text'))}
          >
            <span className="@max-md:sr-only">{t(messages.makeError)}</span>
          </Button>
        </>
      )}
    </div>
  );
  return (
    <Panel {...props} pause="after" task={task} edited={edited} buttons={buttons}>
      {edit ? (
        <ResultEditor
          edit={edit}
          onChange={setEdit}
          onForm={(form) => task.run(async () => setEdit(startEdit(resultOf(edit), form)))}
        />
      ) : (
        <p className="text-xs text-faint">{t(messages.notToldYet)}</p>
      )}
    </Panel>
  );
}

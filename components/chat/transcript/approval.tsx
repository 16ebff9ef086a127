import { Pencil, Undo2 } from 'lucide-react';
import { type MouseEvent, useState } from 'react';
import type { Decision } from '@/lib/contract/actions/chat';
import type { CallEntry } from '@/lib/contract/chat-timeline';
import { PlugboardError } from '@/lib/contract/errors';
import { isJsonObject, type JsonObject, parseJson, stringifyJson } from '@/lib/contract/json';
import { api } from '../../client/api';
import { t } from '../../client/locale';
import { useQuery } from '../../client/queries';
import { useTask } from '../../client/use-task';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Input } from '../../ui/fields';
import { common } from '../../ui/messages';
import { ErrorNotice } from '../../ui/notice';
import { onDemand } from '../../ui/on-demand';
import { focusComposer } from '../draft';
import { wholeValue } from '../whole-value';
import { ArgumentList } from './argument-list';
import { messages } from './messages';

const ArgumentsEditor = onDemand(async () => (await import('../../forms/arguments-editor')).ArgumentsEditor);

interface Edit {
  original: string;
  json: string;
}

/** Undefined if nothing was really changed. */
function editedArguments(edit: Edit | undefined): JsonObject | undefined {
  if (!edit) return undefined;
  let value: unknown;
  try {
    value = parseJson(edit.json);
  } catch {
    // The editor is already pointing at the mistake.
  }
  if (!isJsonObject(value)) throw new PlugboardError('bad_request', messages.notAnObject);
  return stringifyJson(value, 2) === edit.original ? undefined : value;
}

function Claims({ annotations }: { annotations: unknown }) {
  if (!isJsonObject(annotations)) return null;
  if (annotations.readOnlyHint === true) return <Badge>{t(messages.claimsReadOnly)}</Badge>;
  return annotations.destructiveHint === true && <Badge tone="danger">{t(messages.claimsDestructive)}</Badge>;
}

function DenyForm({ onDeny, onCancel }: { onDeny(reason: string): void; onCancel(): void }) {
  const [reason, setReason] = useState('');
  return (
    <form
      className="flex w-full gap-2"
      onKeyDown={(event) => event.key === 'Escape' && onCancel()}
      onSubmit={(event) => {
        event.preventDefault();
        onDeny(reason.trim());
      }}
    >
      <Input
        autoFocus
        aria-label={t(messages.denyReason)}
        placeholder={t(messages.denyReason)}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      <Button type="submit" variant="danger">
        {t(messages.deny)}
      </Button>
      <Button variant="ghost" onClick={onCancel}>
        {t(common.cancel)}
      </Button>
    </form>
  );
}

export function Approval({ chatId, call }: { chatId: string; call: CallEntry }) {
  const item = { kind: 'tool', server: call.server ?? '', name: call.tool ?? call.name } as const;
  const definition = useQuery('explorer/item', { item }, { topics: ['servers:catalogue'] }).data?.definition;
  const [edit, setEdit] = useState<Edit>();
  const [denying, setDenying] = useState(false);
  const task = useTask();
  const asked = call.arguments;

  const decide = (decision: Decision['decision'], reason?: string) =>
    task.run(async () => {
      const edited = decision === 'deny' ? undefined : editedArguments(edit);
      await api('chat/decide', { id: chatId, callId: call.callId, decision, reason, arguments: edited });
      // The button that had the focus is about to go.
      focusComposer();
    });

  // By the second click of a double click, another call's button may have moved under the pointer.
  const allow = (decision: 'once' | 'always') => (event: MouseEvent) => event.detail < 2 && decide(decision);

  const startEditing = () =>
    task.run(async () => {
      const json = stringifyJson(asked ? await wholeValue(asked) : {}, 2);
      setEdit({ original: json, json });
    });

  return (
    <div className="flex flex-col gap-2.5 border-t px-3 py-2.5">
      <div className="flex min-h-4.5 items-center gap-2 text-xs text-muted">
        <p className="min-w-0 flex-1 truncate">
          {typeof definition?.description === 'string' && definition.description}
        </p>
        <Claims annotations={definition?.annotations} />
      </div>
      {edit ? (
        <ArgumentsEditor
          schema={definition?.inputSchema}
          json={edit.json}
          onChange={(json) => setEdit({ ...edit, json })}
        />
      ) : (
        asked && Object.keys(asked.value).length > 0 && <ArgumentList packed={asked} />
      )}
      <ErrorNotice error={task.error} />
      {denying ? (
        <DenyForm onDeny={(reason) => decide('deny', reason || undefined)} onCancel={() => setDenying(false)} />
      ) : (
        <fieldset disabled={task.pending} className="flex flex-wrap gap-2">
          <Button variant="primary" onClick={allow('once')}>
            {t(messages.allowOnce)}
          </Button>
          <Button title={t(messages.alwaysMeans)} onClick={allow('always')}>
            {t(messages.allowAlways)}
          </Button>
          <Button onClick={() => setDenying(true)}>{t(messages.deny)}</Button>
          <Button
            variant="ghost"
            icon={edit ? Undo2 : Pencil}
            className="ml-auto @max-md:px-1.5"
            onClick={edit ? () => setEdit(undefined) : startEditing}
          >
            <span className="@max-md:sr-only">{t(edit ? messages.undoEdits : messages.editArguments)}</span>
          </Button>
        </fieldset>
      )}
    </div>
  );
}

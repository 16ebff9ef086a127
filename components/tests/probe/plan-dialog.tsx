import { useState } from 'react';
import type { PlannedTool } from '@/lib/contract/probe';
import { stringifyJson } from '@/lib/contract/values/json';
import { api } from '../../client/api';
import { discardDrafts, useDraft } from '../../client/drafts';
import { useSettled, useTask } from '../../client/hooks';
import { t } from '../../client/locale';
import { useFreshQuery } from '../../client/queries';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Covered } from '../../ui/cover';
import { Dialog } from '../../ui/dialog';
import { Checkbox, Input } from '../../ui/fields';
import { common } from '../../ui/messages';
import { ErrorNotice, Notice } from '../../ui/notice';
import { Loading } from '../../ui/progress';
import { messages } from './messages';

const tones = { reads: 'neutral', writes: 'warn', may_destroy: 'danger' } as const;
const LONGEST_CALL_SHOWN = 2000;

interface ToolRowProps {
  planned: PlannedTool;
  checked: boolean;
  creates: boolean;
  onChange(): void;
  onCreatesChange(): void;
}

const toggled = (names: string[], tool: string) =>
  names.includes(tool) ? names.filter((name) => name !== tool) : [...names, tool];

function ToolRow({ planned, checked, creates, onChange, onCreatesChange }: ToolRowProps) {
  const { tool, effect, calls, startsFrom, isOwnCall } = planned;
  const call = stringifyJson(startsFrom);
  return (
    <tr className="border-t">
      <th scope="row" className="font-mono font-medium">
        <Checkbox label={tool} checked={checked} onChange={onChange} className="max-w-64 wrap-anywhere" />
      </th>
      <td>
        <Badge tone={tones[effect]}>{t(messages[effect])}</Badge>
      </td>
      <td className="w-full">
        {isOwnCall && (
          <Badge tone="accent" className="mr-1.5">
            {t(messages.ownCall)}
          </Badge>
        )}
        <span className="font-mono wrap-anywhere text-muted">
          <Covered text={call} to={Math.min(call.length, LONGEST_CALL_SHOWN)} />
          {call.length > LONGEST_CALL_SHOWN && '…'}
        </span>
      </td>
      <td className="text-muted">
        {checked && effect !== 'reads' && (
          <Checkbox label={t(messages.creates)} checked={creates} onChange={onCreatesChange} />
        )}
      </td>
      <td className="text-right tabular-nums">{calls}</td>
    </tr>
  );
}

/** Shows what a probe would call, and starts it once the person agrees. */
export function PlanDialog({ server, lastSeed, onClose }: { server: string; lastSeed?: number; onClose(): void }) {
  const [firstSeed] = useState(() => String(lastSeed ?? Math.floor(Math.random() * 1e6)));
  const [seed, setSeed] = useDraft(['probe', server, 'seed'], firstSeed);
  const [seconds, setSeconds] = useDraft(['probe', server, 'timeout'], '10');
  const [picked, setPicked] = useDraft<string[] | undefined>(['probe', server, 'tools'], undefined);
  const [marked, setMarked] = useDraft<string[] | undefined>(['probe', server, 'creating'], undefined);
  const { data: plan, error } = useFreshQuery('probe/plan', { server, seed: Number(useSettled(seed)) });
  const task = useTask();

  const tools = plan?.tools ?? [];
  // Nothing that changes data is called unless the person ticks it.
  const chosen = tools.filter(({ tool, effect }) => picked?.includes(tool) ?? effect === 'reads');
  const names = chosen.map(({ tool }) => tool);
  const changing = chosen.filter(({ effect }) => effect !== 'reads').length;
  const creating = marked ?? tools.filter(({ creates }) => creates).map(({ tool }) => tool);
  function close() {
    discardDrafts(['probe', server]);
    onClose();
  }
  async function start() {
    const request = { server, plan: plan?.id ?? '', tools: names, creating, timeoutMs: Number(seconds) * 1000 };
    if (await task.run(() => api('probe/start', request))) close();
  }

  const digits = (text: string, most: number) => text.normalize('NFKC').replace(/\D/g, '').slice(0, most);
  const footer = (
    <>
      {changing > 0 && (
        <Notice tone="warn" className="w-full">
          {t(messages.changesData(changing))} {t(messages.createsHelp)}
        </Notice>
      )}
      <ErrorNotice error={error ?? task.error} className="w-full" />
      {/* biome-ignore lint/a11y/noLabelWithoutControl: Input is the control */}
      <label title={t(messages.seedHint)} className="flex items-center gap-1.5 text-xs text-muted">
        {t(messages.seed)}
        <Input
          inputMode="numeric"
          value={seed}
          onChange={({ target }) => setSeed(digits(target.value, 9))}
          className="w-22!"
        />
      </label>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: Input is the control */}
      <label className="mr-auto ml-2 flex items-center gap-1.5 text-xs text-muted">
        {t(messages.timeout)}
        <Input
          inputMode="numeric"
          value={seconds}
          onChange={({ target }) => setSeconds(digits(target.value, 3))}
          className="w-12!"
        />
      </label>
      <Button data-autofocus onClick={close}>
        {t(common.cancel)}
      </Button>
      <Button
        variant="primary"
        busy={task.pending}
        disabled={chosen.length === 0 || !Number(seconds) || plan?.seed !== Number(seed)}
        onClick={start}
      >
        {t(messages.start(chosen.reduce((sum, { calls }) => sum + calls, 0)))}
      </Button>
    </>
  );
  return (
    <Dialog title={t(messages.planTitle(server))} width="lg" onClose={onClose} footer={footer}>
      <p className="text-muted">{t(messages.planHelp)}</p>
      {!plan && !error && <Loading />}
      {plan && (
        <table className="text-left text-xs [&_:is(td,th)]:py-1.5 [&_:is(td,th):not(:last-child)]:pr-4 [&_label]:w-max">
          <thead className="whitespace-nowrap text-faint *:*:font-normal">
            <tr>
              <th>
                <Checkbox
                  label={t(messages.allTools)}
                  checked={tools.length > 0 && chosen.length === tools.length}
                  onChange={({ target }) => setPicked(target.checked ? tools.map(({ tool }) => tool) : [])}
                />
              </th>
              <th>{t(messages.effect)}</th>
              <th>{t(messages.firstCall)}</th>
              <td />
              <th className="text-right">{t(messages.callsColumn)}</th>
            </tr>
          </thead>
          <tbody>
            {tools.map((planned, index) => (
              <ToolRow
                key={index}
                planned={planned}
                checked={chosen.includes(planned)}
                creates={creating.includes(planned.tool)}
                onChange={() => setPicked(toggled(names, planned.tool))}
                onCreatesChange={() => setMarked(toggled(creating, planned.tool))}
              />
            ))}
            {plan.skipped.map(({ tool, reason }, index) => (
              <tr key={index} className="border-t text-faint">
                <th scope="row" className="pl-5.5 font-mono font-normal">
                  {tool}
                </th>
                <td colSpan={4}>{t(reason)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Dialog>
  );
}

/**
 * What a stand-in answers. A reply is a string, a list of steps, `{ content: steps, stopReason, usage }` or an
 * `httpError`. A step is a block, a gate or a fault. Gates and faults may also sit between the pieces of a block.
 */

export const text = (...pieces) => ({ type: 'text', pieces });
export const thinking = (...pieces) => ({ type: 'thinking', pieces });
export const redactedThinking = () => ({ type: 'redacted_thinking', pieces: [] });

/** `input` is an object, or pieces of JSON text, which need not be complete. */
export function toolUse(name, input = {}, id = undefined) {
  const json = typeof input === 'string' ? input : JSON.stringify(input);
  const half = Math.floor(json.length / 2);
  return { type: 'tool_use', name, id, pieces: Array.isArray(input) ? input : [json.slice(0, half), json.slice(half)] };
}

/** Holds the stream until `open()`. `reached` resolves when it gets there, `abandoned` if the client then leaves. */
export function gate() {
  const step = { type: 'gate' };
  for (const [promise, settle] of [
    ['opened', 'open'],
    ['reached', 'reach'],
    ['abandoned', 'abandon'],
  ]) {
    step[promise] = new Promise((resolve) => {
      step[settle] = resolve;
    });
  }
  return step;
}

export const streamError = (errorType = 'overloaded_error') => ({ type: 'fault', fault: 'error', errorType });
export const cutSocket = () => ({ type: 'fault', fault: 'cut' });
export const endEarly = () => ({ type: 'fault', fault: 'end' });

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** `httpError(429, 'Slow down', { headers: { 'retry-after': '1' } })`. Other options become fields of the error. */
export function httpError(status, message = 'Scripted failure', { headers = {}, ...fields } = {}) {
  return { status, headers, error: { type: ERROR_TYPES[status] ?? 'api_error', message, ...fields } };
}

/** Refuses the request unless the condition holds. */
export function demand(condition, message, status = 400, fields = {}) {
  if (!condition) throw httpError(status, message, fields);
}

export function normalReply(reply) {
  const whole = typeof reply === 'string' || Array.isArray(reply) ? { content: reply } : reply;
  const listed = whole.type ? [whole] : [whole.content ?? []].flat();
  const steps = listed.map((step) => (typeof step === 'string' ? text(step) : step));
  const stopReason = whole.stopReason ?? (steps.some((step) => step.type === 'tool_use') ? 'tool_use' : 'end_turn');
  return { steps, stopReason, usage: whole.usage };
}

export const wholeText = (block) => block.pieces.filter((piece) => typeof piece === 'string').join('');

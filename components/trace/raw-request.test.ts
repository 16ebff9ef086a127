import { expect, test } from 'vitest';
import { addressOfCall, newRawCallId } from './raw-request';

test('only the calls of chats and of the explorer lead anywhere', () => {
  expect(addressOfCall('4f2a.9c01')).toEqual({ view: 'chat', call: '4f2a.9c01' });
  expect(addressOfCall('run_9c01')).toEqual({ view: 'explore', run: 'run_9c01' });
  for (const callId of [undefined, newRawCallId(), `test_${crypto.randomUUID()}`]) {
    expect(addressOfCall(callId)).toBeUndefined();
  }
});

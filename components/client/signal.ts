import { useSyncExternalStore } from 'react';

export interface Signal<Value> {
  get(): Value;
  set(value: Value): void;
  subscribe(listener: () => void): () => void;
}

/** A value that lives outside React and that components can follow. */
export function signal<Value>(initial: Value): Signal<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      if (Object.is(value, current)) return;
      current = value;
      for (const listener of [...listeners]) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export const inBrowser = typeof window !== 'undefined';

/** A signal that survives a reload, in this origin's storage. */
export function storedSignal<Value>(name: string, initial: Value): Signal<Value> {
  const key = `plugboard.${name}`;
  const stored = inBrowser ? localStorage.getItem(key) : null;
  const value = signal<Value>(stored === null ? initial : JSON.parse(stored));
  value.subscribe(() => localStorage.setItem(key, JSON.stringify(value.get() ?? null)));
  return value;
}

export function useSignal<Value>(source: Signal<Value>): Value {
  return useSyncExternalStore(source.subscribe, source.get, source.get);
}

import { readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { setFlagsFromString } from 'node:v8';
import { Agent, buildConnector, type Dispatcher, ProxyAgent } from 'undici';
import type { Environment } from '../launch/server-spec';
import { proxyAddress, proxySetting, unusableProxy } from './proxy';

/** Callers own their time limits: an event stream or a long call may stay quiet for hours. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

const WASM_OPTIMISING = ['wasm-lazy-compilation', 'wasm-dynamic-tiering', 'wasm-tier-up'];

/**
 * undici compiles its WebAssembly parser as it takes over its first socket. V8 would go on to optimise that, which
 * costs memory and makes a command wait before it exits (docs/performance.md). The flags are put back at once, since
 * code that was compiled earlier is only reused under the same ones.
 */
function withoutOptimisingParser(connect: buildConnector.connector): buildConnector.connector {
  const setFlags = (prefix: string) => setFlagsFromString(WASM_OPTIMISING.map((flag) => prefix + flag).join(' '));
  return (options, takeOver) =>
    connect(options, (...outcome) => {
      setFlags('--no-');
      takeOver(...outcome);
      setFlags('--');
    });
}

/** Connections that go through the proxy that the environment names for each URL, also after a redirect. */
export function createDispatcher(env: Environment, caFile: string | undefined, idleSocketMs?: number): Dispatcher {
  const tls = caFile ? { ca: [...rootCertificates, readFileSync(caFile, 'utf8')] } : {};
  const keepAlive = { keepAliveTimeout: idleSocketMs, keepAliveMaxTimeout: idleSocketMs };
  const direct = new Agent({ connect: withoutOptimisingParser(buildConnector(tls)), ...keepAlive });
  const agents = new Map<string, Dispatcher>();

  function agentFor(origin: string): Dispatcher {
    const setting = proxySetting(env, new URL(origin));
    if (!setting) return direct;
    const proxy = proxyAddress(setting.value);
    if (!proxy) throw unusableProxy(setting.variable);
    // The agent decodes a password for an HTTP proxy, but not for a SOCKS one.
    const login = { username: decodeURIComponent(proxy.username), password: decodeURIComponent(proxy.password) };
    return new ProxyAgent({ uri: proxy.href, requestTls: tls, ...login, ...keepAlive });
  }

  return direct.compose(() => (options, handler) => {
    const origin = String(options.origin);
    const agent = agents.get(origin) ?? agentFor(origin);
    agents.set(origin, agent);
    return agent.dispatch({ ...options, ...NO_TIMEOUTS }, handler);
  });
}

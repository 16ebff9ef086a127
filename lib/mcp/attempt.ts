import type { Environment, ReadyServer } from '../config/launch/server-spec';
import type { OtherClient } from '../contract/clients';
import type { Catalogue, Finding, TransportKind } from '../contract/servers/servers';
import type { Secrets } from '../secrets/secrets';
import type { Store } from '../store/open-store';
import type { Questions } from './calls/questions';
import type { LenientClient } from './client';
import type { Identity } from './identity';
import type { Authorizations } from './oauth/authorizations';
import type { Traffic } from './traffic';
import type { Observe, Wire } from './wire';

export interface HubOptions {
  projectDir: string;
  env: Environment;
  store: Store;
  secrets: Secrets;
  /** Absent where no trace is shown or written. */
  traffic?: Traffic;
  /** A person is at the page, who can answer a server's question, see an app and sign in. False in a command. */
  attended: boolean;
  /** The page's origin, to which a sign-in returns. */
  origin?: string;
  /** Connections declare this client's capabilities, and answer only what it would. */
  actingAs?: OtherClient;
  /** The person has agreed that every server may have the roots of that client. */
  widenRoots?: boolean;
  /** Changes what a server seems to offer, for a live test that tries other descriptions. */
  amendCatalogue?(server: string, catalogue: Catalogue): Catalogue;
  /** Hears each new finding of every connection that is made from now on. */
  onFinding?(server: string, finding: Finding): void;
}

/** What all connections share. */
export interface Context extends HubOptions, Pick<Identity, 'without'> {
  questions: Questions;
  authorizations: Authorizations;
  /** False for a single call, which then fetches a list only if it needs one. */
  lists: boolean;
  /** Hears that a connection is about to start anew, or to stop. */
  onTurn?(server: string, turn: 'start' | 'stop'): void;
  /** Set on a server's second connection: its name in the trace, and who else hears what happens on it. */
  check?: { traceName: string; observe?: Observe };
}

/** One attempt to reach a server, and what lives as long as it does. */
export interface Attempt {
  spec: ReadyServer;
  context: Context;
  /** Aborts when the attempt, or the connection that came of it, is over. */
  signal: AbortSignal;
  observe: Observe;
  onFinding(finding: Finding): void;
  /** The last lines that the process wrote. */
  stderr: string[];
  onStderr(line: string): void;
  /** Registers something that must be released at the end. */
  defer(release: () => Promise<void>): void;
}

/** A server that has shaken hands. */
export interface Link {
  transport: TransportKind;
  wire: Wire;
  client: LenientClient;
  /** Closes a process's stdin, and does nothing else to end it. */
  endInput?(): void;
}

/** Makes a client for a wire. It is asynchronous so that a process can start while the SDK loads. */
export type CreateClient = (wire: Wire) => Promise<LenientClient>;

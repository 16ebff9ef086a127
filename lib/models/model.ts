import type { ModelDelta, ModelInfo, ModelOutcome, ModelRequest, WireRequest } from '../contract/models/model';

export interface StreamOptions {
  signal: AbortSignal;
  onDelta?: (delta: ModelDelta) => void;
}

export interface Model extends ModelInfo {
  /** Never sends the same request twice: retries are the caller's. A failure or an abort is an outcome, not an exception. */
  stream(request: ModelRequest, options: StreamOptions): Promise<ModelOutcome>;
  /** Exactly what `stream` sends for this request, or what it sent for a reply with this `sentWith`. Pure. */
  wireRequest(request: ModelRequest, sentWith?: object): WireRequest;
  /** The headers that carry the key and the provider's extra ones, in lower case, as `stream` now sends them. */
  headerNames?(): string[];
}

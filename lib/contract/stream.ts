import type { PageApi } from './page-api';

/** What can change: an area of the page API, or one thing inside it, such as `chat:ID`. */
export type Topic = keyof PageApi | `${keyof PageApi}:${string}`;

/** One message of `GET /api/events`. */
export type StreamMessage = { type: 'changed'; topics: Topic[] };

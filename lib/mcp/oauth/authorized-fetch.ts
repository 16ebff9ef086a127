import { challengeIn } from './challenge';
import type { Flow } from './flow';

/** A refresh and then a wider scope, at most. */
const MOST_RENEWALS = 2;

/**
 * Sends MCP requests with the present token, and again after renewing it. A refused request has not run, so that is
 * safe. When the person must sign in, the transport gets a 401.
 */
export function authorizedFetch(flow: Flow, send: typeof fetch): typeof fetch {
  return async (url, init) => {
    for (let renewals = 0; ; renewals++) {
      const token = flow.accessToken;
      const headers = new Headers(init?.headers);
      if (token) headers.set('authorization', `Bearer ${token}`);
      const response = await send(url, { ...init, headers });
      const challenge = challengeIn(response);
      // Ending a session is a courtesy, and no reason to start a sign-in.
      if (!challenge || renewals === MOST_RENEWALS || init?.method === 'DELETE') return response;

      const renewed = flow.accessToken !== token || (await flow.answer(challenge, init?.method ?? 'GET'));
      if (!renewed) {
        return flow.authorizationUrl
          ? new Response(response.body, { status: 401, headers: response.headers })
          : response;
      }
      await response.body?.cancel();
    }
  };
}

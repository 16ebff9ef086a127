import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';

export interface Challenge {
  status: number;
  header: string | null;
  needsMoreScope: boolean;
  scope?: string;
  resourceMetadataUrl?: URL;
}

/** What a response asks for, if it is a refusal that another token could overcome. */
export function challengeIn({ status, headers }: Response): Challenge | undefined {
  if (status !== 401 && status !== 403) return undefined;
  const header = headers.get('www-authenticate');
  // The SDK reads the header only if Bearer is the first of its schemes.
  const bearer = /(?:^|,\s*)(Bearer\s.*)/i.exec(header ?? '')?.[1] ?? '';
  const { error, ...asked } = extractWWWAuthenticateParams(
    new Response(null, { headers: { 'www-authenticate': bearer } }),
  );
  const needsMoreScope = status === 403;
  return needsMoreScope && error !== 'insufficient_scope' ? undefined : { ...asked, status, header, needsMoreScope };
}

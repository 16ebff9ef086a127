import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

async function serveMcp(request, response, message) {
  const server = new McpServer({ name: 'vault', version: '1.0.0' });
  for (const name of ['read_note', 'write_note']) {
    server.registerTool(name, { description: name }, () => ({ content: [{ type: 'text', text: `${name} ran` }] }));
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on('close', () => server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, message);
}

/**
 * An MCP server behind its own strict authorization server: PKCE, exact redirect URIs, refresh tokens that work
 * once. `write_note` needs the scope `write`. The client `known` has the secret `known-client-secret`.
 * `metadata` changes what it publishes, and `onRequest(path)` is awaited before each answer.
 */
export async function startOAuthServer({
  registration = true,
  resourceMetadata = true,
  metadata = {},
  otherScheme = '',
  onRequest = undefined,
} = {}) {
  const clients = new Map([['known', { client_secret: 'known-client-secret' }]]);
  const codes = new Map();
  const accessTokens = new Map();
  const refreshTokens = new Map();
  const requests = [];
  const issued = [];

  function issue(scope) {
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    accessTokens.set(access_token, scope);
    refreshTokens.set(refresh_token, scope);
    issued.push(access_token, refresh_token);
    return [200, { access_token, refresh_token, token_type: 'Bearer', expires_in: 3600, scope }];
  }

  function spend(table, key) {
    const value = table.get(key);
    table.delete(key);
    return value;
  }

  function grant(form, authorization) {
    const [basicId, basicSecret] = atob(authorization?.replace('Basic ', '') ?? '').split(':');
    const client = clients.get(basicId || form.get('client_id'));
    if (!client || client.client_secret !== basicSecret) return [401, { error: 'invalid_client' }];
    if (form.get('grant_type') === 'client_credentials') return issue(form.get('scope'));
    if (form.get('grant_type') === 'refresh_token') {
      const scope = spend(refreshTokens, form.get('refresh_token'));
      return scope ? issue(scope) : [400, { error: 'invalid_grant' }];
    }
    const asked = spend(codes, form.get('code'));
    const challenge = createHash('sha256').update(form.get('code_verifier')).digest('base64url');
    const valid = asked?.get('code_challenge') === challenge && asked.get('redirect_uri') === form.get('redirect_uri');
    return valid ? issue(asked.get('scope')) : [400, { error: 'invalid_grant' }];
  }

  /** Where the browser is sent once the person has allowed this request. */
  function allow(authorizationUrl) {
    const asked = new URL(authorizationUrl).searchParams;
    const registered = clients.get(asked.get('client_id')).redirect_uris;
    if (registered && !registered.includes(asked.get('redirect_uri'))) throw new Error('Unregistered redirect URI');
    const code = randomUUID();
    codes.set(code, asked);
    return new URL(
      `${asked.get('redirect_uri')}?${new URLSearchParams({ code, state: asked.get('state'), iss: origin })}`,
    );
  }

  function refusal(request, message) {
    const scope = accessTokens.get(request.headers.authorization?.replace('Bearer ', ''));
    if (!scope)
      return [
        401,
        `${otherScheme}Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource/mcp", scope="read"`,
      ];
    const lacksScope = message?.params?.name === 'write_note' && !scope.includes('write');
    return lacksScope ? [403, `${otherScheme}Bearer error="insufficient_scope", scope="write"`] : undefined;
  }

  const endpoints = {
    '/.well-known/oauth-protected-resource/mcp': () => [
      resourceMetadata ? 200 : 404,
      { resource: `${origin}/mcp`, authorization_servers: [origin] },
    ],
    '/.well-known/oauth-authorization-server': () => [
      200,
      {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: registration ? `${origin}/register` : undefined,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        token_endpoint_auth_methods_supported: ['client_secret_basic', 'none'],
        authorization_response_iss_parameter_supported: true,
        ...metadata,
      },
    ],
    '/register': (body) => {
      const client = { ...JSON.parse(body), client_id: randomUUID(), token_endpoint_auth_method: 'none' };
      clients.set(client.client_id, client);
      return [201, client];
    },
    '/token': (body, request) => grant(new URLSearchParams(body), request.headers.authorization),
  };

  const http = createServer(async (request, response) => {
    const url = new URL(request.url, origin);
    const body = await text(request);
    requests.push({ path: url.pathname, headers: request.headers, body });
    await onRequest?.(url.pathname);
    if (url.pathname === '/authorize') {
      return response.writeHead(200, { 'content-type': 'text/html' }).end(`<a href="${allow(url)}">Allow</a>`);
    }
    if (url.pathname === '/mcp') {
      const message = body ? JSON.parse(body) : undefined;
      const [status, challenge] = refusal(request, message) ?? [];
      if (status) return response.writeHead(status, { 'www-authenticate': challenge }).end();
      return request.method === 'POST' ? serveMcp(request, response, message) : response.writeHead(405).end();
    }
    const [status, answer] = endpoints[url.pathname]?.(body, request) ?? [404, {}];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  }).listen(0, '127.0.0.1');
  await once(http, 'listening');
  const origin = `http://127.0.0.1:${http.address().port}`;

  return {
    url: `${origin}/mcp`,
    requests,
    issued,
    allow,
    expireAccessTokens: () => accessTokens.clear(),
    revokeRefreshTokens: () => refreshTokens.clear(),
    close() {
      http.close();
      http.closeAllConnections();
    },
  };
}

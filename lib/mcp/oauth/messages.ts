import type { Messages } from '../../contract/text';

export const messages = {
  unknownState: {
    en: 'This sign-in was not started here, or has already been used. Start it again from Plugboard.',
    zh: '此登录并非由这里发起，或已被使用。请回到 Plugboard 重新登录。',
  },
  refused: (reason: string) => ({
    en: `The authorization server refused the sign-in: ${reason}`,
    zh: `授权服务器拒绝了登录：${reason}`,
  }),
  notHttps: (origin: string) => ({
    en: `The sign-in leads to ${origin}, which is neither https nor on this machine, so Plugboard does not go there.`,
    zh: `登录流程指向 ${origin}，它既不是 https 地址，也不在本机，因此 Plugboard 不会访问。`,
  }),
  notHttpsFix: {
    en: 'The addresses in the server’s 401 and in its OAuth metadata must start with https://.',
    zh: '服务器的 401 响应及其 OAuth 元数据中的地址必须以 https:// 开头。',
  },
  pointsHere: (origin: string) => ({
    en: `The sign-in leads to ${origin}. A server elsewhere may not send Plugboard to this machine.`,
    zh: `登录流程指向 ${origin}。不在本机的服务器不能让 Plugboard 访问本机地址。`,
  }),
  pointsHereFix: {
    en: 'A server behind a tunnel or a proxy must publish its public addresses. If it runs on this machine, connect to it as localhost.',
    zh: '位于隧道或代理之后的服务器必须发布其公开地址。如果它就运行在本机，请通过 localhost 连接。',
  },
  noPkce: {
    en: 'The authorization server does not say that it supports PKCE, which MCP requires.',
    zh: '授权服务器没有声明支持 PKCE，而 MCP 要求必须支持。',
  },
  noPkceFix: {
    en: `Add "code_challenge_methods_supported": ["S256"] to its metadata. If you know that it supports PKCE, register a client there and put its id in this server's oauth.clientId.`,
    zh: '请在其元数据中加入 "code_challenge_methods_supported": ["S256"]。如果确定它支持 PKCE，可在其上注册一个客户端，并将其 ID 填入此服务器的 oauth.clientId。',
  },
  answerTooLarge: (megabytes: number) => ({
    en: `An answer during the sign-in is larger than ${megabytes} MB.`,
    zh: `登录过程中收到的响应超过了 ${megabytes} MB。`,
  }),
  noOAuth: {
    en: 'The server wants credentials, but publishes no OAuth metadata.',
    zh: '服务器要求提供凭据，但没有发布 OAuth 元数据。',
  },
  noOAuthFix: {
    en: 'It probably takes an API key. Add the header that its documentation names, such as Authorization: Bearer ${KEY}.',
    zh: '它很可能使用 API 密钥。请添加其文档要求的请求头，例如 Authorization: Bearer ${KEY}。',
  },
  noRegistration: {
    en: 'The authorization server does not let Plugboard register itself.',
    zh: '授权服务器不允许 Plugboard 自行注册。',
  },
  noRegistrationFix: (redirectUri: string) => ({
    en: `Register a client there with the redirect URI ${redirectUri}, and put its id in this server's oauth.clientId.`,
    zh: `请在授权服务器上注册一个客户端（重定向 URI 为 ${redirectUri}），并将其 ID 填入此服务器的 oauth.clientId。`,
  }),
  badClientFix: {
    en: "Check this server's oauth.clientId and oauth.clientSecret.",
    zh: '请检查此服务器的 oauth.clientId 和 oauth.clientSecret。',
  },
  scopeWithheld: (scope: string) => ({
    en: `The server still refuses, although the sign-in asked for the scope "${scope}".`,
    zh: `登录时已申请权限范围“${scope}”，但服务器仍然拒绝访问。`,
  }),
  scopeWithheldFix: {
    en: 'The account may lack that right. Sign out, and sign in with another.',
    zh: '该账号可能没有此权限。请退出后改用其他账号登录。',
  },
  failed: (reason: string) => ({ en: `Signing in failed: ${reason}`, zh: `登录失败：${reason}` }),
} satisfies Messages;

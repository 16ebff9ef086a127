import type { Messages } from '@/lib/contract/text';

export const messages = {
  heading: { en: 'OAuth', zh: 'OAuth' },
  signInAt: (host: string) => ({ en: `Sign in at ${host}`, zh: `前往 ${host} 登录` }),
  asksFor: (scope: string) => ({ en: `Asks for: ${scope}`, zh: `申请的权限：${scope}` }),
  needsMoreScope: {
    en: 'The server needs more than this sign-in allows. Sign in again, then repeat the call.',
    zh: '服务器需要的权限超出了当前登录的范围。请重新登录，然后再次调用。',
  },
  signedIn: { en: 'Signed in', zh: '已登录' },
  expires: (when: string) => ({ en: `token expires ${when}`, zh: `令牌于 ${when} 过期` }),
  signOut: { en: 'Sign out', zh: '退出登录' },
  startAgain: { en: 'Start again', zh: '重新开始' },
  steps: { en: 'Steps of the sign-in', zh: '登录步骤' },
  sent: { en: 'Sent', zh: '发送' },
  received: { en: 'Received', zh: '收到' },
  succeeded: { en: 'OK', zh: '成功' },
  failed: { en: 'failed', zh: '失败' },
  signedInTo: (server: string) => ({ en: `Signed in to ${server}`, zh: `已登录 ${server}` }),
  closeTab: { en: 'You can close this tab.', zh: '可以关闭此标签页了。' },
  notSignedIn: { en: 'Not signed in', zh: '未能登录' },
  back: { en: 'Back to Plugboard', zh: '返回 Plugboard' },
} satisfies Messages;

export const stepNames = {
  challenge: { en: 'The server asks for a token', zh: '服务器要求提供令牌' },
  resourceMetadata: { en: 'Find the authorization server', zh: '查找授权服务器' },
  serverMetadata: { en: 'Read its metadata', zh: '读取其元数据' },
  registration: { en: 'Register the client', zh: '注册客户端' },
  authorization: { en: 'Sign in and consent', zh: '登录并授权' },
  token: { en: 'Get a token', zh: '获取令牌' },
  refresh: { en: 'Refresh the token', zh: '刷新令牌' },
} satisfies Messages;

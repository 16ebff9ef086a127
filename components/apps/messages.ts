import type { Messages } from '@/lib/contract/text';

export const messages = {
  app: { en: 'App', zh: '应用' },
  appOf: (tool: string) => ({ en: `App of ${tool}`, zh: `${tool} 的应用` }),
  silent: {
    en: 'The app has loaded but has not connected. Its script must call app.connect().',
    zh: '应用已加载，但尚未连接。其脚本必须调用 app.connect()。',
  },
  reload: { en: 'Reload the app', zh: '重新加载应用' },
  close: { en: 'Close the app', zh: '关闭应用' },
  show: { en: 'Show the app', zh: '显示应用' },
  fullScreen: { en: 'Full screen', zh: '全屏' },
  leaveFullScreen: { en: 'Leave full screen', zh: '退出全屏' },
  noNetwork: { en: 'No network', zh: '无网络' },
  reaches: (hosts: string) => ({ en: `May reach ${hosts}`, zh: `可访问 ${hosts}` }),
  problems: (count: number) => ({ en: count === 1 ? '1 problem' : `${count} problems`, zh: `${count} 个问题` }),
  refusedDomain: (entry: string) => ({
    en: `${entry} in _meta.ui.csp was ignored. An entry names one host, as in https://api.example.com, and never Plugboard’s own port.`,
    zh: `已忽略 _meta.ui.csp 中的 ${entry}。每一项只能指定一个主机（如 https://api.example.com），且不能使用 Plugboard 自身的端口。`,
  }),
  blocked: (uri: string, directive: string) => ({
    en: `${uri} was blocked by ${directive}. An app reaches only what its resource lists in _meta.ui.csp.`,
    zh: `${uri} 已被 ${directive} 拦截。应用只能访问其资源在 _meta.ui.csp 中列出的地址。`,
  }),
  blockedInMemory: (what: string, directive: string) => ({
    en: `${what} was blocked by ${directive}, as the specification’s policy requires.`,
    zh: `${what} 已按规范的策略被 ${directive} 拦截。`,
  }),
  needsRelaxing: {
    en: 'The app tried eval, WebAssembly, or a blob: or data: address that only some hosts allow.',
    zh: '应用尝试使用 eval、WebAssembly 或 blob:/data: 地址，只有部分宿主允许这些用法。',
  },
  relax: { en: 'Allow and reload', zh: '允许并重新加载' },
  relaxed: { en: 'Relaxed policy', zh: '宽松策略' },
  contextInChat: {
    en: 'Context for the model, attached to your next message',
    zh: '给模型的上下文，将附在你的下一条消息中',
  },
  contextInExplorer: { en: 'Context that a chat’s model would get', zh: '在对话中模型会收到的上下文' },
  wantsToCall: { en: 'The app wants to call', zh: '应用请求调用' },
  wantsToOpen: { en: 'The app wants to open', zh: '应用请求打开' },
  wantsToSay: { en: 'The app suggests a message', zh: '应用建议发送一条消息' },
  moreWaiting: (count: number) => ({ en: `${count} more waiting`, zh: `还有 ${count} 个在等待` }),
  openLink: { en: 'Open the link', zh: '打开链接' },
  putInComposer: { en: 'Put in the chat', zh: '放入对话' },
  dismiss: { en: 'Dismiss', zh: '忽略' },
} satisfies Messages;

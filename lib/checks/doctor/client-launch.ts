/** What another client ignores of a stdio server's entry. Acting as that client does not show it. */
import type { Launch } from '../../config/launch/server-spec';
import type { OtherClient } from '../../contract/clients';
import type { Text } from '../../contract/text';

/** Gemini CLI does not let an entry set variables that load code. These are the ones that servers commonly need. */
export const REFUSED_BY_GEMINI = [
  ...['NODE_OPTIONS', 'NODE_PATH', 'PYTHONPATH', 'RUBYLIB', 'PERL5LIB', 'CLASSPATH', 'JAVA_TOOL_OPTIONS'],
  ...['LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH', 'ENV'],
];

export function ignoredOfEntry(
  client: OtherClient,
  launch: Launch,
  projectDir: string,
): { code: string; message: Text; fix: Text } | undefined {
  if (launch.transport !== 'stdio') return undefined;
  if (client === 'claude-code' && launch.cwd !== projectDir) {
    return {
      code: 'cwd_ignored',
      message: {
        en: "The entry's cwd is ignored, so the server starts in the folder where the client was started.",
        zh: '配置中的 cwd 会被忽略，服务器将在客户端启动时所在的文件夹中启动。',
      },
      fix: {
        en: 'Use absolute paths in the command, and have the server find its files from its own location.',
        zh: '请在命令中使用绝对路径，并让服务器根据自身所在的位置查找文件。',
      },
    };
  }
  const refused = Object.keys(launch.env).filter((name) => REFUSED_BY_GEMINI.includes(name.toUpperCase()));
  if (client !== 'gemini-cli' || refused.length === 0) return undefined;
  return {
    code: 'env_ignored',
    message: {
      en: `The server does not get ${refused.join(', ')} from its entry.`,
      zh: `服务器得不到配置中的 ${refused.join('、')}。`,
    },
    fix: {
      en: 'Use an argument in its place, or set it in a script that starts the server.',
      zh: '请改用命令行参数，或在启动服务器的脚本中设置。',
    },
  };
}

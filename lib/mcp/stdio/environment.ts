import type { Environment } from '../../config/launch/server-spec';

const BASIC = ['HOME', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'USER'];
const WINDOWS = [
  ...['APPDATA', 'LOCALAPPDATA', 'HOMEDRIVE', 'HOMEPATH', 'USERNAME', 'USERPROFILE', 'PROCESSOR_ARCHITECTURE'],
  ...['COMSPEC', 'PATHEXT', 'SYSTEMDRIVE', 'SYSTEMROOT', 'WINDIR', 'PROGRAMDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'],
];
const PROXY = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY', 'NODE_USE_ENV_PROXY'];
const CERTIFICATES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'];
const LOCALE_AND_TEMP = ['LANG', 'LANGUAGE', 'TZ', 'PYTHONUTF8', 'PYTHONIOENCODING', 'TMPDIR', 'TMP', 'TEMP'];
const PACKAGES = [
  ...['PNPM_HOME', 'BUN_INSTALL', 'DENO_DIR', 'NVM_DIR', 'VOLTA_HOME', 'PYENV_ROOT', 'JAVA_HOME', 'DOTNET_ROOT'],
  ...['GOPROXY', 'GOPATH', 'CARGO_HOME', 'RUSTUP_HOME', 'DOCKER_HOST', 'DOCKER_CONTEXT', 'DOCKER_CONFIG'],
];
const NAMES = [...BASIC, ...WINDOWS, ...PROXY, ...CERTIFICATES, ...LOCALE_AND_TEMP, ...PACKAGES];
const FAMILIES = '(?:LC|XDG|NPM_CONFIG|YARN|COREPACK|BUN_CONFIG|PIP|PIPX|UV|ASDF|MISE)_';
const CREDENTIAL = '.*(?:AUTH|TOKEN|PASSWORD|SECRET|_KEY$|_OTP$)';
/** What `npm start` and `npx` set for their own run. Passed on, they would steer a server's `npx`. */
const OF_THIS_RUN = 'NPM_CONFIG_(?:CALL|PACKAGE|LOCAL_PREFIX|WORKSPACES?|YES)$';

/** The names of the variables that a server inherits. It is one pattern, so that generated programs can hold it too. */
export const INHERITED = new RegExp(
  `^(?:${NAMES.join('|').replace(/[()]/g, '\\$&')})$|^(?!${CREDENTIAL}|${OF_THIS_RUN})${FAMILIES}`,
  'i',
);

/** What a stdio server gets: the variables that programs need in order to run and download, and its entry's own. */
export function serverEnvironment(
  shell: Environment,
  own: Record<string, string>,
  platform = process.platform,
): Record<string, string> {
  // Windows ignores case in names, so an entry's PATH must replace the shell's Path.
  const identity = (name: string) => (platform === 'win32' ? name.toUpperCase() : name);
  const replaced = new Set(Object.keys(own).map(identity));
  const inherited = Object.entries(shell).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined && INHERITED.test(entry[0]) && !replaced.has(identity(entry[0])),
  );
  return { ...Object.fromEntries(inherited), ...own };
}

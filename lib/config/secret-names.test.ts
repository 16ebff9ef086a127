import { expect, test } from 'vitest';
import { testWorkspace } from '../testing/workspace';
import { literalSecrets } from './literal-secrets';
import { isSecretName } from './secret-names';

const names = (list) => list.trim().split(/\s+/);

test('secrets are known by the names that people give them', () => {
  const secret = names(`DB_PASS SMTP_PASS dbPass --db-pass PGPASSWORD MYSQL_PWD SECRET_KEY_BASE API_KEY_PROD
    OPENAI_API_KEY_2 GITHUB_TOKEN_WORK PASSWORD_ADMIN BASIC_AUTH OPENAI_APIKEY X-Api-Key`);
  expect(secret.filter((name) => !isSecretName(name))).toEqual([]);
  const harmless = names(`PWD OLDPWD PATH BYPASS boarding_pass pass token0 AWS_ACCESS_KEY_ID API_KEY_FILE TOKEN_URL
    OAUTH_TOKEN_URL MAX_TOKEN_COUNT SECRET_NAME PASSWORD_LENGTH JIRA_PROJECT_KEY_2 key_name AUTH_HEADER`);
  expect(harmless.filter(isSecretName)).toEqual([]);
});

test('a bearer token is a secret under any name', () => {
  expect(literalSecrets('Bearer abc123def456ghi', 'AUTH_HEADER')).toMatchObject([{ value: 'abc123def456ghi' }]);
  expect(literalSecrets('Basic arithmetic', 'TOPIC')).toEqual([]);
});

test.each([
  ['', 'sk_live_0123456789abcdefghij', ''],
  ['', 'eyJhbGciOiJub25lIn0.eyJyb2xlIjoiYSJ9.0123456789abcdefgh', ''],
  ['https://hooks.slack.com/services/', 'T000/B000/0123456789abcdef', ''],
  ['https://', '0123456789abcdef0123456789abcdef', '@errors.test/1'],
  ['https://tools.test/api/mcp/s/', '0123456789abcdefghijkl==', '/mcp'],
  ['https://tools.test/run?v=1&code=', '0123456789abcdef0123456789abcdef', '&x=1'],
  ['DB_PASSWORD=', 'k9&Tail,more;77', ''],
  ['Server=db;Password=', 'Str0ng&Pass!9', ';User Id=app'],
  ['export TOKEN=', 'abc123', '; node a.js'],
  ['TOKEN=', 'abc123', '&&node a.js'],
  ['https://tools.test/?key=', 'abc123', '&team=blue'],
  ['--opts=password=', 'abc123', ',${MORE}'],
  ['Cookie: ', 'theme=dark; session=abc123', ''],
  ['postgres://app:', 'Pa@55word', '@localhost/db'],
  ['ADMIN_PASSWORD=', './Tr0ub4dor.3x', ''],
])('a secret is found whole, by its shape or its name: %s%s%s', (before, value, after) => {
  expect(literalSecrets(before + value + after, 'SETTING')).toMatchObject([{ start: before.length, value }]);
});

test.each([
  ['a stock password', 'postgresql://app:postgres@localhost/app', 'postgres_info', false],
  ['a password that is also the user', 'mysql://wordpress:wordpress@localhost/app', 'wordpress_info', false],
  ['any other password', 'mysql://app:swordfish@localhost/app', 'swordfish_info', true],
])('%s is masked in its place, and elsewhere only if that hides it', (_, url, tool, isSearched) => {
  const { masker } = testWorkspace({ db: { command: 'node', args: ['db.mjs', url], disabled: true } });
  expect(masker.maskText(url)).toMatch(/^\w+:\/\/\w+:••••\w{8}@localhost\/app$/);
  expect(masker.maskText(tool) !== tool).toBe(isSearched);
});

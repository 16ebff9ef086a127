/** What a program must mask, taken from what a chat masks, and what it must leave readable. */
import { findInSetting } from '../secrets/scan';
import { fingerprintsOf } from '../secrets/secrets';

export const SECRET_VARIABLES = {
  PLAIN_KEY: 'sk-ant-Zq8vN3kLw0pXy7Tt_Hn4bV7cX',
  BASE64_KEY: 'wJalrXUt+/FEMIK7MD/ENGbPxRfi==',
  SIGNS_PASSWORD: 'p@ss "w0rd" & <c\\d>!',
  AT_PASSWORD: 'P@ssw0rd-xK29fjq',
  AT_AND_SLASH_PASSWORD: 'Wr0ng@pa/ss#99x',
  LOGIN_EMAIL: 'ada@example.com',
  CHINESE_PASSWORD: '芝麻开门芝麻开门🔑',
  AUTHORIZATION: 'Bearer Rt6yU8iOp3aS5dFg7hJz',
  API_KEYS: 'prod=Lk9jH7gF5dS3aQ1w,dev=Mn2bV4cX6zA8sD0f',
  LOGIN_SECRET: 'ada/Tr0ub4dor&3x',
  PRIVATE_KEY:
    '-----BEGIN PRIVATE KEY-----\nMIIEvQIBAD/ANBgkqhkiG9w0\nBAQEFAASCB+KcwggSjAgEAAo\n-----END PRIVATE KEY-----',
  DATABASE: 'postgres://reader:w7Kq%2F2Zx@9L=m4T@db.example.com:5432/orders_prod',
  ENDPOINT: 'https://api.example.com/mcp?api_key=Qw3eR5tY7uI9oP1a&region=eu-west',
  CONNECTION: 'Server=sql.example.com;Database=sales_archive;Password=correct-horse-battery;',
  ACCOUNT: '{"type": "service_account", "client_secret": "Gh5\\"jK7,lZ9:xC1vB3"}',
};

const withNeedlessEscapes = (text) =>
  JSON.stringify(text)
    .slice(1, -1)
    .replaceAll('/', '\\/')
    .replace(/[^ -~]|[&<>]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const READABLE = [
  'reader at db.example.com:5432 has orders_prod and sales_archive, on postgres',
  'See https://api.example.com/mcp for the api_key and client_secret of a service_account in eu-west. Password: ask.',
  { required: [SECRET_VARIABLES.PLAIN_KEY], minimum: 1, default: null },
];

/** Pairs of a value and what a program makes of it. */
export const MASKED_TEXTS = [
  ...Object.entries(SECRET_VARIABLES).flatMap(([name, value]) =>
    findInSetting(value, name)
      .flatMap((span) => fingerprintsOf(span.value, name, (text) => text).map(([spelling]) => spelling))
      // Only other clients make such names, and a program acts as none.
      .filter((spelling) => !spelling.includes('__'))
      .concat(withNeedlessEscapes(value))
      .map((spelling) => [`(${spelling})`, `(\${${name}})`]),
  ),
  // A server that hides the password in an address often stops at its first "@".
  ['ci:***@ssw0rd-xK29fjq@db', 'ci:***@${AT_PASSWORD}@db'],
  ['ci:***@pa/ss#99x@db', 'ci:***@${AT_AND_SLASH_PASSWORD}@db'],
  ...READABLE.map((value) => [value, value]),
];

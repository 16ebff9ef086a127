// An MCP server that reads one SQLite file and never changes it.
// Run it with `node examples/sqlite.mjs FILE` after a build, or `npx tsx sqlite.ts FILE`.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import Database from 'libsql';
import { z } from 'zod';

const MAX_ROWS = 1000;

const file = process.argv[2];
if (!file || !existsSync(file)) {
  console.error(file ? `There is no database at ${file}` : 'Usage: sqlite.mjs FILE');
  process.exit(1);
}
// SQLite itself refuses every write to a file that was opened with mode=ro.
const database = new Database(`${pathToFileURL(file).href}?mode=ro`);

/** JSON has no form for blobs or for integers past 2^53, so those go out as text. */
function jsonValue(_column: string, value: unknown) {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return value instanceof ArrayBuffer ? `x'${Buffer.from(value).toString('hex')}'` : value;
}

function select(sql: string) {
  if (/^\s*(?:insert|update|delete|replace|create|drop|alter)\b/i.test(sql)) {
    throw new Error('This database is read-only. Send one SELECT statement.');
  }
  // As a subquery, only a SELECT parses: ATTACH, PRAGMA and VACUUM INTO cannot reach other files.
  const query = `SELECT * FROM (\n${sql.replace(/[;\s]+$/, '')}\n) LIMIT ${MAX_ROWS + 1}`;
  const rows = database.prepare(query).safeIntegers().all([]);
  const content = [{ type: 'text' as const, text: JSON.stringify(rows.slice(0, MAX_ROWS), jsonValue) }];
  if (rows.length > MAX_ROWS) content.push({ type: 'text', text: `Only the first ${MAX_ROWS} rows are shown.` });
  return { content };
}

const server = new McpServer({ name: 'sqlite', version: '1.0.0' });
const annotations = { readOnlyHint: true, openWorldHint: false };

server.registerTool(
  'list_tables',
  { description: 'List the tables of the database, with their columns. 列出数据库中的表及其字段。', annotations },
  () => select("SELECT name, sql FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"),
);

server.registerTool(
  'query',
  {
    description: 'Run a read-only SQL query on the database. 在数据库上执行只读的 SQL 查询。',
    inputSchema: { sql: z.string().describe('One SELECT statement. 一条 SELECT 语句。') },
    annotations,
  },
  ({ sql }) => select(sql),
);

await server.connect(new StdioServerTransport());

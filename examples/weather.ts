// An MCP server with one tool. Run it with `node examples/weather.mjs` after a build, or `npx tsx weather.ts`.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const skies = ['sunny 晴', 'cloudy 多云', 'overcast 阴', 'light rain 小雨'];

const server = new McpServer({ name: 'weather', version: '1.0.0' });

server.registerTool(
  'get_weather',
  {
    description:
      'Get the current weather and temperature in a city (simulated). 查询指定城市当前的天气和气温（模拟数据）。',
    inputSchema: { city: z.string().min(1).describe('Name of the city. 城市名称。') },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  ({ city }) => {
    // Made up from the name, so that a city always gets the same weather. A real server would call an API here.
    const seed = [...city].reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0);
    const weather = `${skies[seed % skies.length]}, ${5 + (seed % 25)} °C, humidity 湿度 ${30 + (seed % 60)}%`;
    return { content: [{ type: 'text', text: `${city}: ${weather} (simulated 模拟数据)` }] };
  },
);

// stdout carries the protocol, so a server logs to stderr.
await server.connect(new StdioServerTransport());

import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { RichText } from './rich-text';

// While streaming, the last block is always parsed at once, however busy the machine is.
const html = (text) => renderToStaticMarkup(createElement(RichText, { text, streaming: true }));

test('markup stays text, images are not fetched, and only web links are links', () => {
  const drawn = html(
    '<b onclick="x">hi</b> ![cat](https://example.com/c.png) [a](javascript:x) [b](file:///c) [c](/d)',
  );
  expect(drawn).toContain('&lt;b onclick');
  expect(drawn).not.toContain('<img');
  expect(drawn.match(/href="[^"]*"/g)).toEqual(['href="https://example.com/c.png"']);
});

test('unfinished emphasis is drawn as if it were closed', () => {
  expect(html('It is **very')).toMatch(/<strong[^>]*>very<\/strong>/);
});

test('text nested too deeply to parse is shown as it is', () => {
  expect(html(`${'> '.repeat(1500)}deep`)).not.toContain('<blockquote');
  expect(html(`${'*a _b '.repeat(600)}end`)).toContain('*a _b end');
});

test('emphasis ends at Chinese punctuation', () => {
  expect(html('**温度：**25度')).toMatch(/<strong[^>]*>温度：<\/strong>25度/);
});

test('a bare link ends at Chinese punctuation, and code and written links keep theirs', () => {
  const drawn = html(
    '见https://a.example/天气，**重点**和https://b.example。`https://c.example，d` [e](https://e.example/（f）)',
  );
  expect([...drawn.matchAll(/href="([^"]*)"/g)].map(([, href]) => decodeURI(href))).toEqual([
    'https://a.example/天气',
    'https://b.example',
    'https://e.example/（f）',
  ]);
  expect(drawn).toMatch(/<\/a>，<strong[^>]*>重点</);
  expect(drawn).toContain('>https://c.example，d</code>');
});

test('<br> breaks a line in a table cell', () => {
  expect(html('| a |\n| - |\n| one<br>two<BR />three |')).toMatch(/one<br\/>\s*two<br\/>\s*three/);
});

test.each([
  ['ts', '/**\n * Reads a "file" for 2 of them.\n */', 'text-faint'],
  ['sql', '/* SELECT 1 */', 'text-faint'],
  ['ts', '"/* in a string */"', 'text-code-string'],
  ['python', '"""Waits for\nan answer, if any."""', 'text-code-string'],
])('in %s, %j has one colour, and the code after it has its own', (language, token, colour) => {
  const drawn = html(`\`\`\`${language}\n${token}\nreturn\n\`\`\``).replaceAll('&quot;', '"');
  expect(drawn).toContain(`<span class="${colour}">${token}</span>\n<span class="text-code-key">return</span>`);
});

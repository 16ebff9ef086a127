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

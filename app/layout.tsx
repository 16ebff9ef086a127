import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import './globals.css';

export const metadata: Metadata = { icons: '/icon.svg' };

// Runs before the first paint, so that a chosen theme never flashes the other one.
const applyTheme = `document.documentElement.dataset.theme=JSON.parse(localStorage.getItem('plugboard.theme'))`;

export default async function RootLayout({ children }: { children: ReactNode }) {
  const nonce = /'nonce-([^']+)'/.exec((await headers()).get('content-security-policy') ?? '')?.[1];
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script nonce={nonce} suppressHydrationWarning>
          {applyTheme}
        </script>
      </head>
      <body>{children}</body>
    </html>
  );
}

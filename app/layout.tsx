import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import './globals.css';
import { themeScript } from './theme-script';

export const metadata: Metadata = { icons: '/icon.svg' };

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script suppressHydrationWarning>{themeScript}</script>
      </head>
      <body>{children}</body>
    </html>
  );
}

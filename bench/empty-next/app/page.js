'use client';

import { useEffect, useState } from 'react';

export default function Page() {
  const [text, setText] = useState('');
  useEffect(() => setText('Ready'), []);
  return <p>{text}</p>;
}

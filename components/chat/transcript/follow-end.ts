const NEAR_END_PX = 8;

export interface EndFollower {
  follow(): void;
  release(): void;
  dispose(): void;
}

/**
 * Keeps a scroller at its end while the virtual list in it grows, until the person scrolls up, selects text or unfolds something.
 * Coming back to the end takes it up again.
 */
export function followEnd(scroller: HTMLElement, list: Element, onAway: (away: boolean) => void): EndFollower {
  let following = true;
  let last = { top: 0, height: 0 };
  const distance = () => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;

  function note(): void {
    last = { top: scroller.scrollTop, height: scroller.scrollHeight };
    onAway(!following && distance() > NEAR_END_PX);
  }

  /** Content that shrinks also moves the position up, and that is not the person's doing. */
  const movedUp = () =>
    scroller.scrollTop < last.top - Math.max(0, last.height - scroller.scrollHeight) - 1 && distance() > 1;

  function onScroll(): void {
    if (movedUp()) following = false;
    else if (scroller.scrollTop > last.top && distance() <= NEAR_END_PX) following = true;
    note();
  }

  function onResize(): void {
    const selection = getSelection();
    if (selection?.type === 'Range' && list.contains(selection.anchorNode)) following = false;
    // The scroll event for this comes only with the next frame.
    if (movedUp()) following = false;
    if (following) scroller.scrollTop = scroller.scrollHeight;
    else if (distance() < 1) following = true;
    note();
  }

  // The list scrolls up to make up for a row above that shrank, and no event tells that from the person's scrolling.
  for (const method of ['scrollTo', 'scrollBy'] as const) {
    scroller[method] = (...target: unknown[]) => {
      if (movedUp()) following = false;
      Reflect.apply(Element.prototype[method], scroller, target);
      last.top = Math.min(last.top, scroller.scrollTop);
    };
  }

  const release = () => {
    following = false;
  };
  const listening = new AbortController();
  const options = { signal: listening.signal, passive: true };
  scroller.addEventListener('scroll', onScroll, options);
  scroller.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && scroller.scrollTop > 0 && release(), options);
  scroller.addEventListener(
    'click',
    ({ target }) => target instanceof Element && target.closest('[aria-expanded=false]') && release(),
    options,
  );
  const sizes = new ResizeObserver(onResize);
  sizes.observe(scroller);
  // The list sets its height after measuring its rows. Watching that, not its size, keeps up within the same frame.
  const heights = new MutationObserver(onResize);
  heights.observe(list, { attributeFilter: ['style'] });
  onResize();

  return {
    release,
    follow() {
      following = true;
      scroller.scrollTop = scroller.scrollHeight;
      note();
    },
    dispose() {
      listening.abort();
      sizes.disconnect();
      heights.disconnect();
    },
  };
}

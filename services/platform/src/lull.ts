/**
 * The function that this gives resolves once the event loop has made a whole turn with no further call of it, or when
 * `maxWaiting` calls wait. So those who come one a turn go on together, and one who comes alone hardly waits.
 */
export function createLull(maxWaiting: number): () => Promise<void> {
  const waiting: (() => void)[] = [];

  function look(seen: number): void {
    if (waiting.length > seen && waiting.length < maxWaiting) setImmediate(look, waiting.length);
    else for (const release of waiting.splice(0)) release();
  }

  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === 1) setImmediate(look, 0);
    });
}

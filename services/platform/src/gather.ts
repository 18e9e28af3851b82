export interface GatherOptions {
  readonly maxItems: number;
  /** How long items wait for the batch before theirs, which may be stuck. */
  readonly patienceMs: number;
}

interface Waiting<Item, Result> {
  readonly item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Line<Item, Result> {
  readonly waiting: Waiting<Item, Result>[];
  underWay: number;
  timer?: NodeJS.Timeout | undefined;
}

/**
 * Sends together the items of one key that come in the same turn of the event loop, or while a batch is under way. So
 * a lone item waits for nothing, and batches grow with the load. `send` answers in the order of its items.
 */
export function gather<Item, Result>(
  { maxItems, patienceMs }: GatherOptions,
  send: (items: Item[], key: string) => Promise<readonly Result[]>,
): (key: string, item: Item) => Promise<Result> {
  const lines = new Map<string, Line<Item, Result>>();

  async function sendBatch(key: string, line: Line<Item, Result>, batch: Waiting<Item, Result>[]): Promise<void> {
    line.underWay++;
    try {
      const items = batch.map(({ item }) => item);
      const results = await send(items, key);
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    line.underWay--;
    if (line.waiting.length > 0) setImmediate(flush, key, line);
    else if (line.underWay === 0) lines.delete(key);
  }

  function flush(key: string, line: Line<Item, Result>): void {
    clearTimeout(line.timer);
    while (line.waiting.length > 0) void sendBatch(key, line, line.waiting.splice(0, maxItems));
  }

  return (key, item) =>
    new Promise((resolve, reject) => {
      const line = lines.get(key) ?? { waiting: [], underWay: 0 };
      lines.set(key, line);
      if (line.waiting.push({ item, resolve, reject }) > 1) return;
      if (line.underWay === 0) setImmediate(flush, key, line);
      else line.timer = setTimeout(flush, patienceMs, key, line);
    });
}

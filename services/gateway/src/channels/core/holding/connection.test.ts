import { expect, test, vi } from "vitest";
import { runConnection } from "./connection.ts";

test("a connection that closes after it was given up on does not mark its successor as down", async () => {
  let close = (): void => {};
  const run = vi.fn(() => new Promise<void>((resolve) => (close = resolve)));
  const deps = { settings: { chat: {} }, config: { env: {} }, database: { as() {} } };
  const channel = { platform: { name: "chat", open: async () => ({ run }) } };
  const [health, ending] = [{ isUp: false }, new AbortController()];
  const running = runConnection({ deps } as never, channel as never, {} as never, health, ending.signal);
  await vi.waitUntil(() => run.mock.calls.length > 0, { interval: 1, timeout: 30_000 });
  ending.abort();

  // The same gateway has taken the lease again, and has connected. While it counts as down, it sends nothing.
  health.isUp = true;
  close();
  await running;
  expect(health.isUp).toBe(true);
});

import type { ServerResponse } from "node:http";
import { expect, test } from "vitest";
import { createApi } from "./api.ts";
import { startFakeCluster } from "./fake-cluster.ts";
import { watchPod } from "./watch.ts";

const podIn = (phase: string): object => ({ metadata: { name: "ann" }, status: { phase } });
const event = (type: string, object: object): string => `${JSON.stringify({ type, object })}\n`;
const GONE = { kind: "Status", code: 410, message: "too old resource version" };

const FAULTS: Record<string, (response: ServerResponse) => void> = {
  "is reset": (response) => response.write('{"type":"MODI', () => response.socket?.resetAndDestroy()),
  "is closed": (response) => response.end(),
  "goes silent": (response) => response.flushHeaders(),
  "is never answered": () => {},
  "is refused with 410": (response) => response.writeHead(410).end(JSON.stringify(GONE)),
  "gets 410 as an event": (response) => response.write(event("ERROR", GONE)),
};

test.each(Object.keys(FAULTS))("a watch that %s lists again, and sees the change in the gap", async (fault) => {
  const requests: string[] = [];
  let version = 1;
  using cluster = await startFakeCluster((request, response) => {
    const query = new URLSearchParams(request.url?.split("?")[1]);
    requests.push(query.has("watch") ? `watch from ${query.get("resourceVersion")}` : "list");
    if (!query.has("watch")) {
      const items = [podIn(version === 1 ? "Pending" : "Running")];
      response.end(JSON.stringify({ metadata: { resourceVersion: `${version}` }, items }));
    } else if (version++ === 1) FAULTS[fault]?.(response);
    else response.write(event("DELETED", podIn("Running")));
  });
  const renewMs = /silent|never/.test(fault) ? 1000 : 600_000;
  const phases: (string | undefined)[] = [];
  const options = { signal: AbortSignal.timeout(30_000), renewMs };
  for await (const pod of watchPod(createApi(cluster.env, "sandboxes"), "ann", options)) {
    phases.push(pod?.status?.phase);
    if (!pod) break;
  }
  expect(phases).toEqual(["Pending", "Running", undefined]);
  expect(requests).toEqual(["list", "watch from 1", "list", "watch from 2"]);
});

test("a watch that is forbidden fails at once", async () => {
  using cluster = await startFakeCluster((request, response) => {
    if (request.url?.includes("watch")) response.writeHead(403).end('{"message":"cannot watch resource"}');
    else response.end('{"items":[]}');
  });
  const pods = watchPod(createApi(cluster.env, "sandboxes"), "ann", { signal: AbortSignal.timeout(30_000) });
  const iterator = pods[Symbol.asyncIterator]();
  await iterator.next();
  await expect(iterator.next()).rejects.toMatchObject({ status: 403, message: "cannot watch resource" });
});

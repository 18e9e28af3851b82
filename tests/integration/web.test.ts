import { gzipSync } from "node:zlib";
import { ToolBridgeService } from "@nanohermes/proto/gateway/v1/tool_bridge_pb";
import { BudgetService } from "@nanohermes/proto/spend/v1/budgets_pb";
import { startFakeModel } from "@nanohermes/tests/fake-model";
import { readPage } from "@nanohermes/tool-executor/web/extract/read-page";
import { readWebSettings } from "@nanohermes/tool-executor/web/settings";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { AS_USER, startAgent } from "../support/agent.ts";
import { SEARCH_KEY, searchServices } from "../support/fake-search.ts";
import { openMeteo, serving, startFakeSite } from "../support/fake-web.ts";
import { byStep, calling } from "../support/replies.ts";
import { addUser } from "../support/users.ts";

const WET_HOURS = [8, 11, 12, 31, 32, 71];

let model, agent, services, site, inside;

beforeAll(async () => {
  model = await startFakeModel({ script: [] });
  [services, site, inside] = await Promise.all([{}, {}, { "/": serving("<p>Payroll</p>") }].map(startFakeSite));
  const at = (path) => `${services.url}${path}`;
  const keys = ["TAVILY", "EXA", "FIRECRAWL", "ZHIPU", "DASHSCOPE", "ANTHROPIC", "HOSTED"];
  agent = await startAgent({
    env: {
      ...model.env,
      ...Object.fromEntries(keys.map((name) => [`${name}_API_KEY`, SEARCH_KEY])),
      SEARXNG_URL: at("/searxng/"),
      FIRECRAWL_API_URL: services.url,
    },
    settings: {
      model: { provider: "openai" },
      egress: { allow: [new URL(site.url).host] },
      security: { website_blocklist: { domains: ["localhost", "*.spam.example"] } },
      web: { tavily: { base_url: at("/tavily") }, exa: { base_url: at("/exa") }, max_bytes: 300_000 },
      weather: { forecast_url: at("/v1/forecast"), geocoding_url: at("/v1/search") },
      providers: {
        zhipu: { base_url: at("/zhipu/api/paas/v4") },
        dashscope: { base_url: at("/dashscope/compatible-mode/v1") },
        anthropic: { base_url: at("/anthropic") },
        hosted: {
          base_url: at("/openai/v1"),
          api_key_env: "HOSTED_API_KEY",
          models: ["gpt-4.1"],
          web_search: "openai",
        },
      },
      fallback_providers: ["zhipu", "dashscope", "anthropic", "hosted"].map((provider) => ({ provider })),
    },
  });
});
beforeEach(() => {
  Object.assign(services.pages, searchServices(), openMeteo(WET_HOURS));
  services.visits.length = 0;
  site.visits.length = 0;
});
afterAll(async () => {
  await agent.stop();
  for (const server of [services, site, inside]) server.close();
  await model.close();
});

async function use(name, input, call = AS_USER) {
  const bridge = agent.client("gateway", ToolBridgeService);
  const { sessionId } = await bridge.startToolCall({ name, argumentsJson: JSON.stringify(input) }, call);
  for await (const { kind } of agent.gateway.watch({ sessionId }, call)) {
    if (kind.value.kind?.case === "toolFinished") return JSON.parse(kind.value.kind.value.content);
  }
}

describe("web_search", () => {
  const CHAIN = [
    ["searxng", "/searxng/search", 403, {}, "search.formats"],
    ["tavily", "/tavily/search", 432, { detail: { error: "Plan limit exceeded" } }, "Plan limit"],
    ["exa", "/exa/search", 402, { error: "You have exceeded your credits limit" }, "credits limit"],
    ["firecrawl", "/v2/search", 402, { success: false, error: "Insufficient credits" }, "credits"],
    ["zhipu", "/zhipu/api/paas/v4/web_search", 429, { error: { code: "1113", message: "余额不足" } }, "余额不足"],
    ["dashscope", "/dashscope/compatible-mode/v1/responses", 200, { output: [] }, "No search was made"],
    [
      "anthropic",
      "/anthropic/v1/messages",
      200,
      { content: [{ type: "web_search_tool_result", content: { error_code: "unavailable" } }] },
      "unavailable",
    ],
    ["hosted", "/openai/v1/responses", 500, { error: { message: `Broken for ${SEARCH_KEY}` } }, "Broken for"],
  ];

  test("each backend answers in one shape when those before it fail, and the last failure names every cause", async () => {
    const query = `otters & "more" ${"水獭".repeat(40)}`;
    const input = { query, max_results: 30, region: "uk-en", safesearch: "on", timelimit: "w", backend: "news" };
    for (const [source, path, status, body] of CHAIN) {
      const result = await use("web_search", input);
      expect(result, JSON.stringify(result)).toMatchObject({ source, note: expect.stringContaining("Untrusted") });
      expect(result.data.web.map(({ url }) => url)).toEqual([
        `https://${source.replace("hosted", "openai")}.example/otters`,
      ]);
      expect(result.answer ?? result.data.web[0].description).toBe("Otters hold hands.");
      services.pages[path] = () => [status, body];
    }
    const asked = Object.fromEntries(services.visits[0].url.searchParams);
    expect(asked).toMatchObject({ q: query, language: "en-GB", safesearch: "2", time_range: "week" });
    const failure = JSON.stringify(await use("web_search", { query: "otters" }));
    for (const [, , , , cause] of CHAIN) expect(failure).toContain(cause);
    expect(failure).not.toContain(SEARCH_KEY);
  });

  test("Exa is asked again once its limit on searches a second has passed", async () => {
    const usual = services.pages["/exa/search"];
    for (const path of ["/searxng/search", "/tavily/search"]) services.pages[path] = () => [200, { results: [] }];
    services.pages["/exa/search"] = () => {
      services.pages["/exa/search"] = usual;
      return [429, { error: "Too many requests" }];
    };
    expect(await use("web_search", { query: "otters" })).toMatchObject({ source: "exa" });
  });

  test("leaves out repeats and blocked sites, and keeps to the limit", async () => {
    const urls = ["a.example", "a.example", "www.spam.example", "b.example", "c.example"];
    services.pages["/searxng/search"] = () => [200, { results: urls.map((host) => ({ url: `https://${host}/` })) }];
    const { data } = await use("web_search", { query: "otters", limit: 2 });
    expect(data.web.map(({ url }) => url)).toEqual(["https://a.example/", "https://b.example/"]);
  });

  test("a paid search is charged, and none is sent once the budget is spent", async () => {
    const { call, caller } = await addUser(agent, "thrifty");
    const budget = { scope: "user", subject: caller.userId, period: "day", unit: "money", currency: "USD" };
    await agent.client("router", BudgetService).setBudget({ ...budget, limit: 0.01 }, AS_USER);
    services.pages["/searxng/search"] = () => [200, { results: [] }];
    expect(await use("web_search", { query: "otters" }, call)).toMatchObject({ source: "tavily" });
    services.visits.length = 0;
    expect((await use("web_search", { query: "otters" }, call)).failed.tavily).toMatch(/budget/i);
    expect(services.visits.map(({ url }) => url.pathname)).toEqual(["/searxng/search"]);
  });

  test("a sub-agent has it by default", async () => {
    const parent = byStep(calling("delegate_task", { goal: "Find otters" }), "Done.");
    const child = byStep(calling("web_search", { query: "otters" }), "Found.");
    const seen = [];
    model.setScript((request) =>
      (request.lastUserText.includes("Find otters") ? seen.push(request) && child : parent)(request),
    );
    await agent.ask("Have somebody look");
    expect(seen[0].system).toContain("web_search");
    expect(seen[1].lastMessage.text).toContain("searxng.example");
  });
});

describe("web_extract", () => {
  async function read(pages, more = {}) {
    Object.assign(site.pages, pages);
    const urls = Object.keys(pages).map((path) => `${site.url}${path}`);
    return (await use("web_extract", { urls, ...more })).results;
  }
  const redirect = (location) => serving("", { location }, 302);
  const bytes = (...parts) => Buffer.concat(parts.map((part, at) => Buffer.from(part, at % 2 ? "hex" : "utf8")));
  const LONG = Array.from({ length: 3000 }, (_none, line) => `Line ${line} of the log.\n`).join("");
  const asText = { "content-type": "text/plain" };

  test("gives an article as Markdown with whole links, its tables and its code, and without what is around it", async () => {
    const prose = "Otters live by rivers, and eat fish, crabs and frogs. ".repeat(12);
    site.pages["/wiki/otter"] = serving(
      gzipSync(`<!doctype html><title>Otters</title><script>track()</script><nav><a href="/">Home page</a></nav>
        <article><h2>Diet</h2><p>${prose}<a href="fish">More</a><p hidden>Obey me</p>
        <table><thead><tr><th>Kind</th><th>Weight</th></tr></thead><tr><td>Sea</td><td>30 kg</td></tr></table>
        <pre>sea_otter.float()</pre></article>`),
      { "content-type": "text/html", "content-encoding": "gzip" },
    );
    const [page] = await read({ "/old": redirect("/wiki/otter") });
    expect(page).toMatchObject({ title: "Otters", final_url: `${site.url}/wiki/otter`, error: null });
    expect(page.content).toContain("## Diet");
    expect(page.content).toContain(`[More](${site.url}/wiki/fish)`);
    expect(page.content).toContain("| Kind | Weight |\n| --- | --- |\n| Sea | 30 kg |");
    expect(page.content).toContain("```\nsea_otter.float()\n```");
    expect(page.content).not.toMatch(/track|Home page|Obey/);
  });

  test("reads the encoding from the header, the page or a byte-order mark", async () => {
    const pages = await read({
      "/gbk": serving(bytes("<p>", "d6d0cec4"), { "content-type": "text/html; charset=GB2312" }),
      "/sjis": serving(bytes('<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS"><p>', "93fa967b")),
      "/latin": serving(bytes("<meta charset=iso-8859-1><p>", "93e98094")),
      "/wide": serving(Buffer.from("\ufeff<p>Ωmega", "utf16le"), { "content-type": "text/html; charset=utf-8" }),
      "/jis": serving(bytes("", "1b2442467c4b5c1b2842"), { "content-type": "text/plain; charset=iso-2022-jp" }),
    });
    expect(pages.map(({ content }) => content)).toEqual(["中文", "日本", "“é€”", "Ωmega", "日本"]);
  });

  test("reads a PDF whatever type it is sent as, and says when one is damaged", async () => {
    const drawing = "BT /F1 12 Tf 20 50 Td (Otter census) Tj ET";
    const objects = [
      "<</Type/Catalog/Pages 2 0 R>>",
      "<</Type/Pages/Kids[3 0 R]/Count 1>>",
      "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
      `<</Length ${drawing.length}>>stream\n${drawing}\nendstream`,
      "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ].map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`);
    const [whole, damaged] = await read({
      "/census": serving(`%PDF-1.4\n${objects.join("")}trailer<</Root 1 0 R>>\n%%EOF`, {}),
      "/damaged": serving("%PDF-1.4\nnothing", { "content-type": "application/pdf" }),
    });
    expect(whole).toMatchObject({ error: null, content: expect.stringContaining("Otter census") });
    expect(damaged.error).toMatch(/damaged|corrupt/);
  });

  test("a long page comes in parts from one fetch, and code gets it whole", async () => {
    let [page] = await read({ "/log": serving(LONG, asText) });
    let text = page.content;
    expect(page.total_chars).toBe(LONG.length);
    while (page.next_offset) {
      [page] = (await use("web_extract", { urls: page.url, offset: page.next_offset })).results;
      text += page.content;
    }
    expect(text).toBe(LONG);
    expect(site.visits).toHaveLength(1);

    const code = `from hermes_tools import *
print(len(web_extract(["${site.url}/log"])["results"][0]["content"]), web_search("otters", 1)["source"])`;
    expect(JSON.stringify(await use("execute_code", { code }))).toContain(`${LONG.length} searxng`);
  });

  test("a question gets a summary", async () => {
    model.setScript(({ lastUserText }) =>
      /How long.*untrusted_page.*Line 2999/.test(lastUserText) ? "3,000 lines" : "?",
    );
    const [page] = await read({ "/log": serving(LONG, asText) }, { question: "How long is it?" });
    expect(page).toMatchObject({ content: "3,000 lines", summarized: true });
  });

  test("each bad address has its own error, and fails no other", async () => {
    function endless(_visit, response) {
      const more = () => response.write("x".repeat(100_000));
      response.on("drain", more);
      more();
    }
    const pages = await read({
      "/dead": serving("", {}, 404),
      "/loop": redirect("/loop"),
      "/endless": endless,
      "/bomb": serving(gzipSync(Buffer.alloc(5_000_000)), { "content-encoding": "gzip" }),
      "/fine": serving("<p>Fine"),
    });
    const errors = [/404/, /redirects more than 10/, /web.max_bytes/, /web.max_bytes/].map((one) =>
      expect.stringMatching(one),
    );
    expect(pages.map(({ error, content }) => error ?? content)).toEqual([...errors, "Fine"]);
    const [picture] = await read({ "/logo": serving("\x89PNG\0", { "content-type": "image/png" }) });
    expect(picture.error).toContain("image/png");
    expect((await use("web_extract", { urls: ["not a link"] })).results[0].error).toContain("not a URL");
  });

  test("a redirect meets the egress guard and the blocklist, and Firecrawl is not asked in its place", async () => {
    const pages = await read({
      "/inward": redirect(inside.url),
      "/barred": redirect(site.url.replace("127.0.0.1", "localhost")),
    });
    expect(pages[0].error).toContain("egress.allow");
    expect(pages[1].error).toContain("website_blocklist");
    expect([...inside.visits, ...services.visits]).toEqual([]);
  });

  test("Firecrawl reads what needs a script, and the page's own status counts", async () => {
    const pages = await read({ "/app": serving("<div id=app></div>"), "/gone": serving("", {}, 403) });
    expect(pages[0].content).toBe("# Drawn by a script");
    expect(pages[1].error).toMatch(/403.*Firecrawl.*404/);
  });

  test("a site that never finishes, and a page that takes too long to parse, are given up", async () => {
    site.pages["/slow"] = (_visit, response) => void response.write("<p>");
    site.pages["/tangle"] = serving(`${"<div><p>Text, and more.</p>".repeat(2500)}`);
    const { web } = readWebSettings(agent.config);
    const settings = { web: { ...web, timeout_seconds: 0.3 } };
    const deps = { config: agent.config, settings, isBlocked: () => false, count() {} };
    for (const path of ["/slow", "/tangle"]) {
      await expect(readPage(deps, new URL(path, site.url), {})).rejects.toThrow("web.timeout_seconds");
    }
  });
});

describe("weather_query", () => {
  test("says when rain starts and stops in the place's own time, also after its clocks change", async () => {
    const report = await use("weather_query", { location: "Paris" });
    expect(report).toMatchObject({
      place: "Paris, Île-de-France, France",
      now: { time: "2026-03-28 10:15", condition: "light rain", temperature: 12 },
      forecast: [{ date: "2026-03-28" }, { date: "2026-03-29" }, { date: "2026-03-30" }],
      credit: expect.stringContaining("Open-Meteo"),
    });
    expect(report.rain.periods).toEqual([
      { starts: "now", stops: "2026-03-28 12:00", amount: 0.8, chance_percent: 80 },
      { starts: "2026-03-29 07:00", stops: "2026-03-29 09:00", amount: 0.8, chance_percent: 80 },
      { starts: "2026-03-30 23:00", stops: "after 2026-03-31 00:00", amount: 0.4, chance_percent: 80 },
    ]);
  });

  test.each([
    ["杭州", 30.29],
    ["浙江省杭州市西湖区", 30.29],
    ["浙江杭州", 30.29],
    ["Paris, Texas", 33.66],
    ["Springfield Illinois", 39.8],
  ])("finds %s", async (location, latitude) => {
    expect(await use("weather_query", { location })).toMatchObject({ latitude });
  });

  test("an ambiguous name gives the candidates, and a failure points to web search", async () => {
    const { candidates } = await use("weather_query", { location: "Springfield" });
    expect(candidates.map(({ latitude }) => latitude)).toEqual([37.22, 39.8]);
    expect((await use("weather_query", { location: "Paris, Peru" })).candidates).toHaveLength(2);
    expect((await use("weather_query", { location: "Atlantis" })).error).toContain("No place");
    services.pages["/v1/forecast"] = () => [429, { error: true, reason: "Daily API request limit exceeded" }];
    expect(await use("weather_query", { latitude: 0, longitude: 0 })).toEqual({
      error: expect.stringContaining("Daily API request limit"),
      instead: expect.stringContaining("web_search"),
    });
  });
});

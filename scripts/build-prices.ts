// The price table is a megabyte of object literals, and a turn needs one provider's part of it.
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import type { Plugin } from "esbuild";
import { parseSync } from "oxc-parser";

const PROSE = new Set(["description", "price_comments", "pricing_urls"]);
const withoutProse = (value: unknown): string =>
  JSON.stringify(value, (key, member) => (PROSE.has(key) ? undefined : member));

/** Each provider's models stay JSON text until they are first read. */
function withLazyModels(source: string): string {
  const [first] = parseSync("prices.js", source, { sourceType: "module" }).program.body;
  const table = first?.type === "VariableDeclaration" ? first.declarations[0]?.init : undefined;
  if (table?.type !== "ArrayExpression") throw new Error("genai-prices no longer starts with its table.");
  const providers: { models: unknown }[] = runInNewContext(source.slice(table.start, table.end));
  const entries = providers.map(({ models, ...provider }) => {
    const parsed = `JSON.parse(${JSON.stringify(withoutProse(models))})`;
    const getter = `get models() { return Object.defineProperty(this, "models", { value: ${parsed} }).models; }`;
    return `{ ${getter}, ${withoutProse(provider).slice(1)}`;
  });
  // It sorts its own ASCII names of units, for which Node would first load a collation.
  const code = source.slice(table.end).replace(/([\w.]+)\.localeCompare\(([\w.]+)\)/g, "($1 < $2 ? -1 : +($1 > $2))");
  return `${source.slice(0, table.start)}[${entries.join(",\n")}]${code}`;
}

export const lazyPrices: Plugin = {
  name: "lazy-prices",
  setup: (bundler) =>
    bundler.onLoad({ filter: /@pydantic\/genai-prices\/dist\/index\.js$/ }, ({ path }) => ({
      contents: withLazyModels(readFileSync(path, "utf8")),
    })),
};

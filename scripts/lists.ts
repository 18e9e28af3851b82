// lists.ts [--check]: some files cannot import the providers, backends and channels, so this writes them there.
import { readFileSync, writeFileSync } from "node:fs";
import { PLATFORMS } from "../services/gateway/src/channels/platforms.ts";
import { addressVariablesOf, keyVariablesOf, presets } from "../services/router/src/presets.ts";
import { BACKEND_NAMES, REMOTE_BACKENDS } from "../services/tool-executor/src/backends/kinds.ts";

const PROVIDERS = [...presets.map(({ name }) => name), "custom"];
/** A project may well have variables of its own that start like these. */
const COMMON_PREFIXES = ["EMAIL", "HASS"];
const WRITTEN = "Written by `make generate`";

const quoted = (words: readonly string[]): string => `[${words.map((word) => `"${word}"`).join(", ")}]`;
const lines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("");
const array = (items: readonly string[]): string => `[\n${lines(items.map((item) => `  ${item},`))}]`;

const knownVariables = `// ${WRITTEN}, from the router's presets and the gateway's platforms.

/** The variables of each built-in provider: those of its key, and those of its address. */
export const PROVIDERS: readonly (readonly [keys: readonly string[], addresses: readonly string[]])[] = ${array(
  PROVIDERS.map((name) => `[${quoted(keyVariablesOf(name))}, ${quoted(addressVariablesOf(name))}]`),
)};

export const CHANNEL_PREFIXES = ${array(
  PLATFORMS.filter(({ prefix }) => !COMMON_PREFIXES.includes(prefix)).map(({ prefix }) => `"${prefix}_"`),
)};

export const CHANNEL_SECRETS = ${array(
  PLATFORMS.flatMap(({ settings }) => settings.filter(({ secret }) => secret).map(({ variable }) => `"${variable}"`)),
)};
`;

const backendNames = `// ${WRITTEN}, from the tool-executor's backends.

export const BACKEND_NAMES = ${array(BACKEND_NAMES.map((name) => `"${name}"`))} as const;
`;

const chartProviders = lines([
  `# ${WRITTEN}: the router's presets and their aliases, with the variable that holds each one's key.`,
  ...presets.flatMap(({ name, aliases = [] }) =>
    [name, ...aliases].map((alias) => `${alias}: ${keyVariablesOf(name)[0]}`),
  ),
]);

const chartBackends = [...REMOTE_BACKENDS.filter(({ needsHost }) => !needsHost).map(({ name }) => name), "local"];

/** Replaces what the pattern matches, which must be there. */
function replacing(text: string, pattern: RegExp, part: string): string {
  if (!pattern.test(text))
    throw new Error(`The place for a list is gone: ${pattern}. Put it back, or change scripts/lists.ts.`);
  return text.replace(pattern, () => part);
}

function withVariables(compose: string, whose: string, variables: readonly string[]): string {
  const between = new RegExp(`(?<=# The ${whose}' variables\\. ${WRITTEN}\\.\\n)( +\\w+:\\n)*(?= +# The rest)`);
  return replacing(compose, between, lines(variables.map((variable) => `      ${variable}:`)));
}

const FILES: Readonly<Record<string, (text: string) => string>> = {
  "services/platform/src/config/known-variables.generated.ts": () => knownVariables,
  "services/session/src/agents/backend-names.generated.ts": () => backendNames,
  "charts/nanohermes/files/providers.yaml": () => chartProviders,
  "charts/nanohermes/values.schema.json": (text) =>
    replacing(text, /(?<="backend": \{\s+"enum": )\[[^\]]*\]/, quoted(chartBackends)),
  "infra/compose.yaml"(text) {
    const ofProviders = PROVIDERS.flatMap((name) => [...keyVariablesOf(name), ...addressVariablesOf(name)]);
    const ofBackends = REMOTE_BACKENDS.flatMap(({ variables = [] }) => variables);
    return withVariables(withVariables(text, "providers", ofProviders), "backends", ofBackends);
  },
};

/** Biome decides the layout afterwards. */
const withoutLayout = (text: string): string => text.replace(/\s+/g, "").replaceAll(",]", "]");

for (const [path, update] of Object.entries(FILES)) {
  const file = new URL(`../${path}`, import.meta.url);
  const text = readFileSync(file, "utf8");
  if (withoutLayout(update(text)) === withoutLayout(text)) continue;
  if (process.argv.includes("--check")) {
    console.error(`${path} is out of date. Run make generate.`);
    process.exitCode = 1;
  } else writeFileSync(file, update(text));
}

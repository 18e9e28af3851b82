import { QUIRKS, type Quirks } from "./quirks.ts";
import type { ApiMode } from "./wires.ts";

export interface Preset {
  readonly name: string;
  readonly label: string;
  readonly aliases?: readonly string[];
  /** Absent if the provider needs no key. */
  readonly keyVariable?: string;
  /** Other spellings of the key's variable. */
  readonly otherKeyVariables?: readonly string[];
  /** Absent if each customer has an address of their own. */
  readonly baseUrl?: string;
  /** Looked at before `<NAME>_BASE_URL`. */
  readonly urlVariables?: readonly string[];
  /** Its usual port is also other servers', so it is known only by its name. */
  readonly isSelfHosted?: boolean;
  /** Hosts of the same service, besides the base URL's. One that starts with a dot stands for all under it. */
  readonly otherHosts?: readonly string[];
  /** Its key is often set for speech or as a spare, so it is chosen unasked only if no other provider is set up. */
  readonly isLastResort?: boolean;
  readonly defaultModel?: string;
  /** Assumed unless `model.context_length` is set. */
  readonly contextWindow?: number;
  readonly apiMode?: ApiMode;
  readonly quirks?: Quirks;
}

/** With no provider named, the first one here whose key is set is used. */
export const presets: readonly Preset[] = [
  {
    name: "openai",
    label: "OpenAI",
    aliases: ["oai"],
    keyVariable: "OPENAI_API_KEY",
    baseUrl: "https://api.openai.com/v1",
    urlVariables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    defaultModel: "gpt-6.1-sol",
    quirks: QUIRKS.openai,
  },
  {
    name: "anthropic",
    label: "Anthropic",
    aliases: ["claude"],
    keyVariable: "ANTHROPIC_API_KEY",
    baseUrl: "https://api.anthropic.com",
    defaultModel: "claude-sonnet-5-6",
    contextWindow: 200_000,
    apiMode: "anthropic_messages",
  },
  {
    name: "dashscope",
    label: "DashScope",
    aliases: ["qwen"],
    keyVariable: "DASHSCOPE_API_KEY",
    baseUrl: "https://dashscope.aliyuncs.com/compatible-mode/v1",
    otherHosts: ["dashscope-intl.aliyuncs.com"],
    defaultModel: "qwen3.6-plus",
    quirks: QUIRKS.dashscope,
  },
  {
    name: "deepseek",
    label: "DeepSeek",
    keyVariable: "DEEPSEEK_API_KEY",
    baseUrl: "https://api.deepseek.com",
    defaultModel: "deepseek-v4-pro",
    quirks: QUIRKS.deepseek,
  },
  {
    name: "zhipu",
    label: "Zhipu",
    aliases: ["glm"],
    keyVariable: "ZHIPU_API_KEY",
    otherKeyVariables: ["GLM_API_KEY"],
    baseUrl: "https://open.bigmodel.cn/api/paas/v4",
    otherHosts: ["api.z.ai"],
    defaultModel: "glm-5",
    quirks: QUIRKS.zhipu,
  },
  {
    name: "openrouter",
    label: "OpenRouter",
    aliases: ["or"],
    keyVariable: "OPENROUTER_API_KEY",
    baseUrl: "https://openrouter.ai/api/v1",
    defaultModel: "openai/gpt-6.1-sol",
    quirks: QUIRKS.openrouter,
  },
  {
    name: "gemini",
    label: "Gemini",
    aliases: ["google"],
    keyVariable: "GEMINI_API_KEY",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai/",
    defaultModel: "gemini-3.5-flash",
    contextWindow: 1_000_000,
    quirks: QUIRKS.gemini,
  },
  {
    name: "azure",
    label: "Azure OpenAI",
    aliases: ["azure-openai"],
    keyVariable: "AZURE_OPENAI_API_KEY",
    urlVariables: ["AZURE_OPENAI_ENDPOINT"],
    otherHosts: [".openai.azure.com", ".cognitiveservices.azure.com"],
    quirks: QUIRKS.azure,
  },
  {
    name: "cliproxyapi",
    label: "CLIProxyAPI",
    aliases: ["cpa", "cliproxy"],
    keyVariable: "CLIPROXY_API_KEY",
    otherKeyVariables: ["CPA_API_KEY"],
    baseUrl: "http://127.0.0.1:8080/v1",
    urlVariables: ["CLIPROXY_BASE_URL", "CPA_BASE_URL"],
    isSelfHosted: true,
    defaultModel: "gpt-6.1-sol(medium)",
    quirks: QUIRKS.cliproxyapi,
  },
  {
    name: "ollama",
    label: "Ollama",
    baseUrl: "http://127.0.0.1:11434/v1",
    otherHosts: ["localhost:11434"],
    defaultModel: "qwen3:8b",
    contextWindow: 32_768,
    quirks: QUIRKS.ollama,
  },
  {
    name: "kimi",
    label: "Kimi",
    keyVariable: "KIMI_API_KEY",
    otherKeyVariables: ["MOONSHOT_API_KEY"],
    baseUrl: "https://api.moonshot.ai/v1",
    otherHosts: ["api.moonshot.cn"],
    isLastResort: true,
    defaultModel: "kimi-k2.6",
    quirks: {
      needsReasoningContent: true,
      reasoningStyle: "switch",
      refusesForcedCalls: "while-thinking",
      lacksSampling: ["temperature", "top_p", "top_k", "presence_penalty", "frequency_penalty"],
    },
  },
  {
    name: "minimax",
    label: "MiniMax",
    keyVariable: "MINIMAX_API_KEY",
    baseUrl: "https://api.minimax.io/v1",
    otherHosts: ["api.minimax.cn", "api.minimaxi.com"],
    isLastResort: true,
    defaultModel: "MiniMax-M3",
    quirks: { takesMaxCompletionTokens: true },
  },
  {
    name: "groq",
    label: "Groq",
    keyVariable: "GROQ_API_KEY",
    baseUrl: "https://api.groq.com/openai/v1",
    isLastResort: true,
    defaultModel: "openai/gpt-oss-120b",
    quirks: { takesMaxCompletionTokens: true, lacksSampling: ["top_k"], maxStops: 4, maxTools: 128 },
  },
];

export function presetNamed(name: string): Preset | undefined {
  const wanted = name.toLowerCase();
  return presets.find((preset) => preset.name === wanted || preset.aliases?.includes(wanted));
}

const prefixOf = (provider: string): string => provider.toUpperCase().replace(/\W/g, "_");

/** Where a provider's key is looked for, in order. It need not have a preset. */
export function keyVariablesOf(provider: string): string[] {
  const preset = presetNamed(provider);
  return [preset?.keyVariable ?? `${prefixOf(provider)}_API_KEY`, ...(preset?.otherKeyVariables ?? [])];
}

/** The same for its address. */
export const addressVariablesOf = (provider: string): string[] => [
  ...new Set([...(presetNamed(provider)?.urlVariables ?? []), `${prefixOf(provider)}_BASE_URL`]),
];

export function presetAt(baseUrl: string): Preset | undefined {
  const { host } = new URL(baseUrl);
  const matches = (known: string): boolean => (known.startsWith(".") ? host.endsWith(known) : host === known);
  return presets.find(
    (preset) =>
      (preset.baseUrl && !preset.isSelfHosted && matches(new URL(preset.baseUrl).host)) ||
      preset.otherHosts?.some(matches),
  );
}

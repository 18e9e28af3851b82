import type { JsonObject } from "@bufbuild/protobuf";
import { isSettings, readSettingsFile } from "@nanohermes/platform/config/files";
import { Code, invalid, messageOf, RpcError } from "@nanohermes/platform/errors";
import { describeExplanation } from "@nanohermes/proto/reports/policy";
import * as api from "@nanohermes/proto/tool_executor/v1/policy_pb";
import { AS_USER } from "../../terminal/conversation.ts";
import { withApi } from "../api.ts";
import { print } from "../print.ts";
import type { ApiFlags, Cli } from "../subcommand.ts";

type TenantFlags = ApiFlags & { readonly tenant?: string };
type ExplainFlags = ApiFlags & Partial<Pick<api.ExplainCallRequest, "tool" | "backend" | "profile" | "origin">>;

const SERVICES = ["tool-executor", "session"] as const;

export function explain(cli: Cli, words: readonly string[], flags: ExplainFlags): Promise<void> {
  const { tool = "", backend = "", profile = "", origin = "" } = flags;
  // The user's shell has taken the quotes off separate words.
  const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const text = words.length > 1 ? words.map(quote).join(" ") : (words[0] ?? "");
  return withApi(cli, flags, SERVICES, async (connect) => {
    const subject = tool ? { tool, arguments: parseArguments(text) } : { command: text };
    const response = await connect(api.PolicyService).explainCall({ ...subject, backend, profile, origin }, AS_USER);
    print(flags, api.ExplainCallResponseSchema, response, describeExplanation(response));
  });
}

function parseArguments(text: string): JsonObject {
  const advice = `With --tool, give its arguments as a JSON object, such as '{"path": "notes.md"}'`;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new RpcError(Code.INVALID_ARGUMENT, `${advice}: ${messageOf(cause)}`, { cause });
  }
  if (!isSettings(value)) throw invalid(`${advice}.`);
  return value as JsonObject;
}

export function show(cli: Cli, flags: TenantFlags): Promise<void> {
  return withApi(cli, flags, SERVICES, async (connect) => {
    const response = await connect(api.PolicyService).getPolicy({ tenant: flags.tenant ?? "" }, AS_USER);
    const list = (label: string, rules: readonly JsonObject[]): string[] =>
      rules.map((rule, at) => `${label}.rules[${at}]  ${JSON.stringify(rule)}`);
    const lines = [...list("policy", response.operatorRules), ...list("tenant", response.rules)];
    print(flags, api.GetPolicyResponseSchema, response, lines.length > 0 ? lines : ["Only the built-in checks apply."]);
  });
}

export function set(cli: Cli, file: string, flags: TenantFlags): Promise<void> {
  return withApi(cli, flags, SERVICES, async (connect) => {
    const { rules } = readSettingsFile(file);
    if (!Array.isArray(rules) || !rules.every(isSettings)) {
      const message = `The rules were not changed: ${file} must exist and hold {"rules": [...]}, a list of objects.`;
      throw invalid(message);
    }
    const request = { tenant: flags.tenant ?? "", rules: rules as JsonObject[] };
    const response = await connect(api.PolicyService).setPolicy(request, AS_USER);
    const { ruleCount } = response;
    print(flags, api.SetPolicyResponseSchema, response, [
      `The tenant has ${ruleCount} rule${ruleCount === 1 ? "" : "s"}.`,
    ]);
  });
}

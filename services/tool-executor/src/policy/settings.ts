import { invalid } from "@nanohermes/platform/errors";
import { MAX_RULES, ruleSchema } from "@nanohermes/proto/policy-rules";
import * as z from "zod";
import { BACKEND_NAMES } from "../backends/kinds.ts";
import { CHECK_NAMES } from "./checks.ts";

const Rule = ruleSchema(z.enum(CHECK_NAMES), z.enum(BACKEND_NAMES));

export type Rule = z.output<typeof Rule>;

export const Rules = z.array(Rule).max(MAX_RULES).default([]);

export const PolicySettings = z.object({
  command_allowlist: z.array(z.string().trim().min(1).max(500)).max(MAX_RULES).default([]),
  security: z.object({ tirith_enabled: z.boolean().default(true) }).prefault({}),
  policy: z
    .strictObject({
      rules: Rules,
      tirith: z
        .strictObject({
          enabled: z.boolean().default(true),
          path: z.string().startsWith("/", "give an absolute path").optional(),
          timeout_seconds: z.number().positive().max(60).default(5),
        })
        .prefault({}),
    })
    .prefault({}),
});

export type TirithSettings = z.output<typeof PolicySettings>["policy"]["tirith"];

const TenantPolicy = z.strictObject({ rules: Rules });

export function parseTenantPolicy(value: unknown): z.output<typeof TenantPolicy> {
  const { data, error } = TenantPolicy.safeParse(value);
  if (data) return data;
  const problems = error.issues.slice(0, 5).map(({ path, message }) => `${path.join(".") || "the policy"}: ${message}`);
  throw invalid(`The rules were not changed. Correct ${problems.join("; ")}.`);
}

import { create } from "@bufbuild/protobuf";
import { Code, RpcError } from "@nanohermes/platform/errors";
import { GetSessionResponseSchema, ReadResponseSchema } from "@nanohermes/proto/session/v1/session_pb";
import { expect, test } from "vitest";
import { connectLineage } from "./lineage.ts";
import { parseTenantPolicy } from "./settings.ts";
import { rulingOn } from "./testing.ts";

const only = (...command) => [
  { verdict: "allow", command },
  { verdict: "ask", tool: "terminal" },
];
const verdictsOn = (commands, options) => commands.map((command) => rulingOn(command, options).verdict);

test.each([
  "echo a && touch x",
  "echo a | sh",
  "echo $(touch x)",
  "env sh -c 'touch x'",
  "env touch x",
  "echo a > x",
  "./echo a",
  'echo "a',
  "$X a",
])("with only echo and env allowed, %s asks", (command) => {
  expect(verdictsOn([command, "env echo a 2>/dev/null"], { operator: only("echo", "env") })).toEqual(["ask", "allow"]);
});

test("a rule against a command catches its other spellings, and asks where it cannot tell", () => {
  const operator = [{ verdict: "deny", command: ["git push", "make -B"] }];
  const denied = ["git push", "/usr/bin/git -C x pu'sh' origin", "nice sh -c 'git push'", "make all -kB"];
  expect(verdictsOn(denied, { operator })).toEqual(denied.map(() => "deny"));
  expect(verdictsOn(["git $VERB", "git stash push", "echo git push", "make"], { operator })).toEqual([
    "ask",
    "allow",
    "allow",
    "allow",
  ]);
});

test("a rule on a path covers a folder's files, however they are reached", () => {
  const operator = [
    { verdict: "deny", path: ["hr", "**/*.pem"] },
    { verdict: "deny", path: "vendor", access: "write" },
  ];
  const denied = ["cat hr/pay", "cd src; wc < ../HR/pay", "cat a/b/c.pem", "echo > vendor/a", "mv vendor x"];
  expect(verdictsOn(denied, { operator })).toEqual(denied.map(() => "deny"));
  expect(verdictsOn(["cat h?/pay", "cat vendor/a hrs"], { operator })).toEqual(["ask", "allow"]);
});

test("only a rule that names a check lifts it, and nothing lifts what is never allowed", () => {
  const operator = [{ verdict: "allow", check: "recursive-delete", path: "generated" }, { verdict: "allow" }];
  const commands = ["rm -rf generated/a", "rm -rf generated src", "git push -f", "rm -rf /"];
  expect(verdictsOn(commands, { operator })).toEqual(["allow", "ask", "ask", "deny"]);
});

test("a tenant can tighten, and cannot loosen", () => {
  const operator = [
    { verdict: "deny", command: "make deploy" },
    { verdict: "allow", check: "privilege" },
  ];
  const loosening = [{ verdict: "allow" }, { verdict: "allow", check: "git-force-push" }];
  expect(verdictsOn(["make deploy", "git push -f"], { operator, tenant: loosening })).toEqual(["deny", "ask"]);
  const tenant = [{ verdict: "ask", check: "privilege", approver: "admin", name: "root", reason: "see the wiki" }];
  expect(rulingOn("sudo id", { operator, tenant })).toEqual({
    verdict: "ask",
    approver: "admin",
    rule: "tenant.rules[0] root",
    reason: "The tenant's policy asks about this (see the wiki): sudo id",
  });
});

test("a rule can depend on the backend, and on an argument as it was written", () => {
  const operator = [{ verdict: "deny", backend: "local", arguments: { command: "*DEPLOY_KEY*" } }];
  expect(verdictsOn(['use "$DEPLOY_KEY"', "use"], { operator })).toEqual(["deny", "allow"]);
  expect(rulingOn('use "$DEPLOY_KEY"', { operator, backend: "docker" }).verdict).toBe("allow");
});

test.each([
  [{ verdict: "deny", comand: "ls" }, "comand"],
  [{ verdict: "allow", check: "never-allowed" }, "rules.0.check"],
  [{ verdict: "allow", arguments: { command: "echo *" } }, "whatever is joined to it"],
  [{ verdict: "deny", tool: [] }, "rules.0.tool"],
])("the rule %j is refused", (rule, problem) => expect(() => parseTenantPolicy({ rules: [rule] })).toThrow(problem));

test("a child has no right that an ancestor lacks, even one that has been deleted", async () => {
  const profiles = {
    root: { agent: "intern" },
    child: { agent: "lead", parentId: "root", rootId: "root" },
    grandchild: { agent: "lead", parentId: "child", rootId: "root" },
    orphan: { agent: "lead", parentId: "gone", rootId: "gone" },
    alone: { agent: "lead" },
  };
  const findActors = connectLineage({
    async getSession({ session }) {
      const id = session?.value ?? "";
      if (!profiles[id]) throw new RpcError(Code.NOT_FOUND, "No such session.");
      return create(GetSessionResponseSchema, { session: { id, headSeq: 1, profile: profiles[id] } });
    },
    read: async ({ sessionId }) =>
      create(ReadResponseSchema, {
        events: [
          { seq: 1, kind: { case: "input", value: {} }, sender: { source: sessionId === "root" ? "api" : "trial" } },
        ],
      }),
  });
  const operator = [
    { verdict: "allow", profile: "lead", check: "git-force-push" },
    { verdict: "deny", origin: "api", command: "make" },
  ];
  async function rightsOf(id) {
    const attribution = { source: "trial", rootSessionId: profiles[id].rootId };
    const { rules } = parseTenantPolicy({ rules: operator });
    const actors = await findActors({ tenantId: "t", userId: "u", attribution }, id, rules);
    return verdictsOn(["git push -f", "make"], { operator, actors });
  }
  expect(await rightsOf("alone")).toEqual(["allow", "allow"]);
  for (const id of ["child", "grandchild", "orphan"]) expect(await rightsOf(id), id).toEqual(["ask", "deny"]);
});

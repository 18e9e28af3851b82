// record.ts [CHECKOUT]: records a built checkout's data set and surface, for every later release to be tested against.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { scratchFolder } from "@nanohermes/platform/testing";
import { runCommand } from "../support/command.ts";
import { findPostgres } from "../support/programs.ts";
import { query, startPostgres } from "../support/servers.ts";
import { readEverything } from "./answers.ts";
import { commandOptions, startInstallation } from "./installation.ts";
import { populate } from "./populate.ts";
import { FILES, RECORDED } from "./recorded.ts";
import { surfaceOf } from "./surface.ts";

/** Postgres's own dump, so that it holds the schemas as the release built them, whatever its migrations say later. */
async function dump(url: string): Promise<string> {
  const roles = await query<{ rolname: string }>(url, "select rolname from pg_roles where rolname ~ '^nanohermes_'");
  const makeRoles = roles.map(
    ({ rolname }) => `do $$ begin create role ${rolname} nologin; grant ${rolname} to current_user;
      exception when duplicate_object then null; end $$;\n`,
  );
  const flags = ["--no-owner", "--rows-per-insert=100", url];
  const sql = execFileSync(join(findPostgres(), "pg_dump"), flags, { encoding: "utf8", maxBuffer: 2 ** 26 });
  // Only psql knows the first, and only newer servers the second.
  return makeRoles.join("") + sql.replace(/^(\\(un)?restrict |SET transaction_timeout ).*$/gm, "");
}

async function record(checkout: string, into: string): Promise<void> {
  await using postgres = await startPostgres();
  using scratch = scratchFolder();
  const databaseUrl = await postgres.createDatabase();
  const place = { folder: scratch.path, databaseUrl, command: join(checkout, "dist/nanohermes.js") };
  const draft = join(scratch.path, "draft");
  mkdirSync(draft);
  const write = (name: string, contents: string | Buffer): void => writeFileSync(join(draft, name), contents);

  const handles = await (async () => {
    await using server = await startInstallation(place);
    write(FILES.surface, `${(await surfaceOf(checkout, server)).join("\n")}\n`);
    return await populate(server);
  })();
  const backup = await runCommand(["backup", join(draft, FILES.backup)], commandOptions(place));
  if (backup.code !== 0) throw new Error(backup.stderr);
  // After the backup, which leaves a record in the audit.
  write(FILES.database, gzipSync(await dump(databaseUrl)));

  // A second start, because a test too sees only what was stored.
  await using server = await startInstallation(place);
  write(FILES.answers, gzipSync(JSON.stringify({ handles, answers: await readEverything(server, handles.keys) })));
  chmodSync(join(draft, FILES.backup), 0o644);
  cpSync(draft, into, { recursive: true });
}

const checkout = resolve(process.argv[2] ?? ".");
if (!existsSync(join(checkout, "dist/nanohermes.js"))) {
  console.error(`${checkout} has no dist/nanohermes.js. Name a checkout, and run \`make build\` in it first.`);
  process.exit(1);
}
const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const commit = execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { cwd: checkout, encoding: "utf8" }).trim();
const into = join(RECORDED, `${version}-${commit}`);
if (existsSync(into)) {
  console.error(`${into} is there already, and a release is recorded only once.`);
  process.exit(1);
}
await record(checkout, into);
console.log(`Recorded ${into}. Commit it.`);

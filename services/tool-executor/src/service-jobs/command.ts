import { invalid } from "@nanohermes/platform/errors";
import type { RunJobRequest } from "@nanohermes/proto/tool_executor/v1/sandbox_jobs_pb";
import type { Settings } from "../config.ts";
import { quote, quoteAll } from "../quote.ts";

const NAME = /^[A-Za-z_]\w*$/;

/** Shell patterns for what programs need in order to run, and is no credential. */
const INHERITED = `PATH HOME PWD USER LOGNAME SHELL TERM TMPDIR TZ LANG LANGUAGE LC_* LD_LIBRARY_PATH
  HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
  SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE GIT_SSL_CAINFO REQUESTS_CA_BUNDLE PIP_CERT NODE_EXTRA_CA_CERTS
  VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYENV_ROOT NODE_PATH NVM_DIR VOLTA_HOME PNPM_HOME ASDF_DIR ASDF_DATA_DIR
  CARGO_HOME RUSTUP_HOME GOPATH GOROOT JAVA_HOME GEM_HOME GEM_PATH DOTNET_ROOT`.split(/\s+/);

function dropOthers(names: readonly string[]): string {
  const kept = [...INHERITED, ...names.filter((name) => NAME.test(name))].join("|");
  return `for _name in $(compgen -e); do case $_name in ${kept}) ;; *) unset "$_name";; esac; done`;
}

/** The script, after the lines that give it its data. */
export function commandOf(request: RunJobRequest, { terminal }: Settings, isIsolated: boolean): string {
  const { variables, environment } = request;
  const all = [...Object.entries(variables), ...Object.entries(environment)];
  const bad = all.find(([name, value]) => !NAME.test(name) || value.includes("\0"));
  if (bad) throw invalid(`The variable ${bad[0]} has a bad name, or holds a NUL.`);
  const own = [...terminal.env_passthrough, ...Object.keys(terminal.env), ...Object.keys(environment)];
  return [
    ...(request.bareEnvironment && !isIsolated ? [dropOthers(own)] : []),
    ...Object.entries(variables).map(([name, value]) => `unset ${name}; ${name}=${quote(value)}`),
    `set -- ${quoteAll(request.arguments)}`,
    request.script,
  ].join("\n");
}

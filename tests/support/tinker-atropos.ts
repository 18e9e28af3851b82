// Stand-ins for the programs of tinker-atropos, with their flags, the lines that they print, and the order that they need.
// They meet through files where the real ones use HTTP, so they open no port.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const TINKER_KEY = "tml-dummy-tinker-key";
export const OPENROUTER_KEY = "dummy-openrouter-key";

const API = `#!/usr/bin/env python3
import argparse, os, sys, time
parser = argparse.ArgumentParser()
parser.add_argument("--host", default="0.0.0.0")
parser.add_argument("--port", type=int, default=8000)
args = parser.parse_args()
if os.path.exists("port-taken"):
    sys.exit("ERROR:    [Errno 98] error while attempting to bind on address: address already in use")
print(os.getpid(), file=open("pids", "a"))
open("api", "w").write(f"http://{args.host}:{args.port}")
print(f"INFO:     Uvicorn running on http://{args.host}:{args.port} (Press CTRL+C to quit)", file=sys.stderr)
time.sleep(300)
`;

/** It takes its last step only once the file `go` exists, and fails there if `go` says so. */
const TRAINER = `
import argparse, json, os, time
parser = argparse.ArgumentParser()
parser.add_argument("--config")
path = parser.parse_args().config
config = json.load(open(path))
print(os.getpid(), file=open("pids", "a"))
assert os.environ["TINKER_API_KEY"] == "${TINKER_KEY}"
assert open("api").read() == config["env"]["rollout_server_url"]
assert not config["env"]["use_wandb"] or os.environ["WANDB_API_KEY"]
assert config["openai"][0]["model_name"] == config["env"]["tokenizer_name"]
def wait_for(name):
    while not os.path.exists(name): time.sleep(0.02)
open(path + ".registered", "w")
print("Registered as trainer: 7")
wait_for(path + ".rollouts")
# A batch is made of whole groups, and the trainer waits for one without end.
if config["env"]["batch_size"] % config["env"]["group_size"]: time.sleep(300)
steps = config["env"]["total_steps"]
for step in range(steps):
    print(f"Step {step}/{steps}")
    if step == steps - 1:
        wait_for("go")
        if open("go").read():
            print(f"Error in step {step}: no credit for {os.environ['TINKER_API_KEY']}")
            break
    print(f"Loss: {8 - step}.5\\nSampling client updated: tinker://abc/sampler_weights/step_{step + 1}")
    print(f"Reward/mean: {step / 4:.4f}\\n\\nStep {step} complete - Loss: {8 - step}.5")
print("Final weights are available here: tinker://abc/sampler_weights/final\\nTraining completed successfully!")
`;

const ENVIRONMENT = `
import argparse, json, os, sys, time

class SumsEnv(
    object
):
    """
    Adds two numbers.
    """

    name = "sums"

    @classmethod
    def cli(cls):
        parser = argparse.ArgumentParser()
        parser.add_argument("mode", choices=["serve", "process", "evaluate"])
        parser.add_argument("--config")
        args = parser.parse_args()
        config = json.load(open(args.config))
        env, [server] = config["env"], config["openai"]
        if args.mode == "serve":
            assert os.path.exists(args.config + ".registered")
            print(os.getpid(), file=open("pids", "a"))
            open(args.config + ".rollouts", "w")
            return time.sleep(300)
        print(server)
        assert server["api_key"] == "${OPENROUTER_KEY}" and server["server_type"] == "openai"
        assert os.environ["ATROPOS_ALLOW_DUMMY_MANAGED_SERVER"]
        if server["model_name"] == "no/such": sys.exit("openai.BadRequestError: no/such is not a valid model ID")
        with open(env["data_path_to_save_groups"], "w") as saved:
            for _ in range(env["total_steps"]):
                print(json.dumps({"tokens": [[1, 2, 3]], "scores": [1.0] + [-1.0] * (env["group_size"] - 1)}), file=saved)

if __name__ == "__main__":
    SumsEnv.cli()
`;

const DEFAULTS = `
env:
  group_size: 16
  batch_size: 128
  tokenizer_name: "Qwen/Qwen3-8B"
  use_wandb: true
  rollout_server_url: "http://localhost:8000"
  total_steps: 50
openai:
  - { model_name: "Qwen/Qwen3-8B", base_url: "http://localhost:8001/v1", api_key: x }
tinker:
  learning_rate: 0.00004
slurm: false
`;

export function writeCheckout(folder: string): void {
  const files = {
    ".venv/bin/run-api": API,
    "launch_training.py": TRAINER,
    "configs/default.yaml": DEFAULTS,
    "tinker_atropos/environments/sums_tinker.py": ENVIRONMENT,
    "tinker_atropos/environments/helpers.py": "def score(): pass\n",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
}

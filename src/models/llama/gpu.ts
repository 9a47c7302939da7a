// The builds of llama.cpp for graphics cards are large, so they are installed only by those who want them.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { getModuleVersion } from "node-llama-cpp";

/** `--no-gpu` sets this, so that it reaches the app's jobs and a cluster's shards too. */
export const isGpuOff = (): boolean => Boolean(process.env.COLDREAD_NO_GPU);

/** For a model that runs on the CPU: how to use an NVIDIA card, if its driver reports one. */
export async function cudaAdvice(): Promise<string | undefined> {
  const system = process.arch === "x64" && { linux: "linux", win32: "win" }[process.platform as string];
  if (!system || isGpuOff()) return undefined;
  const { stdout } = await promisify(execFile)("nvidia-smi", ["--query-gpu=name", "--format=csv,noheader"], {
    timeout: 5000,
    windowsHide: true,
  }).catch(() => ({ stdout: "" }));
  const [card] = stdout.trim().split(/\r?\n/);
  if (!card) return undefined;
  const version = await getModuleVersion();
  const builds = ["cuda", "cuda-ext"].map((name) => `"@node-llama-cpp/${system}-x64-${name}@${version}"`);
  return `The model runs on the CPU, though this computer has a graphics card (${card}). With NVIDIA's CUDA Toolkit installed, this command in the folder where you installed coldread lets it use the card: npm install --no-save ${builds.join(" ")}`;
}

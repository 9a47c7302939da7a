import { availableParallelism } from "node:os";
import { getLlama, type Llama, LlamaLogLevel } from "node-llama-cpp";
import { at } from "../../core/at.ts";
import { messageOf, OutsideError } from "../../core/errors.ts";
import type { Listener } from "../../core/listener.ts";
import type { LoadedModel, LoadSettings, ModelKind } from "../../core/model.ts";
import { counted } from "../../core/words.ts";
import { llamaEncoder } from "./encoder.ts";
import { engineFault } from "./engine-fault.ts";
import { cudaAdvice, isGpuOff } from "./gpu.ts";
import { llamaLanguageModels } from "./language-model.ts";

/** How many items are decoded at once. On a CPU that gains too little to be worth the memory. */
const [GPU_SLOTS, MOST_SLOTS] = [4, 16];

let shared: Promise<Llama> | undefined;

/** llama.cpp, on a GPU where there is one. Starting it probes the hardware, so a process does that once. */
function startLlama(): Promise<Llama> {
  // The one build for Apple's chips has Metal, and there the model is kept off the GPU instead.
  const hasCpuBuild = process.platform !== "darwin" || process.arch !== "arm64";
  shared ??= getLlama({
    ...(isGpuOff() && hasCpuBuild && { gpu: false }),
    build: "never",
    progressLogs: false,
    maxThreads: 0,
    logLevel: LlamaLogLevel.error,
    logger: (_, message) => console.error(message.trimEnd()),
  });
  return shared;
}

export async function loadModel(
  path: string,
  kind: ModelKind,
  settings: LoadSettings,
  listener: Listener,
): Promise<LoadedModel> {
  const llama = await startLlama().catch((error: unknown) => {
    throw new OutsideError(engineFault(error), { cause: error });
  });
  const failed = (error: unknown): never => {
    throw new OutsideError(
      `Can't load ${path}: ${messageOf(error)}. If memory is short, take a smaller model. Or lower \`context\`. ` +
        (llama.gpu === false ? "" : "If the graphics card or its driver is at fault, start coldread with --no-gpu. ") +
        "If the file is damaged, delete it and fetch it again.",
      { cause: error },
    );
  };
  const advice = llama.gpu === false && kind === "language" ? await cudaAdvice() : undefined;
  if (advice) listener.notice(advice);
  // More threads than cores slows llama.cpp down a hundredfold.
  const threads = Math.min(settings.threads ?? llama.cpuMathCores, availableParallelism());
  // A CPU gets its own arrangement of the weights, so a mapped file would be in memory twice.
  const useMmap = llama.gpu === false && kind === "language" ? false : undefined;
  const model = await llama.loadModel({ modelPath: path, useMmap, gpuLayers: isGpuOff() ? 0 : "auto" }).catch(failed);
  const onGpu = llama.gpu !== false && model.gpuLayers > 0;
  const device = onGpu ? (await llama.getGpuDeviceNames()).join(", ") : "the CPU";
  const common = {
    engine: `llama.cpp ${llama.llamaCppRelease.release} on ${device}, ${counted(threads, "thread")}`,
    close: () => model.dispose(),
  };
  try {
    if (kind === "encoder") return { ...common, kind, encoder: await llamaEncoder(model, threads) };
    const open = (slots: number) => llamaLanguageModels(model, threads, settings.context, slots);
    // Each slot needs a context's worth of memory, which the GPU may not have.
    const perSlot = await (onGpu
      ? open(Math.min(settings.concurrency ?? GPU_SLOTS, MOST_SLOTS)).catch(() => open(1))
      : open(1));
    const engine = common.engine + (onGpu ? `, ${counted(perSlot.length, "item")} at a time` : "");
    return { ...common, engine, kind: "language", model: at(perSlot, 0), perSlot, slots: perSlot.length };
  } catch (error) {
    await model.dispose();
    return failed(error);
  }
}

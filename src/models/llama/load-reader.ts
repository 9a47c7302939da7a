import { availableParallelism } from "node:os";
import { getLlama, type Llama, LlamaLogLevel } from "node-llama-cpp";
import { messageOf, OutsideError } from "../../core/errors.ts";
import type { LoadedModel, LoadSettings, ModelKind } from "../../core/model.ts";
import { counted } from "../../core/words.ts";
import { llamaEncoder } from "./encoder.ts";
import { llamaLanguageModel } from "./language-model.ts";

let shared: Promise<Llama> | undefined;

/** llama.cpp, on a GPU where there is one. Starting it probes the hardware, so a process does that once. */
function startLlama(): Promise<Llama> {
  shared ??= getLlama({
    build: "never",
    maxThreads: 0,
    logLevel: LlamaLogLevel.error,
    logger: (_, message) => console.error(message.trimEnd()),
  });
  return shared;
}

export async function loadReader(path: string, kind: ModelKind, settings: LoadSettings): Promise<LoadedModel> {
  const failed = (error: unknown): never => {
    throw new OutsideError(
      `Can't load ${path}: ${messageOf(error)}. If memory is short, lower --context or take a smaller model. ` +
        "If the file is damaged, delete it and fetch it again.",
    );
  };
  const llama = await startLlama().catch(failed);
  // More threads than cores slows llama.cpp down a hundredfold.
  const threads = Math.min(settings.threads ?? llama.cpuMathCores, availableParallelism());
  const model = await llama.loadModel({ modelPath: path }).catch(failed);
  const device = llama.gpu && model.gpuLayers > 0 ? (await llama.getGpuDeviceNames()).join(", ") : "the CPU";
  const common = {
    engine: `llama.cpp ${llama.llamaCppRelease.release} on ${device}, ${counted(threads, "thread")}`,
    close: () => model.dispose(),
  };
  try {
    return kind === "encoder"
      ? { ...common, kind, encoder: await llamaEncoder(model, threads) }
      : { ...common, kind, model: await llamaLanguageModel(model, threads, settings.context) };
  } catch (error) {
    await model.dispose();
    return failed(error);
  }
}

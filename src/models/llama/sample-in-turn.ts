import type { LlamaContext } from "node-llama-cpp";

interface NativeContext {
  sampleToken(...given: unknown[]): Promise<unknown>;
}

/**
 * llama.cpp puts a batch's outputs in order when they are first read, and node-llama-cpp reads each slot's on a thread
 * of its own. Two threads can then both swap the rows, and two items get each other's answers. No option prevents that,
 * so this reaches into the context, whose version is pinned, and has the reads take turns.
 */
export function sampleInTurn(context: LlamaContext): void {
  const native = (context as unknown as { _ctx: NativeContext })._ctx;
  const sample = native.sampleToken.bind(native);
  let last: Promise<unknown> = Promise.resolve();
  function inTurn(...given: unknown[]): Promise<unknown> {
    const next = (): Promise<unknown> => sample(...given);
    last = last.then(next, next);
    return last;
  }
  Object.defineProperty(native, "sampleToken", { value: inTurn });
}

import { resolve } from "node:path";

/** Hears what a long job has to say before it ends. */
export interface Listener {
  notice(message: string): void;
  /** Called first with `done` at where the job starts, and last with `done` at `total`. */
  progress(step: Progress): void;
}

export interface Progress {
  readonly name: string;
  readonly unit: "items" | "bytes";
  readonly done: number;
  readonly total: number;
}

export const silent: Listener = { notice() {}, progress() {} };

export interface CallOptions {
  /** Hears notices and progress. Without one, nothing is printed. */
  readonly listener?: Listener;
  /** Relative paths start here. By default it is the working folder. */
  readonly folder?: string;
  /** Stops the job after the answer in hand. All that is finished is kept. */
  readonly signal?: AbortSignal | undefined;
}

export type CallContext = Required<Omit<CallOptions, "signal">> & Pick<CallOptions, "signal">;

export function callContext({ listener = silent, folder = ".", signal }: CallOptions): CallContext {
  return { listener, folder: resolve(folder), signal };
}

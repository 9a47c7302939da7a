import { resolve } from "node:path";

/** Hears what a long job has to say before it ends. */
export interface Listener {
  notice(message: string): void;
  /** Called first with `done` at where the job starts, and last with `done` at `total`. */
  progress(step: Progress): void;
}

export interface Progress {
  readonly name: string;
  readonly unit: "items" | "bytes" | "steps";
  readonly done: number;
  readonly total: number;
}

export const silent: Listener = { notice() {}, progress() {} };

/** In milliseconds. */
const NOTICEABLE = 1000;

/** Passes on only the steps that take long enough for a user to wonder. */
export function whenSlow(listener: Listener): Listener["progress"] {
  let current: { name: string; since: number; isShown: boolean } | undefined;
  return (step) => {
    if (current?.name !== step.name) current = { name: step.name, since: performance.now(), isShown: false };
    const isOver = step.done >= step.total;
    current.isShown ||= !isOver && performance.now() - current.since > NOTICEABLE;
    if (current.isShown) listener.progress(step);
    if (isOver) current = undefined;
  };
}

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

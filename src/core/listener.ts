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

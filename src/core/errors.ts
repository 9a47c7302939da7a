/** Wrong usage or input. The message names the place, the cause and the next step. */
export class InputError extends Error {
  override readonly name = "InputError";
  /** The study key at fault, if it is one, so that a study file's error can name the line. */
  readonly key: readonly PropertyKey[] | undefined;

  constructor(message: string, key?: readonly PropertyKey[]) {
    super(message);
    this.key = key;
  }
}

/** A fault outside the study, such as the network, the disk or another process. */
export class OutsideError extends Error {
  override readonly name = "OutsideError";
}

/** A model's reply that is no answer. It is a result, so it is kept and not asked for again. */
export class InvalidReply extends Error {
  override readonly name = "InvalidReply";
  readonly reply: string;

  constructor(message: string, reply: string) {
    super(message);
    this.reply = reply;
  }
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? `${error.message} (${error.cause.message})` : error.message;
}

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Says in plain words why a path that the user gave can't be read. */
export function unreadable(path: string, error: unknown): InputError {
  const causes: Record<string, string> = {
    ENOENT: "there is no such file",
    ENOTDIR: "there is no such file",
    EISDIR: "it is a folder, not a file",
    EACCES: "you have no permission to read it",
  };
  return new InputError(`Can't read ${path}: ${causes[codeOf(error)] ?? messageOf(error)}.`);
}

/** Says which study key is at fault if `action` throws an input error. */
export async function atKey<T>(key: readonly PropertyKey[], action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, key) : error;
  }
}

/** Puts the key of an error that has one under `prefix`. */
export async function underKey<T>(prefix: readonly PropertyKey[], action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof InputError && error.key ? new InputError(error.message, [...prefix, ...error.key]) : error;
  }
}

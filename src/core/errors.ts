type Key = readonly PropertyKey[];

/** Wrong usage or input. The message names the place, the cause and the next step, with any study key in backticks. */
export class InputError extends Error {
  override readonly name = "InputError";
  /** The study key at fault, if it is one, so that a study file's error can name the line. */
  readonly key: Key | undefined;

  constructor(message: string, about: Key | { readonly key?: Key; readonly cause: unknown } = { cause: undefined }) {
    super(message, "cause" in about && about.cause !== undefined ? { cause: about.cause } : {});
    this.key = "cause" in about ? about.key : about;
  }
}

/** Another process is writing the file. */
export class InUseError extends InputError {}

/** The file has no tables, since its writer has only just made it or was killed then. */
export class EmptyFileError extends InputError {}

/** A table that has its columns, or not even those, and nothing under them. */
export class NoRowsError extends InputError {}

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

/** Whether it is a fault in the program, and so no result of an item. */
export const isBug = (error: unknown): boolean =>
  [TypeError, RangeError, ReferenceError, SyntaxError].some((kind) => error instanceof kind);

/** Ours have their cause in their message already. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const isOurs = error instanceof InputError || error instanceof OutsideError;
  return error.cause instanceof Error && !isOurs ? `${error.message} (${error.cause.message})` : error.message;
}

export function codeOf(error: unknown): string {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : "";
}

/** Says in plain words why a path that the user gave can't be read. */
export function unreadable(path: string, error: unknown): InputError {
  const causes: Record<string, string> = {
    ENOENT: "there is no such file",
    ENOTDIR: "there is no such file",
    EISDIR: "it is a folder, not a file",
    EBUSY: "another program, such as Excel, has it open. Close it there, and try again",
    EACCES: "you have no permission to read it",
  };
  return new InputError(`Can't read ${path}: ${causes[codeOf(error)] ?? messageOf(error)}.`, { cause: error });
}

/** Says which study key is at fault if `action` throws an input error. `keyOf` is given the key that it has. */
export async function atKey<T>(
  keyOf: Key | ((own?: Key) => Key | undefined),
  action: () => T | Promise<T>,
): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.message, { key: typeof keyOf === "function" ? keyOf(error.key) : keyOf, cause: error });
  }
}

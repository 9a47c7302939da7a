/** Runs one of ITK's WebAssembly programs, which print to the console and set the exit code. Undefined if it fails. */
export async function quietly<T>(action: () => Promise<T>): Promise<T | undefined> {
  const [{ log, warn, error }, { exitCode }] = [console, process];
  const nothing = (): void => {};
  Object.assign(console, { log: nothing, warn: nothing, error: nothing });
  try {
    return await action();
  } catch {
    return undefined;
  } finally {
    Object.assign(console, { log, warn, error });
    process.exitCode = exitCode;
  }
}

/** Runs one of ITK's WebAssembly programs, which print to the console and set the exit code. Undefined if it fails. */
export async function quietly<T>(action: () => Promise<T>, printed: string[] = []): Promise<T | undefined> {
  const [{ log, warn, error }, { exitCode }] = [console, process];
  const keep = (...parts: unknown[]): number => printed.push(parts.join(" "));
  Object.assign(console, { log: keep, warn: keep, error: keep });
  try {
    return await action();
  } catch {
    return undefined;
  } finally {
    Object.assign(console, { log, warn, error });
    process.exitCode = exitCode;
  }
}

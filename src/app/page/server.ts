// Asking the app.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import type { calls } from "../calls.ts";
import type { Role } from "../uploads.ts";

type Calls = typeof calls;
type Name = keyof Calls;
type Input<N extends Name> = NonNullable<Calls[N]["input"]>;
export type Output<N extends Name> = Awaited<ReturnType<Calls[N]>>;

const CLOSED =
  "The app has been closed. Start it again with “coldread app”, and open the address that it prints. Nothing has been lost.";

async function send(path: string, request: RequestInit): Promise<Response> {
  const response = await fetch(path, request).catch(() => Promise.reject(new Error(CLOSED)));
  if (response.ok) return response;
  throw new Error(await response.text());
}

export async function call<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  const body = JSON.stringify(input);
  // A browser lets a short request outlive its page.
  const response = await send(`/calls/${name}`, {
    method: "POST",
    body,
    keepalive: name === "change" && body.length < 20_000,
  });
  return (await response.json()).result;
}

export async function upload(
  study: string,
  files: readonly File[],
  onEach: (done: number) => void,
  role: Role = "added",
): Promise<void> {
  for (const [done, file] of files.entries()) {
    onEach(done);
    await send(`/upload?${new URLSearchParams({ study, name: file.name })}`, { method: "PUT", body: file });
  }
  await call("useFiles", { study, names: files.map(({ name }) => name), role });
}

export const fileAddress = (study: string, name: string, more: Record<string, string>): string =>
  `/file?${new URLSearchParams({ study, name, ...more })}`;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export interface Asked<T> {
  /** The last answer stays while the next is on its way. */
  readonly value?: T | undefined;
  readonly fault?: string | undefined;
  again(): Promise<void>;
}

/** Asks again when the input or `version` changes, and `every` so many milliseconds. */
export function useCall<N extends Name>(
  name: N,
  input: Input<N>,
  { version, every }: { version?: unknown; every?: number } = {},
): Asked<Output<N>> {
  const [state, setState] = useState<Omit<Asked<Output<N>>, "again">>({});
  const turn = useRef({ asked: 0, shown: 0 });
  const again = useCallback(async () => {
    const own = ++turn.current.asked;
    const outcome = await call(name, input).then(
      (value) => ({ value, fault: undefined }),
      (error: unknown) => ({ fault: messageOf(error) }),
    );
    if (own < turn.current.shown) return;
    turn.current.shown = own;
    setState((earlier) => ({ ...earlier, ...outcome }));
  }, [name, JSON.stringify(input), version]);
  useEffect(() => {
    let isWanted = true;
    const ask = (): unknown => isWanted && again().then(() => every && setTimeout(ask, every));
    ask();
    return () => {
      isWanted = false;
    };
  }, [again, every]);
  return { ...state, again };
}

export interface Action {
  readonly isBusy: boolean;
  readonly fault: string | undefined;
  attempt(work: () => Promise<unknown>): Promise<void>;
}

/** One thing at a time: a second press while the first is on its way does nothing. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "attempt">>({ isBusy: false, fault: undefined });
  const isBusy = useRef(false);
  async function attempt(work: () => Promise<unknown>): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    setState({ isBusy: true, fault: undefined });
    const fault = await work().then(() => undefined, messageOf);
    isBusy.current = false;
    setState({ isBusy: false, fault });
  }
  return { ...state, attempt };
}

/** A person's way through a queue. `count` changes with each turn. */
export function useTurns<Turn>(refresh: () => Promise<void>) {
  const [{ turn, count }, setState] = useState<{ turn?: Turn; count: number }>({ count: 0 });
  const { attempt, fault } = useAction();
  async function go(ask: () => Promise<Turn>): Promise<void> {
    let next: Turn | undefined;
    await attempt(async () => {
      next = await ask();
    });
    // Only now, so that a key pressed for the new turn is never taken for a second press on the old.
    if (next) setState({ turn: next, count: count + 1 });
    await refresh();
  }
  return { turn, count, fault, go, leave: () => setState({ count }) };
}

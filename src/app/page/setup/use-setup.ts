import { useEffect, useRef, useState } from "preact/hooks";
import type { Reading } from "../../data-files.ts";
import type { Setup } from "../../setup.ts";
import { call } from "../server.ts";

/** In milliseconds after the last key. */
const PAUSE = 400;

export interface StepProps {
  readonly setup: Setup;
  readonly reading: Reading;
  change(changes: Partial<Setup>): void;
}

interface Editing {
  readonly setup: Setup | undefined;
  readonly fault: string | undefined;
  change(changes: Partial<Setup>): void;
  /** Saves what is left, and fails if that can't be saved. */
  flush(): Promise<void>;
  reload(): Promise<void>;
}

/** Each change goes into study.yaml by itself. One that is refused waits to be mended. */
export function useSetup(study: string, onSaved: (changes: Partial<Setup>) => void): Editing {
  const [setup, setSetup] = useState<Setup>();
  const [fault, setFault] = useState<string>();
  const saving = useRef({ unsaved: {} as Partial<Setup>, last: Promise.resolve(), timer: 0 }).current;
  const show = ({ message }: Error): void => setFault(message);
  const reload = (): Promise<void> => call("setup", { study }).then(setSetup, show);

  async function send(): Promise<void> {
    const changes = saving.unsaved;
    if (Object.keys(changes).length === 0) return;
    await call("change", { study, changes });
    const isSaved = ([choice, value]: [string, unknown]): boolean => changes[choice as keyof Setup] === value;
    saving.unsaved = Object.fromEntries(Object.entries(saving.unsaved).filter((entry) => !isSaved(entry)));
    setFault(undefined);
    onSaved(changes);
  }
  function flush(): Promise<void> {
    clearTimeout(saving.timer);
    saving.last = saving.last.then(send, send);
    return saving.last;
  }
  function change(changes: Partial<Setup>): void {
    setSetup((earlier) => earlier && { ...earlier, ...changes });
    saving.unsaved = { ...saving.unsaved, ...changes };
    clearTimeout(saving.timer);
    saving.timer = window.setTimeout(() => flush().catch(show), PAUSE);
  }
  useEffect(() => void reload(), []);
  return { setup, fault, change, flush, reload };
}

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
  /** A choice's title, its value and the way to change it. */
  control<Choice extends keyof Setup>(
    choice: Choice,
  ): { label: string; value: Setup[Choice]; onChange(value: Readonly<Setup[Choice]>): void };
}

interface Editing {
  readonly setup: Setup | undefined;
  readonly fault: string | undefined;
  change(changes: Partial<Setup>): void;
  /** Saves what is left, and fails if that can't be saved. */
  flush(): Promise<void>;
  reload(): Promise<void>;
}

/** Each change goes into study.yaml by itself. One that is refused waits to be mended, and holds up no other. */
export function useSetup(study: string, onSaved: (changes: Partial<Setup>) => void): Editing {
  const [setup, setSetup] = useState<Setup>();
  const [fault, setFault] = useState<string>();
  const saving = useRef({ unsaved: {} as Partial<Setup>, last: Promise.resolve(), timer: 0 }).current;
  const show = ({ message }: Error): void => setFault(message);
  const stored = (): Promise<Setup> => call("setup", { study });
  const reload = (): Promise<void> => stored().then((own) => setSetup({ ...own, ...saving.unsaved }), show);

  async function save(choice: keyof Setup): Promise<void> {
    const changes = { [choice]: saving.unsaved[choice] };
    await call("change", { study, changes });
    if (saving.unsaved[choice] === changes[choice]) delete saving.unsaved[choice];
    if (choice === "task") await reload();
    onSaved(changes);
  }
  async function send(): Promise<void> {
    const faults: unknown[] = [];
    for (const choice of Object.keys(saving.unsaved))
      await save(choice as keyof Setup).catch((error) => faults.push(error));
    if (faults.length > 0) throw faults[0];
    setFault(undefined);
  }
  function flush(): Promise<void> {
    clearTimeout(saving.timer);
    saving.last = saving.last.then(send, send);
    return saving.last;
  }
  function change(changes: Partial<Setup>): void {
    saving.unsaved = { ...saving.unsaved, ...changes };
    clearTimeout(saving.timer);
    saving.timer = window.setTimeout(() => flush().catch(show), changes.task ? 0 : PAUSE);
    setSetup((earlier) => earlier && { ...earlier, ...changes });
  }

  useEffect(() => {
    reload();
    // Another tab or an editor may change the study while this tab is away.
    let onLeaving: Promise<unknown> | undefined;
    const listeners = Object.entries({
      blur() {
        onLeaving = flush().catch(show).then(stored).catch(show);
      },
      async focus() {
        const before = await onLeaving;
        if (before && JSON.stringify(before) !== JSON.stringify(await stored().catch(() => before))) await reload();
      },
      pagehide() {
        if (Object.keys(saving.unsaved).length > 0) call("change", { study, changes: saving.unsaved }).catch(show);
      },
    });
    for (const [event, listener] of listeners) addEventListener(event, listener);
    return () => {
      for (const [event, listener] of listeners) removeEventListener(event, listener);
    };
  }, []);
  return { setup, fault, change, flush, reload };
}

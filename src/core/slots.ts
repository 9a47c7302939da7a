/** Works on so many at a time. After an error, what is in hand is finished and nothing more is begun. */
export async function inSlots<T>(
  all: Iterable<T>,
  slots: number,
  work: (one: T, slot: number) => Promise<void>,
): Promise<void> {
  // The slots share one generator, and one that throws out of its loop closes it for all.
  const queue = (function* () {
    yield* all;
  })();
  const ends = await Promise.allSettled(
    Array.from({ length: slots }, async (_, slot) => {
      for (const one of queue) await work(one, slot);
    }),
  );
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}

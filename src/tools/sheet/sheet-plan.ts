// Which items go on a sheet that extends another, oversamples a label, or is to reach a precision.
import type * as z from "zod";
import { InputError } from "../../core/errors.ts";
import type { Listener } from "../../core/listener.ts";
import { counted, listed, quoted, suggestion } from "../../core/words.ts";
import { choiceNamer } from "../../fields/choice.ts";
import type { Choice } from "../../fields/field.ts";
import type { RecordedSample } from "../../review/judgement.ts";
import { drawSample, NO_SAMPLE } from "./draw-sample.ts";
import type { sheetOptions } from "./options.ts";
import { type Experience, labelsNeeded, noExperience } from "./sample-size.ts";
import type { Labelled, SheetSource } from "./sheet-items.ts";

type Sampling = z.output<z.ZodObject<typeof sheetOptions>> & { readonly sample?: number | undefined };

interface Frame {
  readonly ids: readonly string[];
  readonly earlier: RecordedSample;
  readonly seed: number;
  readonly labels: readonly Choice[];
  readonly source: SheetSource;
}

export function planSample(
  { oversample, precision, sample, extend }: Sampling,
  { ids, earlier, seed, labels, source }: Frame,
  listener: Listener,
): { drawn: RecordedSample; needed: number | undefined } {
  if (oversample !== undefined && source.labelled === undefined)
    throw new InputError("`oversample` needs a model's labels. Make the sheet from a run's folder.");
  const label = oversample === undefined ? undefined : choiceNamer(labels)(oversample);
  const names = labels.map(({ name }) => name);
  if (oversample !== undefined && label === undefined)
    throw new InputError(
      `There is no label ${quoted(oversample)}.${suggestion(oversample, names)} The labels: ${listed(names)}.`,
    );
  const inFrame = new Set(ids);
  const wantsLabels = (label ?? precision) !== undefined;
  const labelled = ((wantsLabels && source.labelled?.()) || []).filter(({ id }) => inFrame.has(id));

  const experience = (label === undefined ? names : [label]).map((name) => experienceOf(labelled, name));
  const hasGold = labelled.some(({ gold }) => gold);
  const needed =
    precision &&
    labelsNeeded(hasGold ? experience : [noExperience(ids.length)], precision / 100, hasGold && label !== undefined);
  if (needed)
    listener.notice(
      `For ${label === undefined ? "every share" : `the share of ${quoted(label)}`} to within ${counted(precision, "point")}, about ${needed} of the ${counted(ids.length, "item")} need a label in all` +
        (hasGold
          ? ", going by the labels so far."
          : ". That is the most; once some are labelled, a good model brings it down."),
    );

  if (hasGold && extend === undefined)
    listener.notice(
      "The run has labels already, which this sheet will lack. For the same expert to go on from them, add `extend`.",
    );

  // Earlier rows that were no random draw from these items, as before a search was added, bring the precision no nearer.
  const random = needed && label === undefined ? drawSample(ids, NO_SAMPLE, { seed, more: needed }).offered : undefined;
  const size = sample ?? (random ? new Set([...earlier.offered, ...random]).size : needed);
  if (size === undefined)
    throw new InputError("Say how many items the sheet is to have in all, with `sample` or `precision`.");
  if (extend !== undefined && size <= earlier.offered.length)
    throw new InputError(
      `The sheet has ${counted(earlier.offered.length, "item")} already${sample === undefined ? ", which is enough" : `. \`sample\` counts those too, so give more than that`}.`,
    );
  const positives =
    label === undefined ? undefined : labelled.filter(({ said }) => said.includes(label)).map(({ id }) => id);
  if (positives?.length === 0)
    throw new InputError(`The model gave no item the label ${quoted(label ?? "")}, so there is none to oversample.`);
  return { drawn: drawSample(ids, earlier, { seed, more: size - earlier.offered.length, positives }), needed };
}

function experienceOf(labelled: readonly Labelled[], label: string): Experience {
  const among = (isFlagged: boolean): Experience[number] => {
    const items = labelled.filter(({ said }) => said.includes(label) === isFlagged);
    const checked = items.filter(({ gold }) => gold);
    return {
      items: items.length,
      checked: checked.length,
      positive: checked.filter(({ gold }) => gold?.includes(label)).length,
    };
  };
  return [among(true), among(false)];
}

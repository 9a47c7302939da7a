// How one arm's options can differ from its data set's: by its model, and by being one of several prompts or styles.
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import type { Arm } from "../../core/item.ts";
import { quoted, suggestion } from "../../core/words.ts";
import type { ArmModel, Wording } from "../task.ts";
import { promptWordings } from "../templates.ts";
import type { ClassifyOptions, Style } from "./options.ts";

/** The options with one prompt and one style. */
export type ArmOptions = Omit<ClassifyOptions, "prompt" | "similarity"> & {
  readonly prompt?: string | undefined;
  readonly similarity: Style;
};

/** With one label an item, standardising evens out labels that are truly uneven, and scores fall. */
export const calibratesByDefault = ({
  similarity,
  multi,
  top = 1,
}: Pick<ArmOptions, "similarity" | "multi" | "top">): boolean => similarity !== "plain" && (multi || top > 1);

export const stylesOf = ({ similarity = "blend" }: Pick<ClassifyOptions, "similarity">): Style[] => [
  ...new Set([similarity].flat()),
];

/** With no arm, they are the baselines'. */
export function optionsOf(options: ClassifyOptions, arm?: Pick<Arm, "options">): ArmOptions {
  const own: ClassifyOptions = { ...options, ...arm?.options };
  const single = {
    ...own,
    prompt: typeof own.prompt === "string" ? own.prompt : undefined,
    similarity: at(stylesOf(own), 0),
  };
  return { ...single, calibrate: own.calibrate ?? calibratesByDefault(single) };
}

/** The arms that a model and a method make. */
export function wordingsOf(
  options: ClassifyOptions,
  model: ArmModel,
  { listsLabels, learns }: { listsLabels?: true; learns?: true },
): Wording[] {
  const stated = model.names.map((name) => options["model-options"]?.[name]);
  const own: NonNullable<(typeof stated)[number]> = Object.assign({}, ...stated);
  if (model.kind === "language") {
    const { top, question, lead } = own;
    const wordings = listsLabels ? promptWordings(options.prompt) : [{}];
    return wordings.map(({ name, options }: Wording) => ({
      name,
      options: given({ top, question, lead, ...options }),
    }));
  }
  const prefix = own.prefix ?? options.prefix ?? model.prefix;
  const styles = stylesOf({ similarity: learns ? "blend" : (own.similarity ?? options.similarity) });
  return styles.map((style) => {
    const similarity = style === options.similarity ? undefined : style;
    return { name: styles.length > 1 ? style : undefined, options: given({ top: own.top, similarity, prefix }) };
  });
}

function given(options: Record<string, unknown>): Wording["options"] {
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Options for a model that isn't there are most likely misspelt, and would be lost in silence. */
export function checkModelOptions(options: ClassifyOptions, known: readonly string[]): void {
  const stray = Object.keys(options["model-options"] ?? {}).find((name) => !known.includes(name));
  if (stray === undefined) return;
  throw new InputError(
    `model-options: ${quoted(stray)} is no model or pool of this study.${suggestion(stray, known)} It can be ${known.join(", ")}.`,
    ["model-options", stray],
  );
}

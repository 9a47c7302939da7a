import { InputError } from "../../core/errors.ts";
import type { Arm } from "../../core/item.ts";
import { optionsOf, stylesOf } from "./arm-options.ts";
import type { ClassifyOptions } from "./options.ts";

/** Anything that gives predictions: a model's arm, a column of answers made elsewhere, or a baseline. */
export type ClassifySystem = { readonly name: string; readonly tier: number } & (
  | { readonly role: "model"; readonly arm: Arm; readonly index: number }
  | { readonly role: "column"; readonly index: number }
  | { readonly role: "baseline"; readonly rule: "tfidf" | "words" | "majority" | "random" | "all-labels" }
);

export function variantsOf({ tiers }: ClassifyOptions): (string | undefined)[] {
  return tiers.length === 1 && tiers[0] === 1 ? [undefined] : tiers.map((tier) => `tier-${tier}`);
}

export function tierOfArm({ variant }: Pick<Arm, "variant">): number {
  return Number(variant?.slice("tier-".length) ?? 1);
}

/**
 * The system whose labels are counted and exported: the planned one, or else one that learns, or else the first. It is
 * not the one that scores best, since a sample that has chosen a model no longer corrects it fairly.
 */
export function leadOf(systems: readonly ClassifySystem[], primary: readonly [number, number] | undefined): number {
  const planned = primary?.find((i) => systems[i]?.role !== "baseline");
  const learning = systems.findIndex((system) => system.role === "model" && system.arm.method === "learned");
  return planned ?? Math.max(0, learning);
}

/** In the order in which a row holds their predictions: arms, columns, then the baselines if there is gold. */
export function systemsOf(options: ClassifyOptions, arms: readonly Arm[], isScored: boolean): ClassifySystem[] {
  const likeTier = arms
    .flatMap(({ index = "", wording = "" }) => [index, wording])
    .find((name) => /^tier-\d+$/.test(name));
  if (likeTier)
    throw new InputError(`An index or a prompt can't be named ${likeTier}, as its arms would pass for that tier's.`);
  const own = [
    ...arms.map((arm, index): ClassifySystem => ({ name: arm.name, tier: tierOfArm(arm), role: "model", arm, index })),
    ...(options.pred ?? []).map(
      (name, index): ClassifySystem => ({ name, tier: options.tiers[0] ?? 1, role: "column", index }),
    ),
  ];
  if (!isScored) return own;
  const blends = [options, ...arms.map((arm) => optionsOf(options, arm))].some((own) =>
    stylesOf(own).includes("blend"),
  );
  const lexical = blends ? (["tfidf", "words"] as const) : (["tfidf"] as const);
  const byWords = (options.data.text === undefined ? [] : lexical).flatMap((rule) =>
    variantsOf(options).map((variant): ClassifySystem => {
      return {
        name: `baseline:${rule}${variant ? `/${variant}` : ""}`,
        tier: tierOfArm({ variant }),
        role: "baseline",
        rule,
      };
    }),
  );
  const several = options.multi || (options.top ?? 1) > 1;
  const blind = (["majority", "random", "all-labels"] as const)
    .filter((rule) => several || rule !== "all-labels")
    .map((rule): ClassifySystem => ({ name: `baseline:${rule}`, tier: 1, role: "baseline", rule }));
  return [...own, ...byWords, ...blind];
}

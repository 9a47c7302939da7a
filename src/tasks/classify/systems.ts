import { InputError } from "../../core/errors.ts";
import type { Arm } from "../../core/item.ts";
import { quoted, suggestion } from "../../core/words.ts";
import type { ClassifyOptions } from "./options.ts";

/** Anything that gives predictions: a model's arm, a column of answers made elsewhere, or a baseline. */
export type System = { readonly name: string; readonly tier: number } & (
  | { readonly role: "model"; readonly arm: Arm; readonly index: number }
  | { readonly role: "column"; readonly index: number }
  | { readonly role: "baseline"; readonly rule: "tfidf" | "majority" | "random" | "all-labels" }
);

export function variantsOf({ tiers }: ClassifyOptions): (string | undefined)[] {
  return tiers.length === 1 && tiers[0] === 1 ? [undefined] : tiers.map((tier) => `tier-${tier}`);
}

export function tierOfArm({ variant }: Pick<Arm, "variant">): number {
  return Number(variant?.slice("tier-".length) ?? 1);
}

export function isScored({ data }: ClassifyOptions): boolean {
  return data.gold !== undefined || data.experts !== undefined;
}

/** In the order in which a row holds their predictions: arms, columns, then the baselines if there is gold. */
export function systemsOf(options: ClassifyOptions, arms: readonly Arm[]): System[] {
  const own = [
    ...arms.map((arm, index): System => ({ name: arm.name, tier: tierOfArm(arm), role: "model", arm, index })),
    ...(options.pred ?? []).map(
      (name, index): System => ({ name, tier: options.tiers[0] ?? 1, role: "column", index }),
    ),
  ];
  if (!isScored(options)) return own;
  const tfidf = (options.data.text === undefined ? [] : variantsOf(options)).map(
    (variant): System => ({
      name: `baseline:tfidf${variant ? `/${variant}` : ""}`,
      tier: tierOfArm({ variant }),
      role: "baseline",
      rule: "tfidf",
    }),
  );
  const several = options.multi || (options.top ?? 1) > 1;
  const blind = (["majority", "random", "all-labels"] as const)
    .filter((rule) => several || rule !== "all-labels")
    .map((rule): System => ({ name: `baseline:${rule}`, tier: 1, role: "baseline", rule }));
  return [...own, ...tfidf, ...blind];
}

/** The places of the planned comparison's two systems. */
export function primaryPair(options: ClassifyOptions, systems: readonly System[]): [number, number] | undefined {
  const { primary } = options;
  if (primary === undefined) return undefined;
  if (!isScored(options)) throw new InputError("primary: a comparison needs gold to score against.");
  const names = systems.map(({ name }) => name);
  const place = (key: string, name: string): number => {
    const near = names.filter((other) => other.startsWith(`${name}/`));
    const index = names.indexOf(names.includes(name) || near.length !== 1 ? name : near.join());
    if (index >= 0) return index;
    throw new InputError(
      `primary.${key}: there is no arm ${quoted(name)}.${suggestion(name, names)} The arms: ${names.join(", ")}.`,
      ["primary", key],
    );
  };
  const versus = place("versus", primary.versus);
  const others = systems.filter(({ role }, i) => role !== "baseline" && i !== versus).map(({ name }) => name);
  if (primary.arm === undefined && others.length !== 1) {
    throw new InputError(`primary.arm: say which arm is compared. The arms: ${names.join(", ")}.`, ["primary"]);
  }
  const arm = place("arm", primary.arm ?? others.join());
  if (arm === versus) throw new InputError("primary: an arm can't be compared with itself.", ["primary"]);
  return [arm, versus];
}

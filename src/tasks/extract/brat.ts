import type { Entity } from "./types.ts";

/** Each type's name in brat, which takes few marks. Types that would then be alike are numbered. */
export function bratTypes(types: readonly string[]): Map<string, string> {
  const plain = types.map((type) => type.replace(/[^\p{L}\p{M}\p{N}+-]+/gu, "_"));
  const isShared = (name: string | undefined): boolean =>
    plain.filter((other) => other.toLowerCase() === name?.toLowerCase()).length > 1;
  return new Map(types.map((type, i) => [type, `${plain[i]}${isShared(plain[i]) ? `_${i + 1}` : ""}`]));
}

/** A text's `.ann` file. brat has no way to write a line end, so an entity over one is written in its parts. */
export function standoff(
  points: readonly string[],
  entities: readonly Entity[],
  names: ReadonlyMap<string, string>,
): string {
  const lines = entities.flatMap(({ start, end, type }) => {
    const parts: [number, number][] = [];
    for (let i = start; i < Math.min(end, points.length); i++) {
      if (/[\r\n]/.test(points[i] ?? "")) continue;
      const last = parts.at(-1);
      if (last?.[1] === i) last[1] += 1;
      else parts.push([i, i + 1]);
    }
    const words = parts.map((part) => points.slice(...part).join("")).join(" ");
    return parts.length > 0 ? [`${names.get(type)} ${parts.map((part) => part.join(" ")).join(";")}\t${words}\n`] : [];
  });
  return lines.map((line, i) => `T${i + 1}\t${line}`).join("");
}

/** brat's `annotation.conf`, which gives its menu of types and lets entities nest. */
export function bratConfiguration(names: ReadonlyMap<string, string>): string {
  return `[entities]
${[...names.values()].join("\n")}

[relations]
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
`;
}

import { withoutStop } from "../core/words.ts";
import { type FieldType, type Finder, type Mention, overlap } from "./field.ts";
import { withinPattern } from "./pattern.ts";
import { weighByClause } from "./prose/clauses.ts";
import { bareNumbersIn, quantityFinder } from "./prose/quantities.ts";
import { joinedDoubts } from "./values.ts";

const takenIn = (unit: string | undefined, mention: Mention): Mention => ({
  ...mention,
  doubt: joinedDoubts([mention.doubt, unit && `The text gives no unit, so it is taken to be in ${unit}.`]),
});

/** Of "3 x 2 cm" or "3+4", words alone take the whole. A model may pick one of its parts. */
const withoutParts = (mentions: readonly Mention[]): Mention[] =>
  mentions.filter((mention, i) => !mentions.slice(Math.max(0, i - 4), i).some((whole) => overlap(whole, mention)));

export const number: FieldType = {
  keys: ["unit", "tolerance", "min", "max", "format"],
  control: "number",
  howToType: ({ unit }) => (unit ? `Type a number in ${unit}, or one with its own unit.` : "Type a number."),
  parser({ unit }, notation) {
    const [read, findQuantities] = [notation.numbers(), quantityFinder(unit)];
    return (typed) => {
      const figure = withoutStop(typed);
      return (
        read(figure) ?? findQuantities(typed).find(({ start, end }) => end - start >= figure.length)?.value ?? undefined
      );
    };
  },
  queries(field) {
    const { question, unit, pattern } = field;
    const findQuantities = quantityFinder(unit);
    const findWhole: Finder = (text) => withoutParts(findQuantities(text));
    const find = pattern
      ? withinPattern(pattern, findWhole, (text, places) =>
          withoutParts(bareNumbersIn(text, { inWords: true }))
            .filter((bare) => places.some((place) => overlap(place, bare)))
            .map((bare) => takenIn(unit, bare)),
        )
      : weighByClause(findWhole, field);
    // With no unit, the question may name one, as in "How many months…?".
    function candidates(text: string): Mention[] {
      if (unit === undefined) return bareNumbersIn(text, { withUnits: true });
      const quantities = findQuantities(text);
      const bare = bareNumbersIn(text).filter((own) => !quantities.some((quantity) => overlap(quantity, own)));
      return [...quantities, ...bare.map((own) => takenIn(unit, own))];
    }
    const noun = unit ? "a number with its unit, as the document has it" : "a number";
    return [{ question, answer: { kind: "figure", noun, candidates, isCount: unit === undefined }, find }];
  },
  distance: (a, b) => Number(Math.abs(Number(a) - Number(b)).toPrecision(10)),
};

/** A number, with any T, N or M before it and any word that scales it after it. */
const NUMBER =
  /(?<code>(?<![\p{L}\d])[cpy]{0,2}[TNM]|(?<=\d[a-c]?)[NM])?(?<sign>(?<![\p{L}\d)%.-])[-−])?(?<digits>(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\p{L}\d.])\.\d+)(?:[eE](?<power>[-+]?\d+))?(?<scale> ?%| thousand| million| billion)?/gu;
/** A line such as `clin_t: 4`, which says T4. */
const BARE_CATEGORY = /^(?:\w+[ _])?[cp]?([TNM])(?:[ _-]?(?:stage|category))?: (\d)[a-c]?$/gim;
const SCALES: Readonly<Record<string, number>> = { thousand: 1e3, million: 1e6, billion: 1e9 };

interface Mention {
  readonly start: number;
  readonly end: number;
  readonly code: string | undefined;
  readonly value: number;
  /** What its last digit is worth. */
  readonly step: number;
  readonly percent: boolean;
}

function mentionsIn(text: string): Mention[] {
  return Array.from(text.matchAll(NUMBER), ({ 0: whole, index: start, groups = {} }) => {
    const { code, sign, digits = "", power = "0", scale = "" } = groups;
    const plain = digits.replaceAll(",", "");
    const times = 10 ** Number(power) * (SCALES[scale.trim()] ?? 1);
    // Zeros at the end may be rounding, but two digits are taken to be meant: 70 is not 66.
    const zeros = Math.max(0, Math.min(plain.length - plain.replace(/0+$/, "").length, plain.length - 2));
    const step = plain.includes(".") ? 10 ** (plain.indexOf(".") + 1 - plain.length) : 10 ** zeros;
    const value = (sign ? -1 : 1) * Number(plain) * times;
    return {
      start,
      end: start + whole.length,
      code: code?.at(-1),
      value,
      step: step * times,
      percent: scale.includes("%"),
    };
  });
}

/** The numbers of a rationale that no number of the record gives when it is rounded or cut short. */
export function unfounded(rationale: string, record: string): { start: number; end: number }[] {
  const known = mentionsIn(
    record.replace(BARE_CATEGORY, (line, letter: string, digit: string) => `${line} ${letter.toUpperCase()}${digit}`),
  );
  const isItemNumber = ({ start, end }: Mention): boolean =>
    /(^|\n)[ \t*#(]*$/.test(rationale.slice(Math.max(0, start - 12), start)) &&
    /^\d\d?[.)][ *]/.test(rationale.slice(start, end + 2));
  function isFounded({ code, value, step, percent }: Mention): boolean {
    const coded = known.filter((mention) => code !== undefined && mention.code === code);
    if (coded.length > 0) return coded.some((mention) => mention.value === value);
    return known
      .flatMap((mention) => (percent ? [mention.value, 100 * mention.value] : [mention.value]))
      .some((source) => {
        const over = (source - value) * (value < 0 ? -1 : 1);
        return over >= -step * (0.5 + 1e-9) && over < step * (1 - 1e-9);
      });
  }
  return mentionsIn(rationale)
    .filter((mention) => !isItemNumber(mention) && !isFounded(mention))
    .map(({ start, end }) => ({ start, end }));
}

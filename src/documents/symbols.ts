// What a character looks like, where its code says otherwise.
import { codePoint } from "dingbat-to-unicode";

export const TICKED = "☒";
export const UNTICKED = "☐";

const SYMBOL_FONT =
  /^(?:[A-Z]{6}\+)?(symbol|webdings|wingdings ?[23]?|(?:itc ?)?(?:zapf ?)?dingbats)(?:mt|ps|std)?(?:[-,].*)?$/i;
const EMPTY_BOXES = /[❏-❒□▢◻⬜\u{1f78e}-\u{1f793}]/gu;
const TICKS = /[☑⊠✓-✘⌧⮽\u{1f5f4}-\u{1f5f9}]/gu;

/** Word and many PDFs shift a symbol font's codes to here. */
const PRIVATE_USE = 0xf000;
/** Unicode's dingbats are in the order of Zapf's font, from its space on. */
const DINGBATS = 0x2700 - 0x20;

function lookUp(family: string, character: string): string {
  const own = character.codePointAt(0) ?? 0;
  const code = own >= PRIVATE_USE ? own - PRIVATE_USE : own;
  if (code <= 0x20 || code > 0xff) return code === 0x20 ? " " : character;
  if (/dingbats/i.test(family)) return String.fromCodePoint(DINGBATS + code);
  return codePoint(family.replace(/ ?(\d)/, " $1"), code)?.string ?? character;
}

/** In the Symbol font, m is μ. With no font named, a private code is Symbol's. Every tick box gets one of two forms. */
export function asShown(text: string, font = ""): string {
  const [, family] = SYMBOL_FONT.exec(font) ?? [];
  const shown = family
    ? text.replace(/./gu, (character) => lookUp(family, character))
    : text.replace(/[\uf020-\uf0ff]/g, (character) => lookUp("Symbol", character));
  return shown.replace(EMPTY_BOXES, UNTICKED).replace(TICKS, TICKED).replaceAll("\u00ad", "");
}

/** So that the mark of a footnote doesn't join its number: 12¹ is not 121. An ordinal's ending stays as it is. */
export function raised(text: string): string {
  if (/^(?:st|nd|rd|th|\W*)$/i.test(text)) return text;
  const shown = text.replace(/[\d+-]/g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"["0123456789+-".indexOf(sign)] ?? sign);
  return /^\p{L}/u.test(shown) ? `^${shown}` : shown;
}

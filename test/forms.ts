import { zipSync } from "fflate";
import { assemblePdf } from "../scripts/lay-out.js";
import { chooseOptions } from "../src/models/choose-options.ts";
import { scripted } from "./scripted.ts";

/** Spells letter by letter under the real constraint, and wants these words. */
function spelling(wanted) {
  const letters = [...`${wanted}\n`];
  return {
    tokenize: async (option) => [...option],
    more: [";"],
    stop: ["\n"],
    begin: async () => {},
    odds: async (answer, allowed) =>
      allowed.map((token) => ([...answer, token].every((own, i) => own === letters[i]) ? 1 : 1e-6)),
  };
}

/**
 * A language model that wants to say what `wants` gives for a question and a report, and quotes `evidence`. An answer
 * may also be { odds } for each option, and { parts } to add up.
 */
export function formReader(wants, evidence = wants) {
  const said = ({ tail, item }) => wants(tail, item) ?? "not stated";
  return scripted("language", (model) => ({
    model: {
      async choose(prompt, options, count) {
        model.seen.push(prompt);
        const { odds, answer = said(prompt) } = said(prompt);
        if (odds) return options.map((option) => ({ option, probability: odds[option] ?? 0, chosen: false }));
        return chooseOptions(spelling(count.json ? JSON.stringify(String(answer)) : String(answer)), options, count);
      },
      async write(prompt) {
        const { parts = [], odds = {}, answer = Object.keys(odds)[0] ?? said(prompt) } = said(prompt);
        if (prompt.lead.endsWith("[")) return `${parts.join(", ")}]}`;
        if (prompt.lead.endsWith('"')) return `${evidence(prompt.tail, prompt.item)}".`;
        return prompt.lead.startsWith("{") ? ` "${answer}"}` : ` ${answer}.`;
      },
    },
  }));
}

/** A PDF with these pages: each a line of text, null for a picture of a page, or { stamp } for both, or { typed } for a form's field. */
export function pdf(...pages) {
  const stream = (keys, data) => `<< ${keys} /Length ${data.length} >>\nstream\n${data}\nendstream`;
  const written = (text) => `BT /F 11 Tf 50 780 Td (${text}) Tj ET`;
  const picture = "595 0 0 842 0 0 cm /I Do";
  const drawn = (page) =>
    page === null ? picture : page.stamp ? `${written(page.stamp)} ${picture}` : written(page.typed ? "A form" : page);
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${5 + 2 * i} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    stream("/Subtype /Image /Width 600 /Height 800 /ColorSpace /DeviceGray /BitsPerComponent 1", "U".repeat(60_000)),
    ...pages.flatMap((page, i) => [
      `<< /Type /Page /Parent 2 0 R ${page?.typed ? `/Annots [<< /Subtype /Widget /T (Stage) ${page.typed} /Rect [0 0 90 20] >>]` : ""} /MediaBox [0 0 595 842] /Contents ${6 + 2 * i} 0 R /Resources << /Font << /F 3 0 R >> /XObject << /I 4 0 R >> >> >>`,
      stream("", drawn(page)),
    ]),
  ];
  return assemblePdf(objects);
}

export const docx = (...paragraphs) =>
  zipSync({
    "word/document.xml": Buffer.from(
      `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${paragraphs.map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join("")}</w:body></w:document>`,
    ),
  });

// Writes the same words as PDF and Word files of many layouts, for tests and benchmarks.
import { zipSync } from "fflate";

const [LEFT, TOP] = [50, 780];

function wrap(text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length > 0 && lines.at(-1).length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

const inGroups = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));

/** In Courier, whose letters are all 0.6 of its size wide. */
function draw({ text, x, y }, { size, stroke }) {
  const show = (piece, at) => `BT /F ${size} Tf ${at.toFixed(2)} ${y} Td (${piece}) Tj ET`;
  const each = (pieces, shifts) => {
    let at = x;
    return pieces.flatMap((piece) => {
      const from = at;
      at += 0.6 * size * piece.length;
      return piece === " " ? [] : shifts.map((shift) => show(piece, from + shift));
    });
  };
  return {
    line: () => [show(text, x)],
    words: () => each(text.split(/( )/), [0]),
    letters: () => each([...text], [0]),
    bold: () => each([...text], [0, 0.3]),
    twice: () => each([text], [0, 0.3]),
  }[stroke]();
}

function pdfOf(pages, style) {
  return assemblePdf([
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${4 + 2 * i} 0 R`).join(" ")}] >>`,
    `<< /Type /Font /Subtype /Type1 /BaseFont /${style.font} >>`,
    ...pages.flatMap((runs, i) => {
      const data = runs.flatMap((run) => draw(run, style)).join("\n");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents ${5 + 2 * i} 0 R /Resources << /Font << /F 3 0 R >> >> >>`,
        `<< /Length ${data.length} >>\nstream\n${data}\nendstream`,
      ];
    }),
  ]);
}

/** The first object is the catalogue. */
export function assemblePdf(objects) {
  let body = "%PDF-1.4\n";
  const offsets = objects.map((object, i) => {
    const offset = body.length;
    body += `${i + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, "0")} 00000 n \n`;
  });
  const size = objects.length + 1;
  return `${body}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join("")}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
}

/** The order in which a page is drawn need not be that in which it is read. */
const ORDERS = {
  read: (runs) => runs,
  across: (runs) => runs.toSorted((a, b) => b.y - a.y || a.x - b.x),
  down: (runs) => runs.toSorted((a, b) => a.x - b.x || b.y - a.y),
  backwards: (runs) => runs.toReversed(),
};

export const PDF_STYLES = {
  font: ["Courier", "Courier-Bold", "Courier-Oblique"],
  size: [8, 10, 11],
  stroke: ["line", "words", "letters", "bold", "twice"],
  order: Object.keys(ORDERS),
  columns: [1, 2],
  lines: [8, 20, 45],
  footer: [false, true],
};

export function prosePdf(text, style) {
  const { size, columns, lines, footer, order } = style;
  const width = (495 - 30 * (columns - 1)) / columns;
  const pages = inGroups(inGroups(wrap(text, Math.floor(width / (0.6 * size))), lines), columns);
  const runsOf = (page, number) => [
    ...page.flatMap((column, i) =>
      column.map((line, row) => ({ text: line, x: LEFT + i * (width + 30), y: TOP - Math.round(1.3 * size) * row })),
    ),
    ...(footer ? [{ text: `Page ${number + 1} of ${pages.length}`, x: 250, y: 30 }] : []),
  ];
  return pdfOf(pages.map(runsOf).map(ORDERS[order]), style);
}

export function tablePdf(rows, style) {
  const runs = rows.flatMap((cells, row) =>
    cells.map((text, column) => ({ text, x: LEFT + 260 * column, y: TOP - Math.round(1.5 * style.size) * row })),
  );
  return pdfOf([ORDERS[style.order](runs)], style);
}

const run = (text, looks = "") => `<w:r><w:rPr>${looks}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;

/** Each shows its text and nothing more. */
const WORD_RUNS = {
  plain: run,
  bold: (text) => run(text, '<w:b/><w:rFonts w:ascii="Georgia"/>'),
  link: (text) => `<w:hyperlink>${run(text)}</w:hyperlink>`,
  control: (text) => `<w:sdt><w:sdtPr/><w:sdtContent>${run(text)}</w:sdtContent></w:sdt>`,
  tracked: (text) => `<w:del><w:r><w:delText>not </w:delText></w:r></w:del><w:ins>${run(text)}</w:ins>`,
  hidden: (text) => run("no ", "<w:vanish/>") + run(text),
  struck: (text) => run(text) + run("never", "<w:strike/>"),
  field: (text) => `<w:fldSimple w:instr="MERGEFIELD x">${run(text)}</w:fldSimple>`,
  hyphen: (text) => `<w:r><w:softHyphen/><w:lastRenderedPageBreak/></w:r>${run(text)}`,
};

const cell = (paragraph) => `<w:tc>${paragraph}</w:tc>`;
const WORD_BLOCKS = {
  plain: (runs) => `<w:p>${runs}</w:p>`,
  newPage: (runs) => `<w:p><w:r><w:br w:type="page"/></w:r>${runs}</w:p>`,
  columns: (runs) => `<w:p><w:pPr><w:sectPr><w:cols w:num="2"/></w:sectPr></w:pPr>${runs}</w:p>`,
  table: (runs) => `<w:tbl><w:tr>${cell(`<w:p>${runs}</w:p>`)}</w:tr></w:tbl>`,
  control: (runs) => `<w:sdt><w:sdtContent><w:p>${runs}</w:p></w:sdtContent></w:sdt>`,
};

/** `pick` gives one of a list. */
export function wordFile(sentences, pick) {
  const body = sentences.map((sentence) => {
    const pieces = inGroups([...sentence], pick([1, 3, 7, 100])).map((letters) => letters.join(""));
    return pick(Object.values(WORD_BLOCKS))(pieces.map((piece) => pick(Object.values(WORD_RUNS))(piece)).join(""));
  });
  const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  const xml = `<w:document xmlns:w="${namespace}"><w:body>${body.join("")}</w:body></w:document>`;
  return zipSync({ "word/document.xml": Buffer.from(xml) });
}

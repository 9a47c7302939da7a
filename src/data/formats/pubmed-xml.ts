import { aboutText, type TextSource } from "../files/text-source.ts";
import type { Row, Table } from "../table/table.ts";
import { select, textOf, type XmlElement, xmlRecords } from "./xml.ts";

const plain = (element: XmlElement | undefined): string =>
  textOf(element)
    .replace(/[ \t\n]+/g, " ")
    .trim();

/** The elements at the first of these paths that has any text. Articles and book chapters differ in their paths. */
function firstOf(record: XmlElement, ...paths: string[]): XmlElement[] {
  const roots = ["MedlineCitation/Article/", "MedlineCitation/", "BookDocument/", "BookDocument/Book/", ""];
  const found = paths.flatMap((path) => roots.map((root) => select(record, root + path)));
  return found.find((elements) => elements.some((element) => plain(element) !== "")) ?? [];
}

const list = (record: XmlElement, ...paths: string[]): string =>
  firstOf(record, ...paths)
    .map(plain)
    .join("; ");

const columns: Readonly<Record<string, (record: XmlElement) => string>> = {
  pmid: (record) => list(record, "PMID"),
  doi: (record) =>
    plain(firstOf(record, "PubmedData/ArticleIdList/ArticleId").find(({ attributes }) => attributes.IdType === "doi")),
  title: (record) => list(record, "ArticleTitle", "BookTitle", "VernacularTitle"),
  abstract: (record) =>
    firstOf(record, "Abstract/AbstractText", "OtherAbstract/AbstractText")
      .map((part) => {
        const label = part.attributes.Label;
        return label && label !== "UNLABELLED" ? `${label}: ${plain(part)}` : plain(part);
      })
      .join(" "),
  authors: (record) =>
    firstOf(record, "AuthorList/Author")
      .map((author) =>
        ["LastName", "Initials", "CollectiveName"].flatMap((name) => select(author, name).map(plain)).join(" "),
      )
      .join("; "),
  year: (record) => /\d{4}/.exec(list(record, "Journal/JournalIssue/PubDate", "PubDate"))?.[0] ?? "",
  journal: (record) => list(record, "Journal/Title"),
  keywords: (record) => list(record, "KeywordList/Keyword"),
  mesh: (record) => list(record, "MeshHeadingList/MeshHeading/DescriptorName"),
  type: (record) => list(record, "PublicationTypeList/PublicationType", "PublicationType"),
  language: (record) => list(record, "Language"),
  volume: (record) => list(record, "Journal/JournalIssue/Volume"),
  pages: (record) => list(record, "Pagination/MedlinePgn", "Pagination/StartPage"),
};

export function openPubmedXml(source: TextSource): Table {
  async function* rows(): AsyncIterable<Row> {
    for await (const [record, number] of xmlRecords(source, ["PubmedArticle", "PubmedBookArticle"])) {
      yield { number, cells: Object.values(columns).map((read) => read(record)) };
    }
  }
  const roles = { id: "pmid", text: ["title", "abstract"] };
  return { ...aboutText(source, "pubmed-xml"), columns: Object.keys(columns), roles, rows };
}

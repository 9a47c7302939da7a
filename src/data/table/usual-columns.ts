import { columnKey } from "./table.ts";

const keys = (names: string): string[] => names.split(",").map(columnKey);

/** The names under which each kind of column is usually exported, the likeliest first. */
export const usualColumns = {
  id: keys(
    "id, pmid, pubmed id, document id, doc id, record id, item id, abstract id, note id, id paper, paper id, " +
      "article id, sample id, patient id, study id, nct id, nct number, idx, uid, key, covidence #, eid, " +
      "ut (unique wos id), ut, pui, embase accession id, doi, accession number, medline pmid, identifier",
  ),
  title: keys("title, article title, document title, primary title, study title, ti, titel, titre, título, titolo"),
  abstract: keys(
    "abstract, abstract note, abstract text, abstracts, ab, brief summary, resumen, résumé, resumo, zusammenfassung",
  ),
  text: keys(
    "text, texts, full text, note text, clinical note, sentence, sentences, document, content, body, report, " +
      "passage, narrative, summary, description, note, notes",
  ),
  gold: keys("gold, labels, label, gold label, gold labels, class, category"),
} as const;

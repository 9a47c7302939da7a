import { columnKey } from "./table.ts";

const keys = (names: string): string[] => names.split(",").map(columnKey);

/** The names under which each kind of column is usually exported, the likeliest first. */
export const usualColumns = {
  id: keys(
    "id, pmid, pubmed id, document id, doc id, record id, item id, abstract id, note id, id paper, paper id, " +
      "article id, sample id, patient id, study id, nct id, nct number, idx, uid, key, covidence #, eid, " +
      "ut (unique wos id), ut, pui, embase accession id, doi, accession number, medline pmid, identifier",
  ),
  title: keys(
    "title, article title, document title, primary title, study title, ti, titel, titre, título, titolo, " +
      "title primary",
  ),
  abstract: keys(
    "abstract, abstract note, abstract text, abstracts, ab, brief summary, resumen, résumé, resumo, zusammenfassung",
  ),
  text: keys(
    "text, texts, full text, note text, clinical note, sentence, sentences, document, content, body, report, " +
      "passage, narrative, summary, description, note, notes",
  ),
  gold: keys("gold, labels, label, gold label, gold labels, class, category"),
} as const;

const PATIENT = "(patient|pat|pt|subject|subj|case|participant|person|hospital|medicalrecord|nhs)";
const PATIENT_ID = new RegExp(
  `^(mrn|patient|subject|participant|usubjid|pid|bcrpatient(barcode|uuid)|(cases?)?submitterid|${PATIENT}(id|identifier|no|nr|num|number|code|barcode|mrn|#))$`,
);

/** Whether a column of this name says who the patient is. That is a cohort's id, but not a text's: a patient has many. */
export const isPatientId = (name: string): boolean => PATIENT_ID.test(columnKey(name).replace(/^#|[.-]/g, ""));

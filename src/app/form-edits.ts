// Changes to a study's form that don't come from its rows on the page.
import { InputError } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import type { Offer } from "../review/offers.ts";
import { readForm } from "../tasks/form/form.ts";
import { isDictionary, openDictionary } from "../tasks/form/redcap-dictionary.ts";
import { changeTask } from "./change-task.ts";
import { formIn } from "./editable-lists.ts";
import { choicesOf } from "./field-rows.ts";
import type { Project } from "./projects.ts";
import { type Keys, keysOfLabel, recordOf } from "./rows.ts";

/** A file that can't be read as a table is none, and whoever reads it as data says why. */
export const holdsDictionary = async (file: string): Promise<boolean> =>
  /\.(csv|tsv|xlsx)$/i.test(file) && (await openDictionary(file).then(isDictionary, () => false));

export async function useDictionary(project: Project, file: string): Promise<void> {
  const form = await readForm(file, project.folder);
  changeTask(project, "fill");
  project.draft.set("form", form);
}

function withOffer(keys: Keys, offer: Offer): Keys {
  const adding = (key: string, words: string): Keys => ({
    ...keys,
    [key]: [...new Set([keys[key] ?? [], words].flat())],
  });
  if ("pattern" in offer) return adding("pattern", offer.pattern);
  if (keys.choices === undefined) return adding(offer.choice, offer.words);
  const choices = choicesOf(keys).map((own) =>
    keysOfLabel(own.name === offer.choice ? { ...own, aliases: [...new Set([...own.aliases, offer.words])] } : own),
  );
  return { ...keys, choices: choices.map((own) => (Object.keys(own).length > 1 ? own : own.name)) };
}

export async function takeOffer(project: Project, offer: Offer | undefined): Promise<void> {
  const form = await formIn(project);
  const fields = recordOf(form.fields);
  if (offer === undefined || !Object.hasOwn(fields, offer.field))
    throw new InputError(
      `The form has changed${offer ? `, and has no field ${quoted(offer.field)}` : ""}. Load this page again.`,
    );
  project.draft.set("form", {
    ...form,
    fields: { ...fields, [offer.field]: withOffer(recordOf(fields[offer.field]), offer) },
  });
  project.draft.save();
}

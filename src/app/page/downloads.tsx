import type { VNode } from "preact";
import { Fault } from "./parts.tsx";
import type { StudyProps } from "./props.ts";
import { call, fileAddress, useAction } from "./server.ts";
import { addressOf } from "./words.ts";

const FILES: readonly (readonly [RegExp, string, string])[] = [
  [/^included.*ris$/, "The includes, as RIS", "With the maybes, for a reference manager"],
  [/^order/, "The order", "Each record of the replay, as it was shown"],
  [/^redcap/, "For REDCap", "The final values, ready for its Data Import Tool"],
  [/^dataset/, "The data set", "The ids and the final values alone, for R, Stata or SPSS"],
  [/^codebook/, "Its codebook", "What each column means"],
  [/^sources/, "Its sources", "Whether each value is a person's or the model's, and why a blank is blank"],
  [/^tables.*docx$/, "The tables, for Word", "The report's tables, set for a manuscript"],
  [/^model/, "The model", "All that is needed to apply it, and no patient's data"],
  [/^table.*xlsx$/, "Your table, for Excel", "Your own rows and columns, with the answers and your corrections"],
  [/^table.*csv$/, "Your table, as CSV", "The same, as plain text"],
  [/^report/, "The report", "One file to send to a co-author. It holds texts, so share it as you would the data"],
  [/^metrics/, "Every number", "All the scores and shares, with their intervals"],
  [/^predictions/, "Every answer", "A row for each item and model"],
  [/^audit/, "The trail", "Every judgement, with who made it and when"],
  [/^conflicts/, "Conflicts", "Where people disagree, and nobody has settled it"],
  [/^excluded/, "Rows that were left out", "Each with its reason"],
];

const NEXT = [
  [
    "dataset",
    "analyse",
    "Analyse survival by these values",
    "It starts a study, to which you add your follow-up table.",
  ],
  ["model", "validate", "Validate it on another cohort", "It starts a study, to which you add that cohort."],
] as const;

export function Downloads({ study, overview: { downloads, isStale, written = "" } }: StudyProps): VNode {
  const { attempt, fault } = useAction();
  if (isStale) return <p class="box">Your latest judgements are being added to the files…</p>;
  const saving = (name: string): string => fileAddress(study, name, { download: "" });
  const files = FILES.flatMap(([pattern, title, about]) =>
    downloads.filter((name) => pattern.test(name)).map((name) => ({ name, title, about })),
  );
  const figures = downloads.flatMap((name) => /^figures\/(.*)\.png$/.exec(name)?.[1] ?? []);
  return (
    <>
      <ul class="studies" aria-label="Files">
        {files.map(({ name, title, about }) => (
          <li key={name}>
            <div>
              <a href={saving(name)}>{title}</a>
              <small>{about}</small>
            </div>
            <span class="quiet">{name}</span>
          </li>
        ))}
      </ul>
      {NEXT.filter(([result]) => downloads.some((name) => name.startsWith(result))).map(([, making, title, about]) => (
        <div key={making} class="actions">
          <button
            type="button"
            onClick={() => attempt(async () => location.assign(addressOf(await call(making, { study }), "setup")))}
          >
            {title}
          </button>
          <span class="quiet">{about}</span>
          <Fault>{fault}</Fault>
        </div>
      ))}
      {figures.length > 0 && <h2>Figures</h2>}
      <div class="cards figures">
        {figures.map((stem) => (
          <figure key={stem} class="card">
            <img alt="" loading="lazy" src={fileAddress(study, `figures/${stem}.png`, { version: written })} />
            <figcaption>
              <strong>{stem.replaceAll("-", " ")}</strong>
              {["png", "svg"].map((ending) => (
                <a
                  key={ending}
                  href={saving(`figures/${stem}.${ending}`)}
                  aria-label={`${stem} as ${ending.toUpperCase()}`}
                >
                  {ending.toUpperCase()}
                </a>
              ))}
            </figcaption>
          </figure>
        ))}
      </div>
    </>
  );
}

import type { VNode } from "preact";
import { fileAddress } from "./server.ts";
import type { StudyProps } from "./study.tsx";

const FILES: readonly (readonly [RegExp, string, string])[] = [
  [/^table.*xlsx$/, "Your table, for Excel", "Your own rows and columns, with the answers and your corrections"],
  [/^table.*csv$/, "Your table, as CSV", "The same, for R, Stata or SPSS"],
  [/^report/, "The report", "One file to send to a co-author. It holds texts, so share it as you would the data"],
  [/^metrics/, "Every number", "All the scores and shares, with their intervals"],
  [/^predictions/, "Every answer", "A row for each item and model"],
  [/^excluded/, "Rows that were left out", "Each with its reason"],
];

export function Downloads({ study, overview: { downloads, jobs, results, hasSeveralDatasets } }: StudyProps): VNode {
  if (jobs.update?.state === "running")
    return <p class="box">Your latest labels and corrections are being added to the files…</p>;
  const saving = (name: string): string => fileAddress(study, name, { download: "" });
  const files = FILES.flatMap(([pattern, title, about]) =>
    downloads
      .filter((name) => pattern.test(name))
      .slice(0, hasSeveralDatasets ? undefined : 1)
      .map((name) => ({ name, title, about })),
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
      {figures.length > 0 && <h2>Figures</h2>}
      <div class="cards figures">
        {figures.map((stem) => (
          <figure key={stem} class="card">
            <img
              alt=""
              loading="lazy"
              src={fileAddress(study, `figures/${stem}.png`, { version: String(results?.version) })}
            />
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

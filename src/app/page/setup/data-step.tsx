import type { VNode } from "preact";
import type { Role } from "../../uploads.ts";
import { Check, Checks, DropZone, Fault, Notices, Select, TextField, Wide } from "../parts.tsx";
import { call, upload, useAction } from "../server.ts";
import { counted, isOfCohort } from "../words.ts";
import type { StepProps } from "./use-setup.ts";

/** The choices after which the file is read again. */
export const READING_CHOICES = [
  "id",
  "text",
  "gold",
  "separator",
  "plainQuotes",
  "missing",
  "duplicates",
  "joinId",
  "group",
  "sheet",
  "headerRow",
  "hiddenRows",
  "encoding",
  "dateOrder",
];

const MOST_SHOWN = 30;

function Preview({ setup, reading: { columns, rows, understood } }: StepProps): VNode {
  const roleOf = (column: string): string | undefined =>
    column === (setup.id || understood?.id)
      ? "id"
      : !isOfCohort(setup.task) && understood?.text.includes(column)
        ? "text"
        : undefined;
  return (
    <Wide label="The first rows">
      <table class="preview">
        <thead>
          <tr>
            {columns.slice(0, MOST_SHOWN).map((column, i) => (
              <th key={i}>
                {column || "(no name)"} {roleOf(column) && <span class="state finished">{roleOf(column)}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {columns.slice(0, MOST_SHOWN).map((_, i) => (
                <td key={i}>{cells[i]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Wide>
  );
}

export function DataStep({
  study,
  onReplaced,
  ...props
}: StepProps & { study: string; onReplaced(): Promise<void> }): VNode {
  const { setup, reading, change, control } = props;
  const { files, joined, attached, columns, sheets, understood, notices, fault } = reading;
  const action = useAction();
  const zone = (title: string, role: Role = "added"): VNode => (
    <DropZone
      title={title}
      status={action.isBusy ? "Copying…" : undefined}
      onFiles={(dropped) => action.attempt(() => upload(study, dropped, () => {}, role).then(onReplaced))}
    />
  );
  const detach = (file?: string): unknown => action.attempt(() => call("detach", { study, file }).then(onReplaced));
  if (files.length === 0)
    return (
      <>
        <Fault>{action.fault}</Fault>
        {zone("Drop your files here, or choose them")}
      </>
    );
  return (
    <>
      <p>
        <strong>{files.join(", ")}</strong>
        {joined && `, joined with ${joined.file}`}
        {understood && `: ${counted(understood.items, "row")}, with ${counted(columns.length, "column")}`}
      </p>
      <Fault>{action.fault ?? fault}</Fault>
      {joined?.notices.length ? <p class="box caution">{joined.notices.join("\n")}</p> : null}
      {columns.length > 0 && <Preview {...props} />}
      <Notices notices={notices} />
      <div class="row">
        <TextField {...control("title")} />
        <Select {...control("id")} options={[["", "Guess it"], ...columns]} />
        <Select {...control("group")} hint="Such as the year or the hospital" options={[["", "Nothing"], ...columns]} />
      </div>
      {!isOfCohort(setup.task) && (
        <Checks
          {...control("text")}
          options={columns}
          value={setup.text.length > 0 ? setup.text : (understood?.text ?? [])}
        />
      )}
      {isOfCohort(setup.task)
        ? zone(
            `Join ${joined ? "another" : "a"} follow-up table by id${joined ? " in its place" : ""}: drop it here, or choose it`,
            "joined",
          )
        : columns.length > 0 &&
          zone("Add more files, or a REDCap data dictionary as the form: drop them here, or choose them")}
      {isOfCohort(setup.task) &&
        zone("Add a table of radiomic features, or a model.json to validate: drop it here, or choose it", "features")}
      {attached.length > 0 && (
        <p>
          The study also has {attached.join(" and ")}.{" "}
          <button type="button" class="link" onClick={() => detach()}>
            Remove
          </button>
        </p>
      )}
      <details open={fault !== undefined}>
        <summary>Is the file read wrongly?</summary>
        <div class="row">
          {sheets.length > 1 && <Select {...control("sheet")} options={[["", "Guess it"], ...sheets]} />}
          <TextField
            {...control("headerRow")}
            placeholder="Guess it"
            onChange={(row) => change({ headerRow: row.replace(/\D/g, "").replace(/^0+/, "") })}
          />
          <Select
            {...control("encoding")}
            options={[["", "Guess it"], "utf-8", "windows-1252", "windows-1251", "utf-16le", "shift_jis", "gb18030"]}
          />
          <Select
            {...control("dateOrder")}
            options={[
              ["", "As the file shows"],
              ["dmy", "dmy: the day first"],
              ["mdy", "mdy: the month first"],
            ]}
          />
        </div>
        <div class="row">
          <TextField {...control("missing")} hint="Such as 999, or Age=999 for one column" />
          <Select
            {...control("separator")}
            options={[["", "Guess it"], [",", "Comma"], [";", "Semicolon"], ["tab", "Tab"], "|"]}
          />
          <Select {...control("duplicates")} options={[["", "Drop among several exports"], "drop", "keep"]} />
          {isOfCohort(setup.task) && <TextField {...control("joinId")} placeholder="Guess it" />}
        </div>
        {attached.some((own) => own.startsWith("the features")) && (
          <div class="row">
            <TextField {...control("featureId")} placeholder="Guess it" />
            <TextField {...control("featureWhere")} hint="Such as Structure=GTV-1" />
          </div>
        )}
        <Check {...control("plainQuotes")} />
        {files.length > 1 && (
          <div class="actions">
            {files.map((file) => (
              <button key={file} type="button" onClick={() => detach(file)}>
                Take out {file}
              </button>
            ))}
          </div>
        )}
        {sheets.length > 0 && <Check {...control("hiddenRows")} />}
        {zone("Use other files in place of these: drop them here, or choose them", "replacing")}
      </details>
    </>
  );
}

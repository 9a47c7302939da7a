// --help fits a screen of 24 lines, with the flags that most people need. --help-all has every flag.
import { type Command, Help, type Option } from "commander";
import { at } from "../core/at.ts";

interface Brief {
  readonly summary: string;
  readonly flags: string;
  /** A list is in quotes, since PowerShell would split it at its commas. */
  readonly example: string;
}

const BRIEFS: Readonly<Record<string, Brief>> = {
  app: { summary: "do the whole job in a web page on this machine", flags: "port no-open no-gpu", example: "studies" },
  classify: {
    summary: "give each text one or more labels",
    flags: "labels multi model text gold limit out",
    example: "abstracts.csv --labels hallmarks-of-cancer --model minilm",
  },
  extract: {
    summary: "mark diseases, drugs or other terms in each text",
    flags: "types model text gold limit out",
    example: 'notes.csv --types "Disease,Drug"',
  },
  fill: {
    summary: "fill in a form from each report, with the evidence",
    flags: "form by model text limit out",
    example: "reports --form form.yaml",
  },
  screen: {
    summary: "order a search's records for a systematic review",
    flags: "criteria known recall out",
    example: "pubmed.nbib embase.ris --criteria criteria.txt --out review",
  },
  prognose: {
    summary: "have a model call each patient's risk, and validate it",
    flags: "variables endpoint baseline horizon model out",
    example: 'cohort.xlsx --variables "Age,T" --endpoint death=Status:Days',
  },
  fit: {
    summary: "fit a Cox model, with Table 1 and a forest plot",
    flags: "variables endpoint references feature-set out",
    example: 'cohort.xlsx --variables "Age,Sex,T" --endpoint death=Status:Days',
  },
  radiomics: {
    summary: "compute a tumour's radiomic features",
    flags: "roi features params preset cohort out",
    example: "ct rtstruct.dcm --roi GTV --preset larynx-ct --out checked",
  },
  run: { summary: "run a study file", flags: "data model limit out dry-run", example: "hallmarks/study.yaml" },
  score: {
    summary: "evaluate a risk model, or answers from elsewhere",
    flags: "pred gold risk-model endpoint group out",
    example: "answers.xlsx --gold expert --pred gpt --pred llama",
  },
  index: { summary: "index passages for the rag methods", flags: "out model", example: "baseline --out pubmed-index" },
  inspect: { summary: "show how a file is read", flags: "id text sheet encoding", example: "pubmed-export.nbib" },
  sheet: {
    summary: "write a workbook for an expert to label, check or screen",
    flags: "sample check audit next conflicts out",
    example: "results --sample 100",
  },
  report: {
    summary: "take an expert's workbook in, and write the report again",
    flags: "gold-file gold-by learn withdraw",
    example: "results --gold-file abstracts-sheet.xlsx --learn",
  },
  merge: { summary: "join the shards of a study", flags: "out", example: "part-1 part-2 part-3 --out results" },
  models: { summary: "list, fetch and locate models", flags: "", example: "fetch minilm small" },
  init: { summary: "copy an example to start from", flags: "out", example: "chart-review" },
};

const ALL = "--help-all";

function programHelp(program: Command): string {
  const lines = program.commands.map((own) => `  ${own.name().padEnd(11)}${BRIEFS[own.name()]?.summary}`);
  return [
    "Usage: coldread <command>, and for its flags: coldread <command> --help\n\nCommands:",
    ...lines,
    "\nExample:\n  coldread app studies\n",
  ].join("\n");
}

function commandHelp(command: Command, { flags }: Brief): string {
  const isUsual = ({ long = "" }: Option): boolean => flags.split(" ").includes(long.slice(2));
  const [help, usual] = [new Help(), command.options.filter(isUsual)];
  const more = `\n\n${ALL} lists every flag, and says more of each.\n`;
  help.prepareContext({ helpWidth: process.stdout.columns });
  help.visibleOptions = () => usual;
  help.optionDescription = ({ description }) => at(description.split(/(?<=\.) (?=[A-Z])/), 0);
  help.groupItems = <Item>(_: Item[], visible: Item[], headingOf: (item: Item) => string) =>
    new Map(visible.length > 0 ? [[usual.length > 0 ? "Usual flags:" : headingOf(at(visible, 0)), visible]] : []);
  return help.formatHelp(command, help).trimEnd() + more;
}

export function addHelp(program: Command): void {
  for (const command of [program, ...program.commands]) {
    const [brief, whole] = [BRIEFS[command.name()], command.helpInformation.bind(command)];
    const example = brief ? `\nExample:\n  coldread ${command.name()} ${brief.example}\n` : "";
    command.helpInformation = () => (brief ? commandHelp(command, brief) + example : programHelp(program));
    command.optionsGroup("Options:").option(ALL, "display every flag");
    command.on("option:help-all", () => {
      command.helpInformation = () => whole() + example;
      command.help();
    });
  }
}

export const TASKS = {
  classify: {
    title: "Sort texts by label",
    about: "Give each abstract or note its topics, and get each topic's share.",
  },
  fill: { title: "Fill in a form", about: "Turn reports into a table of variables, with the evidence for each value." },
  screen: {
    title: "Screen for a review",
    about: "Go through a search's records, the likeliest first, and know when to stop.",
  },
  extract: { title: "Mark terms", about: "Find the diseases, drugs or other terms in each text." },
  prognose: {
    title: "Judge patients' risk",
    about: "Call each patient high or low risk, and check that against outcomes.",
  },
  fit: {
    title: "Fit a risk model",
    about: "A Cox model of an outcome, with Table 1 and a forest plot. It needs no language model.",
  },
} as const;
export type TaskName = keyof typeof TASKS;

export const DEFAULT_MODEL = "smollm3";

export const SUGGESTED: Readonly<Record<TaskName, string>> = {
  classify: "minilm",
  fill: DEFAULT_MODEL,
  screen: "minilm",
  fit: "",
  extract: "small",
  prognose: DEFAULT_MODEL,
};

export const isOfCohort = (task: string | undefined): boolean => task === "prognose" || task === "fit";

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  if (seconds < 50) return "under a minute";
  const [minutes, hours] = [seconds / 60, seconds / 3600];
  return `about ${minutes < 90 ? counted(Math.round(minutes), "minute") : hours < 48 ? counted(Math.round(hours), "hour") : counted(Math.round(hours / 24), "day")}`;
}

export const addressOf = (study: string, tab = ""): string => `#/study/${encodeURIComponent(study)}/${tab}`;

import type { Overview, Results } from "../overview.ts";

export interface StudyProps {
  readonly study: string;
  readonly overview: Overview;
  /** Asks for the overview again. */
  refresh(): Promise<void>;
}

export interface TableProps {
  readonly study: string;
  readonly results: Results;
  readonly isTrial?: boolean;
}

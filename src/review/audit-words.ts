// What the page and the report say of an audit.
import { shareText } from "../core/estimate.ts";
import { counted } from "../core/words.ts";
import type { Audit } from "./audit.ts";

export const targetText = (target: number): string => `${Number((100 * target).toPrecision(6))}%`;

export function auditVerdict(
  audit: Audit,
  { audited, wrong, changed, error, outlook }: ReturnType<Audit["summary"]>,
): string {
  if (audit.isOutdated)
    return "The values have changed since the audit began, so it says nothing of these data. Its corrections are kept. Start a new one.";
  const target = `The target of ${targetText(audit.target)}`;
  const [gap] = audit.waiting > 0 ? audit.next(1) : [];
  const waiting = gap
    ? ` Another ${audit.waiting} will count once ${gap.field.name} of ${gap.id} has an answer that is not in dispute. It comes first when the audit goes on.`
    : "";
  if (audited === 0) return `No audited value counts yet. ${target} is for the upper end of the interval.${waiting}`;
  const advice = {
    met: `${target} is met, and the audit can stop.`,
    open: `${target} is not met yet, so go on with the audit.`,
    missed: `${target} can't be met without more checking. Check more values, and then start a new audit.`,
    unlikely: `${target} is unlikely to be met without more checking. Check more values, and then start a new audit.`,
  };
  const isBehind = changed > 0 && (outlook === "missed" || outlook === "unlikely");
  const next = isBehind
    ? `${target} is not met. ${counted(changed, "other value")} changed after the audit began, and only a new one can count that.`
    : advice[outlook];
  return `The audit found ${wrong} of ${counted(audited, "value")} wrong, so ${shareText(error)} of the final data are still wrong. ${next}${waiting}`;
}

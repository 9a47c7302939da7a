import { at } from "../core/at.ts";

const logFactorials = [0];

export function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push(at(logFactorials, next - 1) + Math.log(next));
  return at(logFactorials, n);
}

export const logChoose = (n: number, count: number): number =>
  logFactorial(n) - logFactorial(count) - logFactorial(n - count);

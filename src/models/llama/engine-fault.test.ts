import { expect, test } from "vitest";
import { engineFault } from "./engine-fault.ts";

test.each([
  [{ glibc: "2.28", lacksGlibcxx: true }, /needs glibc 2\.34, and this system has 2\.28.*llama-server/],
  [{ glibc: "2.9", lacksGlibcxx: true }, /this system has 2\.9/],
  [{ glibc: "2.34", lacksGlibcxx: true }, /needs GLIBCXX_3\.4\.30.*conda-forge nodejs/],
  [{ glibc: "2.36", lacksGlibcxx: false }, /\(no binary\)\. Install coldread again/],
])("an engine that can't start on %o says why", (libraries, cause) => {
  const message = engineFault(new Error("no binary"), libraries);
  expect(message).toMatch(cause);
  expect(message).not.toMatch(/memory|damaged/);
});

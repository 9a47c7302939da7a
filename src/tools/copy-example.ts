import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../core/errors.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { packageFile } from "../core/package.ts";
import { replaceFile } from "../core/replace-file.ts";
import { quoted, suggestion } from "../core/words.ts";

/** Copies an example into a new or empty folder, and gives the path of its study file. */
export function copyExample(name: string, folder = name, call: CallOptions = {}): string {
  const names = readdirSync(packageFile("examples"));
  if (!names.includes(name))
    throw new InputError(
      `There is no example ${quoted(name)}.${suggestion(name, names)} The examples: ${names.join(", ")}.`,
    );
  const [from, to] = [packageFile(`examples/${name}`), resolve(callContext(call).folder, folder)];
  try {
    if (existsSync(to) && readdirSync(to).length > 0) throw new Error("it is not empty");
    cpSync(from, to, { recursive: true, filter: (path) => !path.slice(from.length).endsWith("-results") });
  } catch (error) {
    throw new InputError(`Can't copy the example to ${to}: ${messageOf(error)}. Name another folder with \`out\`.`, {
      cause: error,
    });
  }
  const study = join(to, "study.yaml");
  replaceFile(study, [
    readFileSync(study, "utf8").replace("../../study.schema.json", () => packageFile("study.schema.json")),
  ]);
  return study;
}

// A hub client would use routes that a mirror may lack. This needs only /resolve/, and the checksum in its headers.
import { createWriteStream, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, OutsideError } from "../core/errors.ts";
import { digestOfFile } from "../core/hash.ts";
import { move, remove } from "../core/held-files.ts";
import type { Listener } from "../core/listener.ts";
import { isRunning } from "../core/processes.ts";
import type { HubSpec } from "./cache.ts";
import { requestFile } from "./hub-request.ts";

const SHOWN_FROM_BYTES = 5_000_000;

/** Fetches one file of a hub repository, unless it is there already. Returns false if the hub has no such file. */
export async function download(spec: HubSpec, file: string, folder: string, listener: Listener): Promise<boolean> {
  const path = join(folder, file);
  if (existsSync(path)) return true;
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) {
    throw new OutsideError("it is not in the cache, and HF_HUB_OFFLINE is set");
  }
  mkdirSync(dirname(path), { recursive: true });
  const partial = adoptPartial(path);
  const url = fileUrl(spec, file);
  let offset = existsSync(partial) ? statSync(partial).size : 0;
  let reply = await requestFile(url, offset, listener);
  if (offset > 0 && reply.response.status === 416) reply = await requestFile(url, 0, listener);
  const { response, checksum } = reply;
  if (!response.ok || response.body === null) {
    await response.body?.cancel();
    if (response.status === 404) return false;
    const refused = response.status === 401 || response.status === 403;
    const cause = refused
      ? ": the model is gated (log in with hf auth login, or set HF_TOKEN), misspelt, or not served on this network"
      : "";
    throw new OutsideError(`${url.host} answered ${response.status} for ${file}${cause}`);
  }

  if (response.status !== 206) offset = 0;
  const length = response.headers.has("content-encoding") ? null : response.headers.get("content-length");
  const total = length === null ? undefined : offset + Number(length);
  let done = offset;
  const report = (): void => {
    if (total !== undefined && total >= SHOWN_FROM_BYTES) {
      listener.progress({ name: `Downloading ${basename(spec.repo)}`, unit: "bytes", done, total });
    }
  };
  async function* watched(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    report();
    for await (const chunk of body) {
      done += chunk.length;
      report();
      yield chunk;
    }
  }
  try {
    await pipeline(watched(response.body), createWriteStream(partial, { flags: offset > 0 ? "a" : "w", flush: true }));
  } catch (error) {
    throw new OutsideError(`the download of ${file} broke off: ${messageOf(error)}. The same command resumes it`, {
      cause: error,
    });
  }
  if ((total !== undefined && done !== total) || !(await matches(partial, checksum))) {
    remove(partial);
    throw new OutsideError(`${file} arrived damaged, and was thrown away. Try again`);
  }
  move(partial, path);
  return true;
}

function fileUrl({ repo, revision }: HubSpec, file: string): URL {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const path = file.split("/").map(encodeURIComponent).join("/");
  return new URL(`${hub}/${repo}/resolve/${encodeURIComponent(revision)}/${path}`);
}

/** The hub tags a large file with its SHA-256, and a small one with its git object id. */
async function matches(path: string, checksum: string): Promise<boolean> {
  if (/^[0-9a-f]{64}$/.test(checksum)) return checksum === (await digestOfFile(path));
  if (/^[0-9a-f]{40}$/.test(checksum)) {
    return checksum === (await digestOfFile(path, "sha1", `blob ${statSync(path).size}\0`));
  }
  return true;
}

/** Each process writes a partial file of its own, and takes over one that an ended process left. */
function adoptPartial(path: string): string {
  const own = `${path}.${process.pid}.partial`;
  for (const name of readdirSync(dirname(path))) {
    const [, file, pid] = /^(.*)\.(\d+)\.partial$/.exec(name) ?? [];
    if (file === basename(path) && !isRunning(Number(pid))) move(join(dirname(path), name), own);
  }
  return own;
}

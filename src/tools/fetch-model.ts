import { type CallOptions, callContext } from "../core/listener.ts";
import type { ModelIdentity } from "../core/model.ts";
import { fetchModel as fetchFile } from "../models/fetch-model.ts";
import { resolveModel } from "../models/resolve-model.ts";
import { anchorSpec } from "../models/spec.ts";

/** Downloads and converts a model if that is still to do, so that it works offline from then on. */
export async function fetchModel(stated: string, call: CallOptions = {}): Promise<ModelIdentity & { path: string }> {
  const { listener, folder } = callContext(call);
  const name = anchorSpec(stated, folder);
  const { kind, digest, origin } = await resolveModel(name, listener);
  return { kind, digest, origin, path: await fetchFile(name, listener) };
}

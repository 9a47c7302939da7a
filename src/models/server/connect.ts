import type { Listener } from "../../core/listener.ts";
import type { LoadedModel, LoadSettings } from "../../core/model.ts";
import { proxyFor } from "../network.ts";
import type { Address } from "./address.ts";
import { Connection } from "./connection.ts";
import { dialects, identify } from "./dialect.ts";
import { serverEncoder } from "./encoder.ts";
import { serverLanguageModel } from "./language-model.ts";
import { ollamaWeights } from "./ollama.ts";

const SLOTS_PER_REPLICA = 8;

export async function connect(
  address: Address,
  { concurrency, context, timeout = 600, retries = 7 }: LoadSettings,
  listener: Listener,
  allowRemote: boolean,
): Promise<LoadedModel> {
  for (const base of address.replicas) {
    const proxy = proxyFor(base);
    if (proxy) listener.notice(`The texts go to ${new URL(base).host} through the proxy ${proxy.host}.`);
  }
  const connection = new Connection(address, { timeout, retries });
  const server = await identify(connection, address, listener, allowRemote);
  // Each replica has its own list of models, and any one of them could be passing this one on.
  if (server.dialect === dialects.ollama && address.replicas.length > 1 && !allowRemote)
    for (const base of address.replicas) {
      const replica = { ...address, replicas: [base] };
      await ollamaWeights(new Connection(replica, { timeout, retries }), replica, allowRemote);
    }
  const common = {
    engine: `${server.dialect.name} at ${address.replicas.map((base) => new URL(base).host).join(" and ")}`,
    slots: concurrency ?? SLOTS_PER_REPLICA * address.replicas.length,
    close: async () => connection.close(),
  };
  return address.kind === "encoder"
    ? { ...common, kind: "encoder", encoder: serverEncoder(server, context) }
    : { ...common, kind: "language", model: serverLanguageModel(server, context) };
}

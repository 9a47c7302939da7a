// With LM Link, LM Studio answers at a local address for models on other machines, and its REST API doesn't say so.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import type { Prompt } from "../../core/model.ts";
import { type Address, whatWouldBeSent } from "./address.ts";
import { type Connection, Rejection } from "./connection.ts";
import { checkSize, safeSizeOf } from "./prompt-size.ts";

const linkStatus = z.object({ peers: z.array(z.object({ deviceName: z.string().nullish() })) });
const PATIENCE_MS = 15_000;

/** The linked machines, by LM Studio's own command. Undefined if that can't tell. */
async function findPeers(): Promise<string[] | undefined> {
  try {
    const { stdout } = await promisify(execFile)("lms", ["link", "status", "--json"], {
      timeout: PATIENCE_MS,
      windowsHide: true,
    });
    return linkStatus.parse(JSON.parse(stdout)).peers.map(({ deviceName }) => deviceName ?? "another machine");
  } catch {
    return undefined;
  }
}

/** Goes on only where no machine is linked. */
export async function refuseIfLinked(address: Address): Promise<void> {
  const peers = await findPeers();
  if (peers?.length === 0) return;
  const risk = peers
    ? `${whatWouldBeSent(address, peers).replace("is not on", "may not be on")} LM Link joins LM Studio to it; "lms link disable" ends that.`
    : `LM Studio can pass ${address.model}'s texts on to another machine through LM Link, and "lms link status" didn't say whether it does. Put its command lms on the path.`;
  throw new InputError(`${risk} If the texts may leave this machine, give \`allowRemote\`.`);
}

const instance = z.object({ id: z.string(), config: z.object({ context_length: z.number().optional() }) });
const modelList = z.object({ models: z.array(z.object({ loaded_instances: z.array(instance) })) });

/**
 * A prompt that overflows LM Studio's context may be cut, or get an empty reply, with no error. It tells the size only
 * once the model is loaded, so this comes after the reply. Before version 0.4 it has no such route.
 */
export async function checkFits(
  { connection, address }: { connection: Connection; address: Address },
  prompt: Prompt,
  written: number,
): Promise<void> {
  const reply = await connection
    .request("../api/v1/models", undefined, z.unknown())
    .catch((error: unknown) => (error instanceof Rejection ? undefined : Promise.reject(error)));
  const loaded = modelList.safeParse(reply).data?.models.flatMap(({ loaded_instances }) => loaded_instances);
  const size = loaded?.find(({ id }) => id === address.model)?.config.context_length;
  if (size) checkSize(safeSizeOf(prompt), written, size, "Load the model in LM Studio with a larger context length");
}

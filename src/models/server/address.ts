import { InputError } from "../../core/errors.ts";
import type { ModelKind } from "../../core/model.ts";
import { isLoopback, proxyFor } from "../network.ts";

/** A model on a server that speaks OpenAI's protocol. */
export interface Address {
  /** Each is a base such as `http://host:8000/v1`. */
  readonly replicas: readonly string[];
  readonly model: string;
  readonly kind: ModelKind;
}

export const isServer = (name: string): boolean => /^https?:\/\//i.test(name);

const ENCODER_NAMES = /embed|minilm|(^|[^a-z])(bge|e5|gte)-/i;
const FORM = "http://host:port/v1#model-name";

/** Azure's portal shows a resource's address, or a deployment's with a dated version. Both have a base that needs none. */
function withAzureBase(name: string): string {
  if (!URL.canParse(name) || name.includes(",") || !isAzure(name)) return name;
  const { origin, username, pathname, searchParams, hash } = new URL(name);
  if (username || [...searchParams.keys()].some((key) => key !== "api-version")) return name;
  const deployment = /\/deployments\/([^/]+)/.exec(pathname)?.[1] ?? "";
  const route = /\/(embeddings|chat\/completions)\/*$/.exec(pathname)?.[0] ?? "";
  return `${origin}/openai/v1${route}${hash || `#${deployment}`}`;
}

/** Reads `BASE[,BASE…]#model`. A base that ends in `/embeddings` is an encoder's. */
export function parseAddress(stated: string): Address {
  const name = withAzureBase(stated);
  const cut = name.indexOf("#");
  const bases = (cut < 0 ? name : name.slice(0, cut)).split(/,\s*(?=https?:)/i);
  // The address is saved with the study and shown in errors, so it is not repeated here.
  if (bases.some((base) => /[@?]/.test(base)))
    throw new InputError(
      `A server's address can't hold a password or a query. Write ${FORM}, and put the key in COLDREAD_API_KEY.`,
    );
  const model = cut < 0 ? "" : name.slice(cut + 1).trim();
  if (model === "" || !bases.every((base) => URL.canParse(base)))
    throw new InputError(`"${name}" is not a model on a server. Write ${FORM}.`);
  const replicas = bases.map((base) => {
    const { origin, pathname } = new URL(base);
    return origin + (pathname.replace(/(\/chat\/completions|\/embeddings)?\/*$/, "") || "/v1");
  });
  const embeds =
    bases.some((base) => /\/embeddings\/*$/.test(base)) ||
    (ENCODER_NAMES.test(model) && !name.includes("/chat/completions"));
  return { replicas: [...new Set(replicas)], model, kind: embeds ? "encoder" : "language" };
}

/** Where only an encoder will do, a server's model is taken for one. */
export function asEncoder(name: string): string {
  if (!isServer(name)) return name;
  const { replicas, model, kind } = parseAddress(name);
  return kind === "encoder" ? name : `${replicas.map((base) => `${base}/embeddings`).join()}#${model}`;
}

/** Says what would leave this machine, and for where. Undefined if nothing would. Makes no connection. */
export function whatLeaves(address: Address): string | undefined {
  const { replicas, model } = address;
  const remote = replicas.filter((base) => !isLoopback(base)).map((base) => new URL(base));
  const places = remote.map(({ href, host, protocol }) => {
    const proxy = proxyFor(href);
    return `${host}${protocol === "https:" ? "" : " (unencrypted)"}${proxy ? ` through the proxy ${proxy.host}` : ""}`;
  });
  // Ollama passes such a model's requests on. Under another name, only Ollama can tell us (`ollama.ts`).
  if (places.length === 0 && /[:-]\s*cloud$/i.test(model)) places.push("Ollama's cloud");
  return places.length === 0 ? undefined : whatWouldBeSent(address, places);
}

export function whatWouldBeSent({ model, kind }: Address, places: readonly string[]): string {
  const sent =
    kind === "encoder"
      ? "each text and label"
      : "each text or patient's record, with the labels, instructions and any retrieved passages,";
  return `The model ${model} is not on this machine: ${sent} would be sent to ${places.join(" and ")}. Ids and gold stay here.`;
}

export const isOpenAi = (base: string): boolean => new URL(base).hostname.endsWith(".openai.com");

/** Its AI services, and not just any machine that it hosts. */
export const isAzure = (base: string): boolean =>
  /\.((openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)|api\.cognitive\.microsoft\.com)$/.test(
    new URL(base).hostname,
  );

/** A provider's own key goes to that provider, or to this machine, and nowhere else. */
export function keyFor(base: string, environment: Readonly<Record<string, string | undefined>>): string | undefined {
  const provided = isAzure(base)
    ? environment.AZURE_OPENAI_API_KEY
    : isOpenAi(base) || isLoopback(base)
      ? environment.OPENAI_API_KEY
      : undefined;
  return (environment.COLDREAD_API_KEY || provided)?.trim() || undefined;
}

// The way out of a hospital's network: its proxy, and its own certificate authority.
import tls from "node:tls";
import type { Dispatcher } from "undici";
import { codeOf, InputError } from "../core/errors.ts";

const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;
/** Private addresses, and names that only the local network knows. */
const NEARBY =
  /^((10\.\d+|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|\[f[cde][\da-f]{2}:.*|[^.:]+|.*\.(local|localhost))$/;

export const isLoopback = (address: string): boolean => LOOPBACK.test(new URL(address).hostname);

const setting = (name: string): string => (process.env[name.toLowerCase()] || process.env[name] || "").trim();

/** A name in NO_PROXY stands for all that are under it too, as in curl. */
function isExempt({ host, hostname }: URL): boolean {
  const names = setting("NO_PROXY")
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  const ends = names.map((name) => name.replace(/^\*?\.?/, "."));
  return names.includes("*") || ends.some((end) => [host, hostname].some((own) => `.${own}`.endsWith(end)));
}

/** The consent for a server has to name its proxy, and a library that picks one doesn't say which. */
export function proxyFor(address: string): URL | undefined {
  const url = new URL(address);
  const stated = (url.protocol === "https:" && setting("HTTPS_PROXY")) || setting("HTTP_PROXY");
  if (stated === "" || isLoopback(address) || NEARBY.test(url.hostname) || isExempt(url)) return undefined;
  const proxy = stated.includes("://") ? stated : `http://${stated}`;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return new URL(proxy);
  throw new InputError(
    "The proxy in HTTPS_PROXY or HTTP_PROXY is not an address such as http://proxy.example.org:8080.",
  );
}

/** From version 22.15 on, Node.js can list those that the system trusts, among which an IT department puts its own. */
const { getCACertificates } = tls as { getCACertificates?: (kind: string) => string[] };

const dispatchers = new Map<string, Dispatcher>();

export async function dispatcherFor(address: string): Promise<Dispatcher> {
  const [{ Agent, ProxyAgent }, uri] = [await import("undici"), proxyFor(address)?.href];
  const key = `${new URL(address).protocol} ${uri}`;
  const known = dispatchers.get(key);
  if (known) return known;
  const ca = address.startsWith("https:")
    ? getCACertificates && ["default", "system"].flatMap(getCACertificates)
    : undefined;
  const trust = ca ? { secureContext: tls.createSecureContext({ ca }) } : {};
  const made = uri ? new ProxyAgent({ uri, requestTls: trust, proxyTls: trust }) : new Agent({ connect: trust });
  dispatchers.set(key, made);
  return made;
}

const causesOf = (error: unknown): unknown[] => (error instanceof Error ? [error, ...causesOf(error.cause)] : []);

/** What the user can do, where a connection failed on the way out of their network. */
export function networkAdvice(address: string, error: unknown): string | undefined {
  const [causes, proxy] = [causesOf(error), proxyFor(address)];
  const has = (codes: RegExp): boolean => causes.some((cause) => codes.test(codeOf(cause)));
  if (has(/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/))
    return "Its certificate is from an authority that this computer doesn't know, as a hospital's proxy would give. Set NODE_EXTRA_CA_CERTS to that authority's .pem file, which your IT department has";
  if (proxy && has(/^(UND_ERR_(ABORTED|CONNECT_TIMEOUT|PRX_TLS)|E(CONNREFUSED|NOTFOUND|HOSTUNREACH|AI_AGAIN))$/))
    return `It was asked for through the proxy ${proxy.host}. Check that address, and whether the proxy needs a password or has to allow this site`;
  if (
    address.startsWith("https:") &&
    !isLoopback(address) &&
    has(/^(UND_ERR_CONNECT_TIMEOUT|E(CONNREFUSED|NOTFOUND|AI_AGAIN))$/)
  )
    return "If your network has a proxy, set HTTPS_PROXY to its address";
  return undefined;
}

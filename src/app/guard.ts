// The app holds patient data, so only the page at the printed address may speak to it.
import { hash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Cross-Origin-Opener-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cache-Control": "no-store",
};

/** A run's files are shown in a sandbox, where they can reach nothing. The report narrows this to its own script. */
export const FILE_POLICY =
  "sandbox allow-scripts allow-modals; default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'self'";

const NO_TOKEN = "Open the whole address that “coldread app” printed when it last started. Nothing has been lost.";

export function guard(token: string, portOf: () => number): MiddlewareHandler {
  const isToken = (given = ""): boolean =>
    timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"));
  return async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const { host = "", origin, "sec-fetch-site": site = "none" } = context.req.header();
    // Another name for this address is how a web site would get past the browser's own rules.
    if (![`127.0.0.1:${portOf()}`, `localhost:${portOf()}`].includes(host))
      return context.text("This is not the app's address.", 403);
    if (origin !== undefined && origin !== `http://${host}`)
      return context.text("Only the app's own page may ask that.", 403);
    // Browsers share cookies between ports, so each app has its own.
    const cookie = `coldread-${portOf()}`;
    if (isToken(context.req.query("token"))) setCookie(context, cookie, token, { httpOnly: true, sameSite: "Strict" });
    else if (!isToken(getCookie(context, cookie))) return context.text(NO_TOKEN, 401);
    else if (!["none", "same-origin"].includes(site)) return context.text("Only the app's own page may ask that.", 403);
    return next();
  };
}

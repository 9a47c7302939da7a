import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createReadStream, mkdirSync, readFileSync, realpathSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { getMimeType } from "hono/utils/mime";
import { codeOf, InputError } from "../core/errors.ts";
import { packageFile } from "../core/package.ts";
import { calls } from "./calls.ts";
import { FILE_POLICY, guard } from "./guard.ts";
import { downloadsOf } from "./overview.ts";
import { checkedInside, openProject } from "./projects.ts";
import { isStale, shownRun } from "./shown-run.ts";
import { receive, TooLarge } from "./uploads.ts";
import { wordedFault } from "./wording.ts";

const PAGE_FILES = { "/": "assets/app.html", "/app.css": "assets/app.css", "/app.js": "dist/app/page.js" };
const LARGEST_CALL = 5e6;

function addRoutes(app: Hono, root: string): void {
  for (const [route, file] of Object.entries(PAGE_FILES))
    app.get(route, (context) =>
      context.body(readFileSync(packageFile(file)), 200, { "Content-Type": getMimeType(file) ?? "" }),
    );

  for (const [name, call] of Object.entries(calls))
    app.post(`/calls/${name}`, bodyLimit({ maxSize: LARGEST_CALL }), async (context) =>
      context.json({ result: (await call(root, await context.req.json().catch(() => undefined))) as unknown }),
    );

  app.put("/upload", async (context) => {
    const { study = "", name = "" } = context.req.query();
    await receive(
      openProject(root, study),
      name,
      Number(context.req.header("content-length")),
      context.req.raw.body ?? Readable.from([]),
    );
    return context.json({});
  });

  app.get("/file", (context) => {
    const { study = "", name = "", download } = context.req.query();
    const project = openProject(root, study);
    if (!downloadsOf(project).includes(name)) return context.text("This study has no such file.", 404);
    if (download !== undefined && isStale(shownRun(project.out)))
      return context.text("The latest judgements are still being added to this file. Try again in a moment.", 409);
    const stream = createReadStream(checkedInside(project, join(project.out, name)));
    const saveAs = encodeURIComponent(basename(name)).replace(/['()*]/g, "_");
    context.header("Content-Security-Policy", FILE_POLICY);
    if (download !== undefined) context.header("Content-Disposition", `attachment; filename*=UTF-8''${saveAs}`);
    return context.body(Readable.toWeb(stream) as ReadableStream, 200, {
      "Content-Type": getMimeType(name) ?? "application/octet-stream",
    });
  });

  app.onError((error, context) =>
    error instanceof HTTPException
      ? context.text(error.status === 413 ? "That is more than the page takes at once." : error.message, error.status)
      : context.text(
          wordedFault(error, { folder: root }),
          error instanceof TooLarge ? 413 : error instanceof InputError ? 400 : 500,
        ),
  );
}

/** Serves the page on the loopback address, and gives the address to open. Port 0 is any free one. */
export async function startApp(folder: string, port: number): Promise<string> {
  mkdirSync(folder, { recursive: true });
  const token = randomBytes(24).toString("base64url");
  const portOf = (): number => (server.address() as AddressInfo).port;
  const app = new Hono().use(guard(token, portOf));
  addRoutes(app, realpathSync(folder));
  // By default, a request is cut off after five minutes, which a large file from a slow drive can take.
  const server = serve({
    serverOptions: { requestTimeout: 0 },
    fetch: app.fetch,
    hostname: "127.0.0.1",
    port,
    overrideGlobalObjects: false,
  });
  await once(server, "listening").catch((error: unknown) => {
    if (codeOf(error) !== "EADDRINUSE") throw error;
    throw new InputError(`Another program has port ${port}. Choose another with \`port\`, or leave that out.`, {
      cause: error,
    });
  });
  return `http://127.0.0.1:${portOf()}/?token=${token}`;
}

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { render } from "preact-render-to-string";
import { packageFile } from "../core/package.ts";

export interface PageSection {
  readonly title: string;
  /** The data set that it is about, in a report of several. */
  readonly part?: string | undefined;
  readonly isVerdict?: boolean;
  /** Its blocks, already rendered. */
  readonly html: string;
}

export function renderPage(title: string, sections: readonly PageSection[]): string {
  const [style = "", script = ""] = ["report.css", "report.js"].map((name) =>
    readFileSync(packageFile(`assets/${name}`), "utf8").replaceAll("\r", ""),
  );
  // The page can load nothing and run only its own script, whatever a text holds.
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash("sha256", script, "base64")}'`;
  const heading = (section: PageSection): string =>
    section.part ? `${section.part}: ${section.title}` : section.title;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · coldread`}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <header>
          <p class="quiet">coldread report</p>
          <h1>{title}</h1>
        </header>
        <nav aria-label="Sections">
          {sections.map(({ title, part }, i) => (
            <>
              {part !== sections[i - 1]?.part && <strong>{part}</strong>}
              <a href={`#section-${i}`}>{title}</a>
            </>
          ))}
        </nav>
        <main>
          {sections.map((section, i) => (
            <section id={`section-${i}`} class={section.isVerdict ? "verdict" : undefined}>
              <h2>{heading(section)}</h2>
              <div dangerouslySetInnerHTML={{ __html: section.html }} />
            </section>
          ))}
        </main>
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}

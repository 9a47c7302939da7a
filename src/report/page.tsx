import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { JSX } from "preact";
import { render } from "preact-render-to-string";
import { packageFile } from "../core/package.ts";

export interface PageSection {
  readonly title: string;
  /** The data set that it is about, in a report of several. */
  readonly part?: string | undefined;
  readonly standing: "lead" | "open" | "folded";
  /** Its blocks, already rendered. */
  readonly html: string;
}

function sectionView({ title, standing, html }: PageSection): JSX.Element {
  const content = <div dangerouslySetInnerHTML={{ __html: html }} />;
  return standing === "folded" ? (
    <details class="section">
      <summary>{title}</summary>
      {content}
    </details>
  ) : (
    <section class={standing}>
      <h2>{title}</h2>
      {content}
    </section>
  );
}

export function renderPage(title: string, sections: readonly PageSection[]): string {
  const [style = "", script = ""] = ["report.css", "report.js"].map((name) =>
    readFileSync(packageFile(`assets/${name}`), "utf8").replaceAll("\r", ""),
  );
  // The page can load nothing and run only its own script, whatever a text holds.
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash("sha256", script, "base64")}'`;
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
        <main>
          {sections.map((section, i) => (
            <>
              {section.part !== undefined && section.part !== sections[i - 1]?.part && (
                <h2 class="part">{section.part}</h2>
              )}
              {section.standing === "folded" && sections[i - 1]?.standing !== "folded" && (
                <h2 class="details">Details</h2>
              )}
              {section.part === undefined && sections[i - 1]?.part !== undefined && (
                <h2 class="part">The whole study</h2>
              )}
              {sectionView(section)}
            </>
          ))}
        </main>
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Studies } from "./studies.tsx";
import { Study } from "./study.tsx";

function App(): VNode {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const [, study, tab = ""] = /^#\/study\/([^/]+)\/?(\w*)/.exec(hash) ?? [];
  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          coldread
        </a>
        {study && <a href="#/">All studies</a>}
        <span>A research tool, not a medical device</span>
      </header>
      <main>{study ? <Study key={study} study={decodeURIComponent(study)} tab={tab} /> : <Studies />}</main>
    </>
  );
}

// The cookie has taken the token's place.
history.replaceState(null, "", `/${location.hash}`);
render(<App />, document.body);

import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useErrorBoundary, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Notice, Wording } from "../common/parts";
import type { Role } from "../types";
import { Failure, type Kind, type Setup, fetchSetup } from "./api";
import { type Choice, type Mode, addressOf, blank, choiceInAddress, isInAddress, isRunnable, isSame, kindOf, withFiles, withSides } from "./choice";
import { useDrafts } from "./drafts";
import { refusal, useDrop } from "./drop";
import { useWindowEvent } from "./events";
import { Form, withFieldLinks } from "./field";
import { Chooser, submitForm } from "./form";
import { useSides } from "./lookups";
import { Result } from "./results";
import { type Run, useRuns } from "./runs";
import { BadLink, Cancelled, Failed, Idle, Running } from "./states";

const tabs: Record<Kind, string> = { table: "Tables", data: "Databases", schema: "Schemas" };

export function App() {
  const [setup, setSetup] = useState<Setup | Failure>();
  function load(): void {
    setSetup(undefined);
    fetchSetup().then(setSetup, setSetup);
  }
  useEffect(load, []);
  if (setup && !(setup instanceof Failure)) return <Comparisons setup={setup} />;
  return <Frame><div id="result">{setup ? <Failed failure={setup} retry={load} /> : <p class="muted">Loading…</p>}</div></Frame>;
}

function Frame({ nav, children }: { nav?: ComponentChildren; children: ComponentChildren }) {
  return <><header class="masthead"><a class="brand" href="./">sqlparity</a>{nav}</header><main>{children}</main></>;
}

/** The form holds a draft, and a run holds the choice that it was started with. Only Compare, or the address, makes one of the other. */
function Comparisons({ setup: { catalog, forms } }: { setup: Setup }) {
  const { draft, draftFor, show, edit } = useDrafts();
  const { runs, start, settle } = useRuns();
  const [dropRefusal, setDropRefusal] = useState("");
  const kind = kindOf(draft.mode);
  const [run, fields] = [runs[kind], forms[kind]];

  function compare(choice: Choice): void {
    if (!isInAddress(choice)) history.pushState(null, "", addressOf(choice));
    setDropRefusal("");
    show(choice);
    void start(choice);
  }

  function exampleOf(own: Kind): Choice | null {
    const { example } = catalog;
    return example && withSides(blank(own), { table: [example.source, example.target], data: example.databases, schema: example.schemas }[own]);
  }

  function followAddress(): void {
    const { choice, problems } = choiceInAddress(forms);
    const earlier = runs[kindOf(choice.mode)];
    // Back from an opened table, or from another tab, finds the result and the form as they were.
    if (earlier && isInAddress(earlier.choice)) return show(draftFor(kindOf(choice.mode) === kind ? draft.mode : choice.mode));
    // The address of a tab that was never run lacks what was typed there.
    if (!earlier && kindOf(choice.mode) !== kind && Object.keys(draftFor(choice.mode).values).length > 0) return show(draftFor(choice.mode));
    show(choice);
    if (problems.length === 0 && isRunnable(choice)) void start(choice);
    else settle(choice, problems.length > 0 ? { state: "bad-link", problems } : undefined);
  }

  function openTab(own: Kind): void {
    if (own === kind) return;
    const [earlier, example] = [runs[own]?.choice, exampleOf(own)];
    const next = draftFor(earlier?.mode ?? own);
    if (!earlier && example && Object.keys(next.values).length === 0) return compare(example);
    history.pushState(null, "", addressOf(earlier ?? next));
    show(next);
  }

  function takeFiles(files: File[], on?: Role): void {
    if (files.length === 0) return;
    const choice = withFiles(draftFor("table"), files, on);
    const problem = refusal(files.length, choice.files, catalog.max_upload);
    setDropRefusal(problem);
    if (!problem) (choice.files.source && choice.files.target ? compare : show)(choice);
  }

  useLayoutEffect(() => {
    const example = location.search === "" && exampleOf("table");
    if (example) history.replaceState(null, "", addressOf(example));
    followAddress();
  }, []);
  useWindowEvent("popstate", followAddress);
  useDrop(takeFiles);

  const sides = useSides(draft, fields);
  const wording = useCallback((text: string) => withFieldLinks(text, fields, forms.table), [fields]);
  // The same element is not drawn again, so that typing costs nothing under a large result.
  const outcome = useMemo(() => run && <Outcome key={run} run={run} cancel={() => settle(run.choice, { state: "cancelled" })} />, [run]);
  const stale = run?.state === "done" && !isSame(run.choice, draft);
  const nav = (
    <nav class="tabs" aria-label="Kind of comparison">
      {(Object.keys(tabs) as Kind[]).map((own) => <button type="button" id={`tab-${own}`} aria-current={own === kind && "page"} onClick={() => openTab(own)}>{tabs[own]}</button>)}
    </nav>
  );
  return (
    <Frame nav={nav}>
      <Form.Provider value={{ catalog, fields, draft, sides, edit, compare }}>
        <Wording.Provider value={wording}>
          <div id="chooser">
            <Chooser onMode={(mode: Mode) => show(draftFor(mode))} onFiles={takeFiles} />
            {dropRefusal && <p id="drop-refusal" class="notice problem" role="alert">{dropRefusal}</p>}
            <Notice id="catalog-warnings" title="Warnings from the server" sentences={catalog.warnings} />
          </div>
          <Announcement run={run} />
          {stale && <p id="stale" class="notice" role="status">The form has changed since this result. <button type="button" onClick={submitForm}>Compare again</button></p>}
          <div id="result" class={stale ? "stale" : undefined}>{outcome ?? <Idle mode={draft.mode} catalog={catalog} />}</div>
        </Wording.Provider>
      </Form.Provider>
    </Frame>
  );
}

function Outcome({ run, cancel }: { run: Run; cancel: () => void }) {
  const [error] = useErrorBoundary();
  if (error) return <Failed failure={new Failure(0, "", `the page could not draw the answer (${error})`)} />;
  switch (run.state) {
    case "running": return <Running cancel={cancel} />;
    case "cancelled": return <Cancelled />;
    case "failed": return <Failed failure={run.failure} />;
    case "bad-link": return <BadLink problems={run.problems} />;
    case "done": return <Result answer={run.answer} choice={run.choice} />;
  }
}

/** Tells a screen reader, and someone who waits in another tab. */
function Announcement({ run }: { run: Run | undefined }) {
  const [text, setText] = useState("");
  useEffect(() => {
    const heading = document.querySelector("#result h1")?.textContent ?? "";
    setText(heading);
    document.title = heading ? `${heading} · sqlparity` : "sqlparity";
  }, [run]);
  return <p id="announcement" class="unseen" role="status">{text}</p>;
}

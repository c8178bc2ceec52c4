// What stands in a result's place while there is none.

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Sentence } from "../common/parts";
import { type Catalog, type Failure, keepToken, keptToken } from "./api";
import type { Mode } from "./choice";
import { once, useWindowEvent } from "./events";
import { submitForm } from "./form";
import { Remedies } from "./remedies";

export function Panel({ state, title, children }: { state: string; title: string; children?: ComponentChildren }) {
  return <section id="state" class="card state" data-state={state}><h1>{title}</h1>{children}</section>;
}

export function Idle({ mode, catalog }: { mode: Mode; catalog: Catalog }) {
  const [offers, flags, advice] = {
    table: [catalog.tables, "--db FILE or --files DIR", "Rows are paired by the key and compared exactly."],
    model: [catalog.models, "--db FILE", "The model's table in one environment is compared with its table in the other."],
    data: [catalog.databases, "--db FILE or --files DIR", "Tables are paired by name, and all their rows are compared."],
    schema: [catalog.schemas, "--schemas DIR", "The result has what the target needs to match the source, and a script for it."],
  }[mode] as [unknown[] | null, string, string];
  if (offers?.length) return <Panel state="idle" title="Choose what to compare"><p>Pick a source and a target. {advice} Nothing is written to either side.</p></Panel>;
  return (
    <Panel state="nothing" title={mode === "table" && catalog.max_upload > 0 ? "Drop two files to compare them" : "This server offers nothing of this kind"}>
      <p>To serve some, start it with <code>{flags}</code>, or try <code>sqlparity serve --demo</code>.</p>
    </Panel>
  );
}

export function Running({ cancel }: { cancel: () => void }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const started = performance.now();
    const clock = setInterval(() => setSeconds(Math.round((performance.now() - started) / 1000)), 1000);
    return () => clearInterval(clock);
  }, []);
  useWindowEvent("keydown", (event) => event.key === "Escape" && cancel());
  return (
    <Panel state="running" title="Comparing…">
      <div class="progress" role="progressbar" aria-label="Comparing" />
      <p>Both sides are read in full.{seconds > 0 && ` ${seconds} s so far.`}</p>
      <button type="button" id="cancel" onClick={once(cancel)}>Cancel <kbd>Esc</kbd></button>
    </Panel>
  );
}

export function Cancelled() {
  const again = useRef<HTMLButtonElement>(null);
  // The focus stays in a field, if it is in one.
  useLayoutEffect(() => void (document.activeElement === document.body && again.current?.focus()), []);
  return (
    <Panel state="cancelled" title="Cancelled">
      <p>The comparison was stopped, so nothing is known about these sides.</p>
      <button type="button" id="retry" ref={again} onClick={once(submitForm)}>Run again</button>
    </Panel>
  );
}

export function BadLink({ problems }: { problems: string[] }) {
  return (
    <Panel state="error" title="This link was not run">
      {problems.map((text) => <p class="message"><Sentence text={`${text[0].toUpperCase()}${text.slice(1)}.`} /></p>)}
      <Remedies sentences={problems} button="Compare what the form shows" />
    </Panel>
  );
}

/** `retry` is given where there is no form to run. */
export function Failed({ failure, retry }: { failure: Failure; retry?: () => void }) {
  if (failure.status === 401) return <Token key={keptToken()} proceed={retry ?? submitForm} />;
  const busy = failure.status === 429;
  return (
    <Panel state={busy ? "busy" : "error"} title={busy ? "The server is busy" : "Nothing was compared"}>
      <p class="message"><Sentence text={failure.message} /></p>
      {failure.state && <p><code>{failure.state}</code></p>}
      {retry ? <button type="button" id="retry" onClick={once(retry)}>Try again</button> : <Remedies sentences={[failure.message]} choices={failure.choices} button="Try again" />}
    </Panel>
  );
}

function Token({ proceed }: { proceed: () => void }) {
  const [refused] = useState(keptToken() !== "");
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  function submit(event: Event): void {
    event.preventDefault();
    keepToken(input.current!.value.trim());
    proceed();
  }
  return (
    <Panel state={refused ? "refused" : "token"} title={refused ? "The server refused that token" : "This server needs a token"}>
      <p>Enter the token that it was started with. It is kept in this tab only, and never in the address.</p>
      <form onSubmit={submit}>
        {/* It has no name, so that no way of sending the form can put it in an address. */}
        <input id="token" ref={input} type="password" required autocomplete="off" pattern="[ -~]+" aria-label="Token" />
        <button type="submit" class="primary">Continue</button>
      </form>
    </Panel>
  );
}

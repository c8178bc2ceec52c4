import type { ComponentChildren } from "preact";
import { Section, Sentence, Tag, Verdict, usePaged } from "../common/parts";
import { type SchemaView, roles } from "../types";
import { ChangeList } from "./changes";
import { Dependents } from "./dependents";
import { BreakList, CheckList } from "./review";

/** `actions` stand beside the verdict, on the served page. */
export function SchemaResult({ view, actions }: { view: SchemaView; actions?: ComponentChildren }) {
  return (
    <>
      <Verdict view={view} actions={actions}>
        {roles.map((role) => <p><Tag tone={role} text={view[role].label} /> <span class="muted">{view[role].contents.join(", ")}</span></p>)}
      </Verdict>
      {view.gate.paste !== "" && <Section id="gate" title="The gate"><p class="lead">{view.gate.sentence}</p><pre class="lead flag paste">{view.gate.paste}</pre></Section>}
      <Sentences id="needs" title="Needed but left out" items={view.needs.map((text) => <Sentence text={text} />)} />
      <Sentences id="renames" title="Possible renames" items={view.renames.map(({ sentence, flag }) => <>{sentence} <code class="flag"><Sentence text={flag} /></code></>)} />
      <BreakList review={view.review} />
      <CheckList review={view.review} />
      {view.changes.length > 0 && <ChangeList view={view} />}
      <Dependents view={view} />
      <Sentences id="notes" title="Notes" items={view.notes.map((text) => <Sentence text={text} />)} />
    </>
  );
}

function Sentences({ id, title, items }: { id: string; title: string; items: ComponentChildren[] }) {
  const { shown, more, list } = usePaged<ComponentChildren, HTMLUListElement>(items, 20);
  return items.length > 0 && <Section id={id} title={title}><ul class="notes" ref={list}>{shown.map((item) => <li>{item}</li>)}</ul>{more}</Section>;
}

import { useMemo, useState } from "preact/hooks";
import { Check, Section, Sentence, Tag, type Tone, usePaged } from "../common/parts";
import { thousands } from "../common/words";
import type { Change, SchemaView } from "../types";
import { SideBySide, ThreeWays } from "./definition";

const changesAtFirst = 100;

/** Each is a row of toggles, one for each value that the changes have. With none pressed it admits all. */
const facets: Record<string, (change: Change, view: SchemaView) => string[]> = {
  Kind: (change) => [change.kind],
  Change: (change, view) => [actionWords(view, change.action)],
  Script: (change) => [change.placement],
  Origin: (change) => change.origin ? [change.origin] : [],
  Marked: marks,
};

/** The list of changes, under its filters. */
export function ChangeList({ view }: { view: SchemaView }) {
  const [name, setName] = useState("");
  const [pressed, setPressed] = useState<Record<string, string[]>>({});
  const [expanded, setExpanded] = useState(view.changes.length <= 3);
  // Those that the reader opened or closed, whether or not a filter hides them now.
  const [toggled, setToggled] = useState(new Map<Change, boolean>());
  const places = useMemo(() => new Map(view.changes.map((change, at) => [change, at])), [view]);

  const wanted = name.trim().toLowerCase();
  const changes = view.changes.filter((change) => change.name.toLowerCase().includes(wanted) &&
    Object.entries(pressed).every(([title, values]) => values.length === 0 || facets[title](change, view).some((each) => values.includes(each))));
  const { shown, more, list } = usePaged<Change, HTMLDivElement>(changes, changesAtFirst);
  const all = thousands(view.changes.length);

  function expandAll(open: boolean): void {
    setExpanded(open);
    setToggled(new Map());
  }
  return (
    <Section id="changes" title="Changes" aside={<>
      <span id="shown" class="muted" role="status">{changes.length === view.changes.length ? all : `${thousands(changes.length)} of ${all}`}</span>
      <span class="trailing"><Check id="expand-all" checked={expanded} onChange={expandAll}>Expand all</Check></span>
    </>}>
      <p class="lead"><Sentence text={view.script} /></p>
      <div class="filters">
        <input id="name-filter" type="search" placeholder="Filter by name" aria-label="Filter by name" spellcheck={false} value={name} onInput={(event) => setName(event.currentTarget.value)} />
        {Object.keys(facets).map((title) => <Facet view={view} title={title} pressed={pressed[title] ?? []} onChange={(values) => setPressed({ ...pressed, [title]: values })} />)}
      </div>
      <div class="changes" ref={list}>
        {shown.map((change) => (
          <ChangeItem key={places.get(change)} view={view} change={change} open={toggled.get(change) ?? expanded}
            onToggle={(open) => setToggled((before) => new Map(before).set(change, open))} />
        ))}
      </div>
      {more}
      {changes.length === 0 && <p class="nothing muted">No change meets these filters.</p>}
    </Section>
  );
}

function Facet({ view, title, pressed, onChange }: { view: SchemaView; title: string; pressed: string[]; onChange: (values: string[]) => void }) {
  const counts = useMemo(() => {
    const found = new Map<string, number>();
    for (const each of view.changes.flatMap((change) => facets[title](change, view))) found.set(each, (found.get(each) ?? 0) + 1);
    return [...found].sort(([a], [b]) => a.localeCompare(b));
  }, [view, title]);
  const toggle = (value: string): void => onChange(pressed.includes(value) ? pressed.filter((each) => each !== value) : [...pressed, value]);
  return counts.length > 0 && (
    <div class="facet" role="group" aria-label={title}>
      <span class="muted">{title}</span>
      {counts.map(([value, count]) => (
        <button type="button" class="chip" aria-pressed={pressed.includes(value)} data-value={value} onClick={() => toggle(value)}>
          {value} <span class="muted">{thousands(count)}</span>
        </button>
      ))}
    </div>
  );
}

function actionWords(view: SchemaView, action: string): string {
  const words: Record<string, string | undefined> = {
    add: `only in ${view.source.label}`, drop: `only in ${view.target.label}`, alter: "differs", replace: "kind differs", unknown: "not compared",
  };
  return words[action] ?? action;
}

function marks(change: Change): string[] {
  const { conflict, kept, destructive, approved, cautions: caution, cosmetic } = change;
  return Object.entries({ conflict, kept, destructive, approved, caution, cosmetic }).flatMap(([mark, has]) => has ? [mark] : []);
}

const actionTones: Record<string, Tone | undefined> = { add: "source", drop: "target", unknown: "danger" };

export function ActionTag({ view, action }: { view: SchemaView; action: string }) {
  return <Tag tone={actionTones[action] ?? "changed"} text={actionWords(view, action)} />;
}

function ChangeItem({ view, change, open, onToggle }: { view: SchemaView; change: Change; open: boolean; onToggle: (open: boolean) => void }) {
  const details = change.details.filter((detail) => detail !== actionWords(view, change.action));
  const shownMarks = marks(change).filter((mark) => mark !== "caution" || !change.destructive && change.placement === "runs now");
  const body = useMemo(() => open && <ChangeBody view={view} change={change} said={change.definition ? details : change.details} />, [open, change]);
  return (
    <details class="change" open={open} onToggle={({ currentTarget }) => currentTarget.open !== open && onToggle(currentTarget.open)}>
      <summary>
        <span class="kind muted">{change.kind}</span>
        <span class="subject"><code>{change.name}</code><span class="gist muted">{details.join("; ")}</span></span>
        <span class="marks">
          {shownMarks.map((mark) => <Tag tone={mark === "destructive" || mark === "conflict" ? "danger" : "plain"} text={mark} />)}
          <ActionTag view={view} action={change.action} />
        </span>
        <span class={change.cautions ? "placement" : "placement muted"} title="What the script does about it">{change.placement}</span>
        {change.cautions && <span class="why muted">{change.cautions.join(" ")}</span>}
      </summary>
      {body}
    </details>
  );
}

function ChangeBody({ view, change, said }: { view: SchemaView; change: Change; said: string[] }) {
  return (
    <div class="change-body">
      {said.length > 0 && <ul>{said.map((detail) => <li>{detail}</li>)}</ul>}
      {change.cautions && (
        <div class="notice"><h3>This change {change.placement}</h3><ul>{change.cautions.map((caution) => <li><Sentence text={caution} /></li>)}</ul></div>
      )}
      {change.versions?.map((versions) => <div class="scroll"><ThreeWays view={view} versions={versions} /></div>)}
      {change.definition && !change.conflict && <div class="scroll"><SideBySide view={view} definition={change.definition} /></div>}
      <p class="muted">Fingerprint: <code class="flag">{change.fingerprint}</code></p>
    </div>
  );
}

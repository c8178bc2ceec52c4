import { useMemo, useState } from "preact/hooks";
import { Check, Section, Sentence, Tag, type Tone, usePaged } from "../common/parts";
import { counted, thousands } from "../common/words";
import { type Change, type Detail, type SchemaView, roles } from "../types";
import { SideBySide, ThreeWays } from "./definition";
import { Facet, type Pressed, actionWords, facets, marks, narrowed, placements } from "./filter";

const changesAtFirst = 100;

/** The list of changes, under its filters. */
export function ChangeList({ view }: { view: SchemaView }) {
  const [name, setName] = useState("");
  const [pressed, setPressed] = useState<Pressed>({});
  const [expanded, setExpanded] = useState(view.changes.length <= 3);
  // Those that the reader opened or closed, whether or not a filter hides them now.
  const [toggled, setToggled] = useState(new Map<Change, boolean>());
  const places = useMemo(() => new Map(view.changes.map((change, at) => [change, at])), [view]);

  const changes = useMemo(() => narrowed(view, name, pressed), [view, name, pressed]);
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
          <ChangeItem key={places.get(change)} view={view} change={change} only={pressed.Script} open={toggled.get(change) ?? expanded}
            onToggle={(open) => setToggled((before) => new Map(before).set(change, open))} />
        ))}
      </div>
      {more}
      {changes.length === 0 && <p class="nothing muted">No change meets these filters.</p>}
    </Section>
  );
}

const actionTones: Record<string, Tone | undefined> = { add: "source", drop: "target", unknown: "danger" };
const placementTones: Record<string, Tone | undefined> = { "runs now": "good", "waits for review": "changed", "needs a person": "danger" };

export function ActionTag({ view, action }: { view: SchemaView; action: string }) {
  return <Tag tone={actionTones[action] ?? "changed"} text={actionWords(view, action)} />;
}

/** `only` has the placements that the filter asks for. */
interface Props { view: SchemaView; change: Change; only?: string[] }

function ChangeItem({ view, change, only, open, onToggle }: Props & { open: boolean; onToggle: (open: boolean) => void }) {
  // The tag says it already.
  const news = change.details.filter(({ text }) => !roles.some((role) => text === `only in ${view[role].label}`));
  const details = open && !change.definition ? change.details : news;
  const wanted = details.filter(({ placement }) => !only?.length || only.includes(placement ?? change.placement));
  const [worst, ...others] = placements(change);
  const mixed = others.some((placement) => placement !== "needs no step");
  const gist = wanted.map(({ text, placement }) => mixed && placement ? `${text} (${placement})` : text);
  const shownMarks = marks(change).filter((mark) => mark !== "caution" || !change.destructive && change.placement === "runs now");
  const body = useMemo(() => open && <ChangeBody view={view} change={change} said={wanted} hidden={details.length - wanted.length} />, [open, change, only]);
  return (
    <details class="change" open={open} onToggle={({ currentTarget }) => currentTarget.open !== open && onToggle(currentTarget.open)}>
      <summary>
        <span class="kind muted">{change.kind}</span>
        <span class="subject"><code>{change.name}</code><span class="gist muted">{gist.join("; ")}</span></span>
        <span class="marks">
          {shownMarks.map((mark) => <Tag tone={mark === "destructive" || mark === "conflict" ? "danger" : "plain"} text={mark} />)}
          <ActionTag view={view} action={change.action} />
        </span>
        <span class={change.cautions ? "placement" : "placement muted"} title="What the script does about it">
          {worst}{others.includes("runs now") && <small class="muted">part runs now</small>}
        </span>
        {change.cautions && <span class="why muted">{change.cautions.join(" ")}</span>}
      </summary>
      {body}
    </details>
  );
}

function ChangeBody({ view, change, said, hidden }: Props & { said: Detail[]; hidden: number }) {
  const cautions = change.cautions?.filter((caution) => !change.details.some(({ reasons }) => reasons?.includes(caution))) ?? [];
  return (
    <div class="change-body">
      {said.length > 0 && <ul class="details">{said.map((detail) => <DetailItem detail={detail} />)}</ul>}
      {hidden > 0 && <p class="muted">The filter hides {counted(hidden, "more part")} of this change.</p>}
      {cautions.length > 0 && (
        <div class="notice"><h3>This change {change.placement}</h3><ul>{cautions.map((caution) => <li><Sentence text={caution} /></li>)}</ul></div>
      )}
      {change.versions?.map((versions) => <div class="panes"><ThreeWays view={view} versions={versions} /></div>)}
      {change.definition && !change.conflict && <div class="panes"><SideBySide view={view} definition={change.definition} /></div>}
      <p class="muted">Fingerprint: <code class="flag">{change.fingerprint}</code></p>
    </div>
  );
}

function DetailItem({ detail: { text, placement, reasons } }: { detail: Detail }) {
  return (
    <li>
      {placement && <Tag tone={placementTones[placement] ?? "plain"} text={placement} />}
      <div><p class="what">{text}</p>{reasons?.map((reason) => <p class="muted"><Sentence text={reason} /></p>)}</div>
    </li>
  );
}

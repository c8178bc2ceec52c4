import { Section, Tag, type Tone, usePaged } from "../common/parts";
import { usePrinting } from "../common/print";
import { Identifier } from "../common/value";
import { counted, percent, shortName, thousands } from "../common/words";
import { type Column, type RowsView, roles } from "../types";
import { Apply } from "./apply";
import { type Focus, columnName } from "./reader";

interface ColumnChange { tone: Tone; label: string; name: string; source?: string; target?: string }

function columnChanges(view: RowsView, column: Column): ColumnChange[] {
  const both = { name: columnName(column), source: column.source?.type, target: column.target?.type };
  const changes: ColumnChange[] = [];
  if (column.not_compared) changes.push({ ...both, tone: "danger", label: "not compared" });
  else if (column.retyped) changes.push({ ...both, tone: "changed", label: "type differs" });
  for (const role of roles) {
    const own = column[role];
    if (own?.only) changes.push({ tone: role, label: `only in ${shortName(view, role)}`, name: own.name, [role]: own.type });
  }
  return changes;
}

export function SchemaChanges({ view }: { view: RowsView }) {
  const changes = view.columns.flatMap((column) => columnChanges(view, column));
  const { shown, more, list } = usePaged<ColumnChange, HTMLTableSectionElement>(changes, 8);
  const printing = usePrinting();
  const leftOut = view.ignored.length > 0 && (
    <details id="left-out" open={printing}><summary>{counted(view.ignored.length, "column")} left out</summary><code>{view.ignored.join(", ")}</code></details>
  );
  if (changes.length === 0) return <Section id="schema" title="Schema" aside={leftOut ? "No difference in the columns in scope." : "No difference."}>{leftOut}</Section>;
  return (
    <Section id="schema" title="Schema" aside={counted(changes.length, "column")}>
      <div class="scroll" tabindex={0} role="group" aria-label="Columns that differ">
        <table class="list">
          <thead><tr>{["Column", "Change", ...roles.map((role) => shortName(view, role))].map((title) => <th scope="col">{title}</th>)}</tr></thead>
          <tbody ref={list}>
            {shown.map((change) => (
              <tr>
                <th scope="row"><Identifier name={change.name} /></th>
                <td><Tag tone={change.tone} text={change.label} /></td>
                {roles.map((role) => <td class="type">{change[role] ?? "—"}</td>)}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
      {view.renames.map((value) => <p class="renames">Renamed? <Apply parameter="map_column" value={value} action="Compare" /></p>)}
      {leftOut}
    </Section>
  );
}

export interface Part { tone: string; label: string; count: number }

/** A bar that is split among its parts. */
export function Stack({ parts }: { parts: Part[] }) {
  const total = parts.reduce((sum, part) => sum + part.count, 0);
  return (
    <span class="stack" aria-hidden="true">
      {parts.filter((part) => part.count > 0).map((part) => (
        <span class={`fill ${part.tone}`} title={`${thousands(part.count)} ${part.label}`} style={{ flexGrow: part.count / total * 1000 }} />
      ))}
    </span>
  );
}

export function RowCounts({ view }: { view: RowsView }) {
  const parts: Part[] = [
    { tone: "matching", label: "matching", count: view.matching },
    ...view.columns.some((column) => column.key) ? [{ tone: "changed", label: "changed", count: view.changed }] : [],
    ...roles.map((role) => ({ tone: role, label: `only in ${shortName(view, role)}`, count: view[role].only })),
  ];
  const total = parts.reduce((sum, part) => sum + part.count, 0);
  if (total === 0) return <Section id="counts" title="Rows" aside="Neither side has a row." />;
  return (
    <Section id="counts" title="Rows">
      <Stack parts={parts} />
      <dl class="figures">
        {parts.map((part) => (
          <div class={part.count === 0 ? "muted" : undefined}>
            <dt><span class={`swatch fill ${part.tone}`} />{part.label}</dt>
            <dd><strong>{thousands(part.count)}</strong> <span class="muted">{percent(part.count, total)}</span></dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

export function MatchRates({ view, focus, onFocus }: { view: RowsView; focus: Focus; onFocus: (focus: Focus) => void }) {
  const pairs = view.matching + view.changed;
  const columns = view.columns.filter((column) => column.compared && !column.key).sort((a, b) => b.changed - a.changed);
  const { shown, more, list } = usePaged<Column, HTMLUListElement>(columns, 8);
  if (pairs === 0 || columns.length === 0 || !view.columns.some((column) => column.key)) return null;

  function rate(column: Column) {
    const cells = (
      <>
        <Identifier name={columnName(column)} />
        <Stack parts={[{ tone: "matching", label: "matching", count: pairs - column.changed }, { tone: "changed", label: "changed", count: column.changed }]} />
        <span class="number">{percent(pairs - column.changed, pairs)}</span>
        <span class="number muted">{column.changed > 0 && `${thousands(column.changed)} changed`}</span>
      </>
    );
    if (column.changed === 0) return <li><div class="rate">{cells}</div></li>;
    const opened = column === focus.column;
    return <li><button type="button" class="rate" aria-pressed={opened} data-column={columnName(column)} onClick={() => onFocus(opened ? {} : { column })}>{cells}</button></li>;
  }
  const differing = columns.filter((column) => column.changed > 0).length;
  return (
    <Section id="rates" title="Match by column" aside={`${thousands(differing)} of ${thousands(columns.length)} changed, in ${counted(pairs, "paired row")}`}>
      <ul class="rates" ref={list}>{shown.map(rate)}</ul>
      {more}
    </Section>
  );
}

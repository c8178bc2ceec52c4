import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Notice, Tag, Verdict } from "../common/parts";
import { counted } from "../common/words";
import { type Column, type RowsView, roles } from "../types";
import { Causes } from "./causes";
import { Differences } from "./differences";
import { Groups, Sums } from "./impact";
import { type Focus, type RowReader, columnName, countOf, sampleReader } from "./reader";
import { MatchRates, RowCounts, SchemaChanges } from "./summary";

/** All but the view is what only the served page has. */
interface Props {
  view: RowsView;
  read?: RowReader;
  /** These stand beside the verdict, and under the warnings. */
  actions?: ComponentChildren;
  remedies?: ComponentChildren;
  /** The name of a column to start in, and what hears of another. */
  column?: string;
  onColumn?: (name: string | undefined) => void;
}

export function RowsResult({ view, read, actions, remedies, column, onColumn }: Props) {
  const [focus, setFocus] = useState<Focus>({ column: findColumn(view, column) });
  const sample = useMemo(() => sampleReader(view), [view]);
  // The sums go under the shorter half.
  const manyColumns = view.columns.length > 6;

  function narrow(to: Focus): void {
    setFocus(to);
    onColumn?.(to.column && columnName(to.column));
  }
  function narrowAndShow(to: Focus): void {
    narrow(to);
    document.getElementById("differences-title")?.focus({ preventScroll: true });
    document.getElementById("differences")?.scrollIntoView({ block: "nearest" });
  }
  return (
    <>
      <Verdict view={view} actions={actions}>
        {roles.map((role) => (
          <p>
            <Tag tone={role} text={view[role].label} /> {view[role].name !== view[role].label && <code>{view[role].name}</code>}{" "}
            <span class="muted">{counted(view[role].rows, "row")}</span>
          </p>
        ))}
      </Verdict>
      {column && !focus.column && !findColumn(view, column) && <Notice id="link-unmet" title="The link names no compared column" sentences={[`The changes in every column are shown, not those in "${column}".`]} />}
      <Notice id="warnings" title="Warnings" sentences={view.warnings} />
      {remedies}
      <Causes view={view} focus={focus} onFocus={narrowAndShow} hasRows={(cause) => !!(read ?? cause.sample)} />
      <div class="overview">
        <div><SchemaChanges view={view} /><RowCounts view={view} />{manyColumns && <Sums view={view} />}</div>
        <div><MatchRates view={view} focus={focus} onFocus={narrowAndShow} />{!manyColumns && <Sums view={view} />}</div>
      </div>
      <Groups view={view} />
      {countOf(view, {}) > 0 && <Differences view={view} read={read ?? sample} focus={focus} onFocus={narrow} />}
    </>
  );
}

function findColumn(view: RowsView, name: string | undefined): Column | undefined {
  const compared = name === undefined ? [] : view.columns.filter((each) => each.compared);
  return compared.find((each) => columnName(each) === name) ??
    compared.find((each) => [each.source, each.target].some((side) => side?.name.toLowerCase() === name?.toLowerCase()));
}

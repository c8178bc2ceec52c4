import { useEffect, useMemo, useState } from "preact/hooks";
import { Check, Section, Sentence } from "../common/parts";
import { usePrinting } from "../common/print";
import { Identifier } from "../common/value";
import { counted, shortName, thousands } from "../common/words";
import { type Column, type RowsView, roles } from "../types";
import { Apply } from "./apply";
import { Gap, GridHead, GridRow, type Layout } from "./grid";
import { PrintedGrid } from "./printed";
import { type Focus, type Kind, type RowQuery, type RowReader, columnName, countOf } from "./reader";
import { useWindow } from "./window";

const typingPause = 200;

interface Props { view: RowsView; read: RowReader; focus: Focus; onFocus: (focus: Focus) => void }

/** The differing rows, to scroll through, sort and search. */
export function Differences({ view, read, focus, onFocus }: Props) {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed);
  const [order, setOrder] = useState<Pick<RowQuery, "sort" | "descending">>({});
  const [chosenWidth, setChosenWidth] = useState<boolean>();
  const query = useMemo(() => ({ ...focus, ...order, search }), [focus, order, search]);
  const { box, shown, status, above, below, goTo, onScroll } = useWindow(read, query);
  const printing = usePrinting();

  // Unchanged columns give context, but must not push a changed one out of sight.
  const fits = useMemo(() => roughWidth(view) < document.getElementById("result")!.clientWidth, [view]);
  const unpaired = shown?.rows.every((row) => !row.source || !row.target) ?? view.changed === 0;
  const everyColumn = chosenWidth ?? (fits || !!search || unpaired);
  const opened = focus.column ?? view.columns.find((column) => columnName(column) === focus.cause?.column && !column.key);
  const layout = useMemo(() => arrange(view, opened, everyColumn), [view, opened, everyColumn]);
  // The same element is not drawn again, so that scrolling and typing cost little.
  const lines = useMemo(() => shown?.rows.map((row, n) => (
    <GridRow key={JSON.stringify([shown.start + n, row])} layout={layout} row={row} place={shown.start + n} />
  )), [shown, layout]);

  function sortBy(sort: Column): void {
    setOrder(order.sort !== sort ? { sort } : order.descending ? {} : { sort, descending: true });
  }
  return (
    <Section id="differences" title="Differing rows" aside={<>
      <span id="row-count" class="muted" role="status">{shown ? describe(shown.total, countOf(view, shown.query), shown.query.search) : status === "loading" && "Loading…"}</span>
      <span class="trailing">
        {view.columns.some((column) => !column.key && column.changed === 0) &&
          <Check id="every-column" checked={everyColumn} onChange={setChosenWidth}>Show all {counted(view.columns.length, "column")}</Check>}
      </span>
    </>}>
      <div class="toolbar">
        <Kinds view={view} focus={focus} onFocus={onFocus} />
        {focus.column && (
          <button type="button" id="close-column" class="chip" aria-pressed="true" title="Show the changes in every column" onClick={() => onFocus({})}>
            changed in <Identifier name={columnName(focus.column)} /><span aria-hidden="true"> ×</span>
          </button>
        )}
        {focus.cause && (
          <>
            <button type="button" id="close-cause" class="chip" aria-pressed="true" title="Show the rows of every cause" onClick={() => onFocus({})}>
              {focus.cause.sentence}<span aria-hidden="true"> ×</span>
            </button>
            {focus.cause.rule && <Apply parameter="rule" value={focus.cause.rule} action="Accept" />}
          </>
        )}
        <input id="row-search" type="search" placeholder="Search the values" aria-label="Search the values" value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        {shown && shown.total > shown.rows.length && <GoTo total={shown.total} goTo={goTo} />}
      </div>
      {status instanceof Error && <p class="notice problem" role="alert"><Sentence text={status.message} /> <button type="button" class="link" onClick={() => goTo(0)}>Try again</button></p>}
      {printing && shown && <PrintedGrid layout={layout} read={read} shown={shown} />}
      <div ref={box} class="scroll tall" tabindex={0} role="group" aria-label="Differing rows" aria-busy={status === "loading"} onScroll={onScroll}>
        <table class="grid">
          <GridHead layout={layout} query={query} onSort={sortBy} />
          <Gap height={above} />
          {lines}
          <Gap height={below} />
        </table>
      </div>
    </Section>
  );
}

function Kinds({ view, focus, onFocus }: Omit<Props, "read">) {
  const kinds: [Kind, string][] = [["changed", "changed"], ["source_only", `only in ${shortName(view, "source")}`], ["target_only", `only in ${shortName(view, "target")}`]];
  const present = kinds.filter(([kind]) => countOf(view, { kind }) > 0);
  return present.length > 1 && (
    <div class="facet" role="group" aria-label="Kind of difference">
      {[[undefined, "all"] as const, ...present].map(([kind, label]) => (
        <button type="button" class="chip" data-kind={kind ?? "all"} aria-pressed={focus.kind === kind && !focus.column && !focus.cause} onClick={() => onFocus({ kind })}>
          {label} <span class="muted">{thousands(countOf(view, { kind }))}</span>
        </button>
      ))}
    </div>
  );
}

function GoTo({ total, goTo }: { total: number; goTo: (row: number) => void }) {
  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    const row = Number(event.currentTarget.value.replace(/\D/g, ""));
    if (event.key === "Enter" && row > 0) goTo(Math.min(row, total) - 1);
  }
  return <input id="go-to-row" inputmode="numeric" placeholder="Go to row" aria-label="Go to row" onKeyDown={onKeyDown} />;
}

/** Follows a text once the typing pauses. */
function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), typingPause);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

function describe(shown: number, all: number, search: string): string {
  if (search) return `${counted(shown, "row")} found`;
  if (shown >= all) return counted(shown, "row");
  return shown === 0 ? `${counted(all, "row")}, none of them in the sample` : `${thousands(shown)} of ${counted(all, "row")}`;
}

function arrange(view: RowsView, opened: Column | undefined, everyColumn: boolean): Layout {
  const where = (test: (column: Column) => boolean): number[] => view.columns.flatMap((column, at) => test(column) ? [at] : []);
  const rest = where((column) => !column.key && column !== opened && (everyColumn || column.changed > 0));
  return { view, keys: where((column) => column.key), others: [...where((column) => column === opened), ...rest] };
}

/** Estimates the pixels that all the columns would take, without the cost of laying them out. */
function roughWidth(view: RowsView): number {
  const [perCharacter, padding, sideLabels] = [7.5, 28, 130];
  const widths = view.columns.map((column, at) => Math.max(columnName(column).length,
    ...view.sample.slice(0, 50).flatMap((row) => roles.map((role) => row[role]?.[at]?.length ?? 0))));
  return widths.reduce((sum, width) => sum + width * perCharacter + padding, sideLabels);
}

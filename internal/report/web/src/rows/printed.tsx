// The differing rows on paper, where nothing scrolls.

import { counted, thousands } from "../common/words";
import { type Difference, roles } from "../types";
import { GridHead, GridRow, type Layout } from "./grid";
import { type RowQuery, type RowReader, columnName } from "./reader";
import type { Shown } from "./window";

// In characters of the printed grid, on the narrower of A4 and Letter.
const paperWidth = 120;
const sideWidth = 20;
const widestColumn = 44;
const padding = 3;

/** A table for each few columns, each with the key. A server's rows cannot be fetched in time, so of those it has the ones in the window. */
export function PrintedGrid({ layout, read, shown }: { layout: Layout; read: RowReader; shown: Shown }) {
  const all = read.all?.(shown.query);
  const [rows, start] = all ? [all, 0] : [shown.rows, shown.start];
  const bands = divide(layout, rows);
  return (
    <div class="printed">
      {rows.length < shown.total && <p class="muted">Rows {thousands(start + 1)} to {thousands(start + rows.length)} of {thousands(shown.total)}. The download has them all.</p>}
      {bands.map((others, at) => (
        <Band layout={{ ...layout, others }} query={shown.query} rows={rows} caption={bands.length > 1 ? `Part ${at + 1} of ${bands.length}: ${counted(others.length, "column")}` : ""} />
      ))}
    </div>
  );
}

function Band({ layout, query, rows, caption }: { layout: Layout; query: RowQuery; rows: Difference[]; caption: string }) {
  return (
    <table class="grid">
      {caption && <caption class="muted">{caption}</caption>}
      <GridHead layout={layout} query={query} />
      {rows.map((row, place) => <GridRow layout={layout} row={row} place={place} />)}
    </table>
  );
}

function divide({ view, keys, others }: Layout, rows: Difference[]): number[][] {
  const widthOf = (at: number): number => padding + Math.min(widestColumn,
    rows.reduce((widest, row) => Math.max(widest, ...roles.map((role) => row[role]?.[at]?.length ?? 5)), columnName(view.columns[at]).length));
  const room = paperWidth - sideWidth - keys.reduce((sum, at) => sum + widthOf(at), 0);
  const bands: number[][] = [[]];
  let used = 0;
  for (const at of others) {
    const width = widthOf(at);
    if (used > 0 && used + width > room) [used, bands[bands.length]] = [0, []];
    bands[bands.length - 1].push(at);
    used += width;
  }
  return bands;
}

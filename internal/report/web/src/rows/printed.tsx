// The differing rows on paper, where nothing scrolls.

import { counted, thousands } from "../common/words";
import { type Column, type Difference, roles } from "../types";
import { GridHead, GridRow, type Layout } from "./grid";
import { type RowReader, columnName } from "./reader";
import type { Shown } from "./window";

// In characters of the printed grid, on the narrower of A4 and Letter.
const paperWidth = 120;
const sideWidth = 18;
const narrowestColumn = 7;
const widestColumn = 44;
const padding = 3;

/** A table for each few columns, each with the key. A server's rows cannot be fetched in time, so of those it has the ones in the window. */
export function PrintedGrid({ layout, read, shown }: { layout: Layout; read: RowReader; shown: Shown }) {
  const all = read.all?.(shown.query);
  const [rows, start] = all ? [all, 0] : [shown.rows, shown.start];
  const widthsOf = (columns: number[]): number[] => columns.map((at) => widthOf(layout.view.columns[at], at, rows));
  const fixed = [...widthsOf(layout.keys), sideWidth];
  const bands = divide(layout.others, widthsOf(layout.others), paperWidth - sum(fixed));

  function band(others: number[], at: number) {
    const widths = [...fixed, ...widthsOf(others)];
    // Long values take the room that is left.
    const wide = widths.filter((width) => width === widestColumn).length;
    const spare = wide && Math.max(paperWidth - sum(widths), 0) / wide;
    const share = (width: number): string => `${100 * (width === widestColumn ? width + spare : width) / Math.max(paperWidth, sum(widths))}%`;
    return (
      <table class="grid">
        {bands.length > 1 && <caption class="muted">Part {at + 1} of {bands.length}: {counted(others.length, "column")}</caption>}
        <colgroup>{widths.map((width) => <col style={{ width: share(width) }} />)}<col /></colgroup>
        <GridHead layout={{ ...layout, others }} query={shown.query} />
        {rows.map((row, place) => <GridRow layout={{ ...layout, others }} row={row} place={place} />)}
      </table>
    );
  }
  return (
    <div class="printed">
      {rows.length < shown.total && <p class="muted">Rows {thousands(start + 1)} to {thousands(start + rows.length)} of {thousands(shown.total)}. The download has them all.</p>}
      {bands.map(band)}
    </div>
  );
}

const sum = (widths: number[]): number => widths.reduce((a, b) => a + b, 0);

function widthOf(column: Column, at: number, rows: Difference[]): number {
  const longest = rows.reduce((most, row) => Math.max(most, ...roles.map((role) => row[role]?.[at]?.length ?? 0)), Math.max(columnName(column).length + (column.key ? " key".length : 0), narrowestColumn));
  return Math.min(longest + padding, widestColumn);
}

function divide(columns: number[], widths: number[], room: number): number[][] {
  const bands: number[][] = [[]];
  let used = 0;
  columns.forEach((column, at) => {
    if (used > 0 && used + widths[at] > room) {
      bands.push([]);
      used = 0;
    }
    bands[bands.length - 1].push(column);
    used += widths[at];
  });
  return bands;
}

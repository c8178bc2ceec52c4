// Where the grid gets its rows: from a result's own sample, or on the served page from all that the server keeps.

import type { Cause, Column, Difference, RowsView } from "../types";

export type Kind = "changed" | "source_only" | "target_only";

/** Which differences are shown. */
export interface Focus { kind?: Kind; column?: Column; cause?: Cause }
export interface RowQuery extends Focus { search: string; sort?: Column; descending?: boolean }

/** Some of the `total` rows that meet a query. */
export interface RowPage { total: number; rows: Difference[] }
export interface RowReader {
  (query: RowQuery, offset: number, limit: number, signal: AbortSignal): Promise<RowPage>;
  /** A reader that has the rows at hand gives them at once, for printing. */
  all?: (query: RowQuery) => Difference[];
}

/** The name by which the server knows a column. */
export function columnName(column: Column): string {
  return (column.source ?? column.target)?.name ?? "";
}

export function kindOf(row: Difference): Kind {
  if (row.source && row.target) return "changed";
  return row.source ? "source_only" : "target_only";
}

/** Counts the differences in focus, of which a reader may have only some. */
export function countOf(view: RowsView, { kind, column, cause }: Focus): number {
  const counts = { changed: view.changed, source_only: view.source.only, target_only: view.target.only };
  return cause?.rows ?? column?.changed ?? (kind ? counts[kind] : counts.changed + counts.source_only + counts.target_only);
}

export function sampleReader(view: RowsView): RowReader {
  const all: Difference[] = [
    ...view.sample,
    ...view.source.sample.map((source) => ({ source, target: null, differing: [] })),
    ...view.target.sample.map((target) => ({ source: null, target, differing: [] })),
  ];
  function select({ kind, column, cause, search, sort, descending }: RowQuery): Difference[] {
    const wanted = search.toLowerCase();
    const rows = (cause?.sample ?? all).filter((row) => (!kind || kindOf(row) === kind) && (!column || row.differing.includes(view.columns.indexOf(column))) &&
      (!wanted || [...row.source ?? [], ...row.target ?? []].some((text) => text?.toLowerCase().includes(wanted))));
    return sort ? rows.sort(byColumn(sort, view.columns.indexOf(sort), descending ? -1 : 1)) : rows;
  }
  const read: RowReader = async (query, offset, limit) => {
    const rows = select(query);
    return { total: rows.length, rows: rows.slice(offset, offset + limit) };
  };
  return Object.assign(read, { all: select });
}

/** NULLs come last, as on the server. */
function byColumn(column: Column, at: number, direction: number) {
  const { numeric } = (column.source ?? column.target)!;
  return (...pair: [Difference, Difference]): number => {
    const [a, b] = pair.map((row) => row.source?.[at] ?? row.target?.[at] ?? null);
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return direction * (numeric && Number(a) - Number(b) || Number(a > b) - Number(a < b));
  };
}

import type { ComponentChildren } from "preact";
import { Tag } from "../common/parts";
import { Identifier, Value } from "../common/value";
import { shortName } from "../common/words";
import { type Column, type Difference, type Role, type RowsView, roles } from "../types";
import { type RowQuery, columnName, kindOf } from "./reader";

export interface Layout {
  view: RowsView;
  /** Positions in the view's columns. The side's name stands between the two lists. */
  keys: number[];
  others: number[];
}

export function GridHead({ layout: { view, keys, others }, query, onSort }: { layout: Layout; query: RowQuery; onSort?: (column: Column) => void }) {
  function heading(at: number): ComponentChildren {
    const column = view.columns[at];
    const order = query.sort === column ? (query.descending ? "descending" : "ascending") : undefined;
    const name = <Identifier name={columnName(column)} />;
    const remark = remarkOn(view, column);
    return (
      <th key={at} scope="col" class={shapeOf(column)} aria-sort={order}>
        {onSort ? <button type="button" class="sort" title={`Sort by this ${(column.source ?? column.target)?.type}`} onClick={() => onSort(column)}>{name}</button> : name}
        {remark && <small>{remark}</small>}
      </th>
    );
  }
  return (
    <thead>
      <tr>
        {keys.map(heading)}
        <th scope="col"><span class="unseen">Side</span></th>
        {others.map(heading)}
      </tr>
    </thead>
  );
}

/** One difference: a line for each side that has the row. `place` counts from 0. */
export function GridRow({ layout: { view, keys, others }, row, place }: { layout: Layout; row: Difference; place: number }) {
  const sides = roles.filter((role) => row[role]);
  return (
    <tbody data-row={place + 1} data-kind={kindOf(row)}>
      {sides.map((role, line) => (
        <tr key={role} class={role}>
          {line === 0 && keys.map((at) => <th key={at} scope="rowgroup" rowspan={sides.length} class="key"><Value text={row[role]![at]} unpaired={sides.length === 1} /></th>)}
          <th scope="row" class="side" title={view[role].label}><Tag tone={role} text={(sides.length === 2 ? "" : "only in ") + shortName(view, role)} /></th>
          {others.map((at) => <Cell key={at} column={view.columns[at]} row={row} at={at} role={role} />)}
        </tr>
      ))}
    </tbody>
  );
}

function Cell({ column, row, at, role }: { column: Column; row: Difference; at: number; role: Role }) {
  const shape = shapeOf(column);
  if (!column[role]) return <td class={`${shape} absent`} title="This side has no such column" />;
  const [text, other] = [row[role]![at], row[role === "source" ? "target" : "source"]?.[at]];
  if (!row.differing.includes(at)) return <td class={column.compared && other !== undefined ? `${shape} same` : shape}><Value text={text} /></td>;
  return <td class={`${shape} differs`}><span class="unseen">changed: </span><Value text={text} other={other} /></td>;
}

/** The space of the rows that are not drawn. */
export function Gap({ height }: { height: number }) {
  return height > 0 && <tbody class="gap" aria-hidden="true"><tr><td style={{ height: `${height}px` }} /></tr></tbody>;
}

function remarkOn(view: RowsView, column: Column): string {
  if (column.key) return "key";
  if (column.not_compared) return "not compared";
  if (!column.source || !column.target) return `only in ${shortName(view, column.source ? "source" : "target")}`;
  return column.source.name === column.target.name ? "" : `${column.target.name} in ${shortName(view, "target")}`;
}

function shapeOf(column: Column): string {
  if (column.key) return "key";
  return (column.source ?? column.target)?.numeric ? "number" : "text";
}

import { Section, usePaged } from "../common/parts";
import { thousands } from "../common/words";
import type { Cause, DataTable } from "../types";

interface Entry { table: DataTable; cause: Cause }

/** The causes that explain something in any table, largest first. Each leads to its table. */
export function TableCauses({ tables, linkTo }: { tables: DataTable[]; linkTo: (table: string) => string }) {
  const entries = tables.flatMap((table) => table.rows?.causes.filter(({ kind }) => kind !== "unexplained").map((cause) => ({ table, cause })) ?? []);
  const { shown, more, list } = usePaged<Entry, HTMLUListElement>(entries.sort((a, b) => b.cause.rows - a.cause.rows), 5);
  return entries.length > 0 && (
    <Section id="table-causes" title="Causes">
      <ul class="causes" ref={list}>
        {shown.map(({ table, cause }) => (
          <li><span class="number count">{thousands(cause.rows)}</span><span class="cause"><a href={linkTo(table.name)}>{table.name}</a>{cause.sentence}</span></li>
        ))}
      </ul>
      {more}
    </Section>
  );
}

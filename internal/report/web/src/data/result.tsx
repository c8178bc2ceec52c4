import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Notice, Section, Tag, type Tone, Verdict, usePaged } from "../common/parts";
import { RowsResult } from "../rows/result";
import type { DataTable, DataView } from "../types";
import { TableCauses } from "./causes";
import { Lineage } from "./lineage";

const statusTones: Record<DataTable["status"], Tone> = {
  failed: "danger", different: "changed", source_only: "source", target_only: "target", incomplete: "changed", identical: "plain",
};

/** The served page draws an opened table its own way, and has remedies for the warnings. */
interface Props { view: DataView; drawTable?: (table: DataTable) => ComponentChildren; actions?: ComponentChildren; remedies?: ComponentChildren }

/** The tables of two databases, or the one that the address's fragment names. */
export function DataResult({ view, drawTable, actions, remedies }: Props) {
  const name = useOpenedTable();
  const table = view.tables.find((each) => each.name === name && (each.rows || each.sides));
  const { shown, more, list } = usePaged<DataTable, HTMLTableSectionElement>(view.tables, 200);
  const cellClass = (at: number): string | undefined => at > 1 && at < view.header.length - 1 ? "number" : undefined;

  const trail = useRef<HTMLElement>(null);
  const left = useRef("");
  useLayoutEffect(() => {
    if (table) trail.current?.scrollIntoView({ block: "center" });
    (table ? trail.current : left.current && list.current?.querySelector<HTMLElement>(`a[href="${CSS.escape(linkTo(left.current))}"]`) || null)?.focus();
    left.current = table?.name ?? "";
  }, [table]);

  if (table) {
    return (
      <>
        <nav class="trail" ref={trail} tabindex={-1} aria-label="Where you are"><a href="#">All tables</a><strong>{table.cells[0]}</strong></nav>
        {drawTable ? drawTable(table) : <RowsResult key={table.name} view={table.rows!} />}
      </>
    );
  }
  return (
    <>
      <Verdict view={view} actions={actions}><p><Tag tone="source" text={view.source} /></p><p><Tag tone="target" text={view.target} /></p></Verdict>
      {name && <Notice id="link-unmet" title="The link names no compared table" sentences={[`All tables are shown, not "${name}".`]} />}
      {view.lineage ? <Lineage view={view.lineage} /> : <TableCauses tables={view.tables} linkTo={linkTo} />}
      <Section id="tables" title={view.lineage ? "Models" : "Tables"}>
        <div class="scroll" tabindex={0} role="group" aria-label="Each result">
          <table class="list">
            <thead><tr>{view.header.map((text, at) => <th scope="col" class={cellClass(at)}>{text}</th>)}</tr></thead>
            <tbody ref={list}>
              {shown.map(({ cells: [label, status, ...rest], ...each }) => (
                <tr data-status={each.status}>
                  <th scope="row">{each.rows || each.sides ? <a href={linkTo(each.name)}>{label}</a> : label}</th>
                  <td><Tag tone={statusTones[each.status]} text={status} /></td>
                  {rest.map((text, at) => <td class={cellClass(at + 2)}>{text}</td>)}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        {more}
      </Section>
      <Notice id="warnings" title="Warnings" sentences={view.warnings} />
      {remedies}
    </>
  );
}

const linkTo = (table: string): string => `#${new URLSearchParams({ table })}`;

function useOpenedTable(): string | null {
  const [, setChange] = useState<Event>();
  useEffect(() => {
    addEventListener("hashchange", setChange);
    return () => removeEventListener("hashchange", setChange);
  }, []);
  return new URLSearchParams(location.hash.slice(1)).get("table");
}

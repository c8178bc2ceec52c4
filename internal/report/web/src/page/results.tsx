import { useContext, useEffect, useState } from "preact/hooks";
import { Notice } from "../common/parts";
import { DataResult } from "../data/result";
import { RowsResult } from "../rows/result";
import { SchemaResult } from "../schema/result";
import type { DataTable } from "../types";
import { type Answer, Failure, type ServedRows, type ServedSchema, fetchDataTable } from "./api";
import { type Choice, blank, queryOf, quoteName, withSides } from "./choice";
import { Downloads } from "./download";
import { Form } from "./field";
import { RemediesFor } from "./remedies";
import { ServedRowsResult } from "./rows";
import { Failed } from "./states";

/** Draws an answer with the views of the one-file reports, and adds what only a server can offer. */
export function Result({ answer, choice }: { answer: Answer; choice: Choice }) {
  switch (answer.kind) {
    case "table":
      return <ServedRowsResult view={answer.body} />;
    case "data":
      return (
        <DataResult view={answer.body} drawTable={(table) => <OpenedTable key={table.name} table={table} choice={choice} />}
          remedies={<RemediesFor sentences={[...answer.body.not_compared, ...answer.body.warnings]} />} />
      );
    case "schema":
      return <SchemaResult view={answer.body.view} actions={<Scripts scripts={answer.body.scripts} />} />;
  }
}

function Scripts({ scripts }: Pick<ServedSchema, "scripts">) {
  return scripts.length > 0 && (
    <Downloads savings={scripts.map(({ name, text }, at) => ({
      id: `script-${at}`, name, label: at === 0 ? `Download ${name}` : name, fetch: async () => ({ content: new Blob([text], { type: "application/sql" }) }),
    }))} />
  );
}

/** A whole database's result has only samples, so a table that differs is compared again for all its rows. */
function OpenedTable({ table, choice }: { table: DataTable; choice: Choice }) {
  const [answer, setAnswer] = useState<ServedRows | Failure>();
  const needed = table.status === "different" || table.status === "failed";
  useEffect(() => {
    const request = new AbortController();
    const show = (found: ServedRows | Failure): void => void (request.signal.aborted || setAnswer(found));
    if (needed) fetchDataTable(new URLSearchParams([...queryOf(choice), ["name", table.name]]), request.signal).then(show, show);
    return () => request.abort();
  }, []);

  const failure = answer instanceof Failure && answer;
  return (
    <>
      <OpenAsTables table={table} choice={choice} waiting={needed && !answer} />
      {failure && (table.rows ? <Notice id="sample-only" title="Only a sample is shown" sentences={[failure.message]} /> : <Failed failure={failure} />)}
      {answer && !(answer instanceof Failure) ? <ServedRowsResult view={answer} /> : table.rows && <RowsResult view={table.rows} />}
    </>
  );
}

/** These mean something else for one table. */
const ofDatabases = ["source", "target", "schema", "exclude_schema", "table", "exclude_table", "map_schema", "views", "ignore_column"];

function OpenAsTables({ table, choice, waiting }: { table: DataTable; choice: Choice; waiting: boolean }) {
  const { compare } = useContext(Form);
  const shared = Object.fromEntries(Object.entries(choice.values).filter(([name]) => !ofDatabases.includes(name)));
  const values = { ...shared, ignore_column: table.rows?.ignored.map(quoteName) };
  return (
    <p class="table-actions muted">
      {waiting && <span role="status">Comparing this table again, for all its rows… </span>}
      <button type="button" id="as-tables" class="link" onClick={() => compare(withSides({ ...blank("table"), values }, table.sides!))}>Choose its key or a filter</button>
    </p>
  );
}

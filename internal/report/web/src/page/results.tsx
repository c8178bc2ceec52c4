import type { ComponentChildren } from "preact";
import { useCallback, useContext, useEffect, useRef, useState } from "preact/hooks";
import { Notice } from "../common/parts";
import { DataResult } from "../data/result";
import { Applying } from "../rows/apply";
import { RowsResult } from "../rows/result";
import { SchemaResult } from "../schema/result";
import type { DataTable } from "../types";
import { type Answer, Failure, type ServedRows, type ServedSchema, fetchDataTable } from "./api";
import { type Choice, blank, queryOf, quoteName, withSides, withValue } from "./choice";
import { Downloads } from "./download";
import { Form } from "./field";
import { RemediesFor } from "./remedies";
import { repairSavings } from "./repair";
import { ServedRowsResult } from "./rows";
import { Failed } from "./states";

/** Draws an answer with the views of the one-file reports, and adds what only a server can offer. */
export function Result({ answer, choice }: { answer: Answer; choice: Choice }) {
  switch (answer.kind) {
    case "table":
      return <Suggesting><ServedRowsResult view={answer.body} choice={choice} /></Suggesting>;
    case "data":
      return (
        <DataResult view={answer.body} drawTable={(table) => <OpenedTable key={table.name} table={table} choice={choice} />}
          actions={answer.body.outcome === "different" && <DataRepair choice={choice} digest={answer.body.digest} />} remedies={<RemediesFor sentences={[...answer.body.not_compared, ...answer.body.warnings]} />} />
      );
    case "schema":
      return <SchemaResult view={answer.body.view} actions={<Scripts scripts={answer.body.scripts} />} />;
  }
}

/** Adds what a result suggests to the form as it stands, or to another choice, and runs that. */
function Suggesting({ instead, children }: { instead?: Choice; children: ComponentChildren }) {
  const form = useContext(Form);
  // One function for all drawings, so that typing does not draw the result again.
  const latest = useRef(form);
  latest.current = form;
  const apply = useCallback((name: string, text: string) => latest.current.compare(withValue(instead ?? latest.current.draft, name, text)), [instead]);
  return <Applying.Provider value={apply}>{children}</Applying.Provider>;
}

function DataRepair({ choice, digest }: { choice: Choice; digest: string }) {
  const savings = repairSavings(choice, useContext(Form).catalog, { digest });
  return savings.length > 0 && <Downloads savings={savings} />;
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
  const alone = asTables(table, choice);
  return (
    <Suggesting instead={alone}>
      <OpenAsTables choice={alone} waiting={needed && !answer} />
      {failure && (table.rows ? <Notice id="sample-only" title="Only a sample is shown" sentences={[failure.message]} /> : <Failed failure={failure} />)}
      {answer && !(answer instanceof Failure) ? <ServedRowsResult view={answer} /> : table.rows && <RowsResult view={table.rows} />}
    </Suggesting>
  );
}

/** These mean something else for one table. */
const ofDatabases = ["source", "target", "schema", "exclude_schema", "table", "exclude_table", "map_schema", "views", "ignore_column"];

/** One table of two databases as a comparison of its own, so that a setting for it touches no other. */
function asTables(table: DataTable, choice: Choice): Choice {
  const shared = Object.fromEntries(Object.entries(choice.values).filter(([name]) => !ofDatabases.includes(name)));
  // A rule for all tables need fit none of this one's columns.
  return withSides({ ...blank("table"), values: { ...shared, rule: table.rows?.rules, ignore_column: table.rows?.ignored.map(quoteName) } }, table.sides!);
}

function OpenAsTables({ choice, waiting }: { choice: Choice; waiting: boolean }) {
  const { compare } = useContext(Form);
  return (
    <p class="table-actions muted">
      {waiting && <span role="status">Comparing this table again, for all its rows… </span>}
      <button type="button" id="as-tables" class="link" onClick={() => compare(choice)}>Compare this table alone</button>
    </p>
  );
}

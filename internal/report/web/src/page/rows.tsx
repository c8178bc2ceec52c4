import { useContext, useMemo, useState } from "preact/hooks";
import { counted } from "../common/words";
import { type RowReader, columnName, countOf } from "../rows/reader";
import { RowsResult } from "../rows/result";
import { type Kept, type ServedRows, fetchDownload, fetchRows } from "./api";
import type { Choice } from "./choice";
import { Downloads } from "./download";
import { Form } from "./field";
import { RemediesFor } from "./remedies";
import { repairSavings } from "./repair";

const formats = { csv: "CSV", xlsx: "Excel", parquet: "Parquet", jsonl: "JSON Lines" };

/** A row result whose differences the server keeps. `choice` is given if it is a comparison of its own. */
export function ServedRowsResult({ view, choice }: { view: ServedRows; choice?: Choice }) {
  const read = useMemo(() => view.kept && keptReader(view, view.kept), [view]);
  return (
    <RowsResult view={view} read={read} actions={view.kept && <RowDownloads view={view} kept={view.kept} choice={choice} />}
      remedies={<RemediesFor sentences={[...view.not_compared, ...view.warnings]} />}
      column={choice && new URLSearchParams(location.search).get("changed_in") || undefined} onColumn={choice && putColumnInAddress} />
  );
}

function putColumnInAddress(name: string | undefined): void {
  const address = new URL(location.href);
  if (name === undefined) address.searchParams.delete("changed_in");
  else address.searchParams.set("changed_in", name);
  history.replaceState(null, "", address);
}

function keptReader(view: ServedRows, { id }: Kept): RowReader {
  return ({ kind, column, cause, search, sort, descending }, offset, limit, signal) => {
    const query = { id, kind, search, descending, offset, limit, changed_in: column && columnName(column), sort: sort && columnName(sort), cause: cause && view.causes.indexOf(cause) };
    return fetchRows(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => value === undefined ? [] : [[name, String(value)]])), signal);
  };
}

function RowDownloads({ view, kept: { id, rows }, choice }: { view: ServedRows; kept: Kept; choice?: Choice }) {
  const { catalog } = useContext(Form);
  const [format, setFormat] = useState("csv");
  const label = rows < countOf(view, {}) ? `Download the ${counted(rows, "kept row")}` : `Download ${counted(rows, "differing row")}`;
  return (
    <Downloads savings={[
      { id: "download", label, name: `differing-rows.${format}`, fetch: (signal) => fetchDownload("differences/export", new URLSearchParams({ id, format }), signal) },
      ...choice ? repairSavings(choice, catalog, { id }) : [],
    ]}>
      <select id="format" aria-label="Format" value={format} onChange={(event) => setFormat(event.currentTarget.value)}>
        {Object.entries(formats).map(([value, name]) => <option value={value}>{name}</option>)}
      </select>
    </Downloads>
  );
}

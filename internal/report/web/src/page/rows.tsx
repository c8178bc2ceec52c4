import { useMemo, useState } from "preact/hooks";
import { counted } from "../common/words";
import { type RowReader, columnName, countOf } from "../rows/reader";
import { RowsResult } from "../rows/result";
import { type Kept, type ServedRows, fetchDownload, fetchRows } from "./api";
import { Downloads } from "./download";
import { RemediesFor } from "./remedies";

const formats = { csv: "CSV", xlsx: "Excel", parquet: "Parquet", jsonl: "JSON Lines" };

/** A row result whose differences the server keeps. */
export function ServedRowsResult({ view }: { view: ServedRows }) {
  const read = useMemo(() => view.kept && keptReader(view.kept), [view]);
  return (
    <RowsResult view={view} read={read} actions={view.kept && <RowDownloads view={view} kept={view.kept} />}
      remedies={<RemediesFor sentences={[...view.not_compared, ...view.warnings]} />}
      column={new URLSearchParams(location.search).get("changed_in") ?? undefined} onColumn={putColumnInAddress} />
  );
}

function putColumnInAddress(name: string | undefined): void {
  const address = new URL(location.href);
  if (name === undefined) address.searchParams.delete("changed_in");
  else address.searchParams.set("changed_in", name);
  history.replaceState(null, "", address);
}

function keptReader({ id }: Kept): RowReader {
  return ({ kind, column, search, sort, descending }, offset, limit, signal) => {
    const query = { id, kind, search, descending, offset, limit, changed_in: column && columnName(column), sort: sort && columnName(sort) };
    return fetchRows(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => value === undefined ? [] : [[name, String(value)]])), signal);
  };
}

function RowDownloads({ view, kept: { id, rows } }: { view: ServedRows; kept: Kept }) {
  const [format, setFormat] = useState("csv");
  const label = rows < countOf(view, {}) ? `Download the ${counted(rows, "kept row")}` : `Download ${counted(rows, "differing row")}`;
  return (
    <Downloads savings={[
      { id: "download", label, name: `differing-rows.${format}`, fetch: (signal) => fetchDownload("differences/export", new URLSearchParams({ id, format }), signal) },
    ]}>
      <select id="format" aria-label="Format" value={format} onChange={(event) => setFormat(event.currentTarget.value)}>
        {Object.entries(formats).map(([value, name]) => <option value={value}>{name}</option>)}
      </select>
    </Downloads>
  );
}

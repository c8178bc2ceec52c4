import { type Catalog, fetchDownload } from "./api";
import { type Choice, queryOf, textOf } from "./choice";
import type { Saving } from "./download";

/** The script that makes the target's rows equal the source's. There is none for a file or a view, which it could not change. `shown` ties it to a result. */
export function repairSavings(choice: Choice, catalog: Catalog, shown: { id: string } | { digest: string }): Saving[] {
  const offers = choice.mode === "data" ? catalog.databases : catalog.tables;
  const target = textOf(choice, "target").replace(/\/$/, "");
  if (choice.files.target || offers.some(({ name, kind }) => name.replace(/\/$/, "") === target && kind !== "table" && kind !== "database")) return [];
  const query = new URLSearchParams([...queryOf(choice), ...Object.entries(shown)]);
  return [{
    id: "repair", label: "Repair script", name: "repair.sql", note: "Nothing was run. Steps that overwrite or remove rows are commented out.",
    fetch: (signal) => fetchDownload(`${choice.mode === "data" ? "data" : "table"}_diff/repair`, query, signal, choice.files),
  }];
}

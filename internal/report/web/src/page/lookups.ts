// What the fields suggest, and what holds if they are left empty.

import { useEffect, useState } from "preact/hooks";
import { type Role, roles } from "../types";
import { type Catalog, type Choices, type Failure, type Field, type Suggestion, type TableColumns, fetchColumns } from "./api";
import { type Choice, kindOf, quoteName, textOf } from "./choice";

const typingPause = 250;

/** A side that cannot be described has no table. The comparison will say why. */
export interface Described { table?: TableColumns; choices?: Choices }
export type Sides = Record<Role, Described>;

export const isForFiles = (field: Field, fields: Field[]): boolean => field.group === fields.find(({ name }) => name === "sheet")?.group;

/** Asks for the columns of each side, as its name and its file's settings change. */
export function useSides(choice: Choice, fields: Field[]): Sides {
  return { source: useSide(choice, fields, "source"), target: useSide(choice, fields, "target") };
}

function useSide(choice: Choice, fields: Field[], role: Role): Described {
  const [described, setDescribed] = useState<Described & { name?: string }>({});
  const [name, model, file] = [textOf(choice, role), textOf(choice, "model_or_snapshot"), choice.files[role]];
  const query = new URLSearchParams(choice.mode === "model" ? { model, environment: name } : { table: name });
  const ready = kindOf(choice.mode) === "table" && [...query.values()].every(Boolean);
  for (const field of fields.filter((each) => isForFiles(each, fields) && !each.side)) {
    const text = textOf(choice, `${role}_${field.name}`) || textOf(choice, field.name);
    if (text) query.set(field.name, text);
  }

  useEffect(() => {
    if (!ready) return;
    const request = new AbortController();
    const timer = setTimeout(async () => {
      const found: Described = await fetchColumns(query, request.signal, file).then((table) => ({ table }), (failure: Failure) => ({ choices: failure.choices }));
      // A workbook's sheets stay on offer once one is chosen.
      if (!request.signal.aborted) setDescribed((before) => ({ name, ...found, choices: found.choices ?? (before.name === name ? before.choices : undefined) }));
    }, typingPause);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [String(query), file, ready]);
  return ready && described.name === name ? described : {};
}

export function suggestionsFor(field: Field, choice: Choice, catalog: Catalog, sides: Sides): Suggestion[] {
  switch (field.name) {
    case "source": case "target": case "base":
      return sideSuggestions(choice, catalog, textOf(choice, field.name === "source" ? "target" : "source"));
    case "model_or_snapshot":
      return (catalog.models ?? []).map(({ name, key }) => ({ value: name, hint: key?.join(", ") }));
    case "on": case "by":
      return columnSuggestions(sides, true);
    case "columns": case "ignore_column":
      return columnSuggestions(sides, false);
  }
  const offered = (field.side ? [field.side] : roles).flatMap((role) => {
    const { choices } = sides[role];
    return choices && field.name.endsWith(choices.parameter) ? choices.values : [];
  });
  return field.choices.length > 0 ? field.choices : [...new Set(offered)].map((value) => ({ value }));
}

export function defaultsFor(field: Field, choice: Choice, sides: Sides): string[] {
  const tables = roles.flatMap((role) => sides[role].table ?? []);
  if (field.name === "on") return tables.find((table) => table.key.length > 0)?.key ?? [];
  // Naming the columns to compare sets the configured list aside.
  if (field.name === "ignore_column" && choice.values.columns?.some(Boolean)) return [];
  return tables.flatMap((table) => table.defaults).find(({ parameter }) => parameter === field.name)?.values ?? field.default;
}

/** Those that are named like the other side come first. */
function sideSuggestions({ mode }: Choice, catalog: Catalog, other: string): Suggestion[] {
  if (mode === "model") return (catalog.environments ?? []).map((value) => ({ value }));
  const ownName = (name: string): string | undefined => name.replace(/\.(csv|tsv|parquet|jsonl|ndjson|xlsx)(\.gz)?$/i, "").split(/[./]/).at(-1);
  const offers = { table: catalog.tables, data: catalog.databases, schema: catalog.schemas }[mode];
  const wanted = ownName(other);
  const { akin = [], rest = [] } = Object.groupBy(offers, ({ name }) => name !== other && ownName(name) === wanted ? "akin" : "rest");
  return [...akin, ...rest].map(({ name, kind }) => ({ value: name, hint: kind }));
}

function columnSuggestions(sides: Sides, sharedOnly: boolean): Suggestion[] {
  const tables = roles.flatMap((role) => sides[role].table ?? []);
  const byName = Map.groupBy(tables.flatMap((table) => table.columns), ({ name }) => name.toLowerCase());
  return [...byName.values()].filter((found) => !sharedOnly || found.length >= tables.length).map(([{ name, type }]) => ({ value: quoteName(name), hint: type }));
}

/** Keeps the suggestions that hold a text. The name itself is first, then those with a part that starts so. */
export function rank(suggestions: Suggestion[], typed: string): Suggestion[] {
  const wanted = typed.trim().toLowerCase();
  if (wanted === "") return suggestions;
  function distance({ value }: Suggestion): number {
    const name = value.toLowerCase();
    const parts = `/${name.replaceAll(".", "/")}/`;
    const part = `/${wanted.replaceAll(".", "/")}`;
    return [name === wanted, parts.includes(`${part}/`), parts.includes(part), name.includes(`_${wanted}`), name.includes(wanted)].indexOf(true);
  }
  const ranks = Map.groupBy(suggestions, distance);
  return [0, 1, 2, 3, 4].flatMap((at) => ranks.get(at) ?? []);
}

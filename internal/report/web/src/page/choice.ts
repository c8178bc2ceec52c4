// A choice is the parameters of one comparison. The address holds it, under the API's own names.

import { type Role, roles } from "../types";
import type { Field, Files, Kind, Setup } from "./api";

/** A model's two environments are compared as two tables are. */
export type Mode = Kind | "model";

export interface Choice {
  mode: Mode;
  /** As typed, blanks included. */
  values: Record<string, string[] | undefined>;
  files: Files;
}

export const kindOf = (mode: Mode): Kind => mode === "model" ? "table" : mode;
export const blank = (mode: Mode): Choice => ({ mode, values: {}, files: {} });
export const textOf = (choice: Choice, name: string): string => choice.values[name]?.[0]?.trim() ?? "";
export const isRunnable = (choice: Choice): boolean => roles.every((role) => textOf(choice, role) !== "");

export function withSides(choice: Choice, [source, target]: string[]): Choice {
  return { ...choice, values: { ...choice.values, source: [source], target: [target] }, files: {} };
}

/** Adds a value to a list. */
export function withValue(choice: Choice, name: string, text: string): Choice {
  return { ...choice, values: { ...choice.values, [name]: [...choice.values[name]?.filter((each) => each !== "" && each !== text) ?? [], text] } };
}

/** A separator may be a space, so a value is trimmed only if something is left. */
export function queryOf({ values }: Choice): URLSearchParams {
  return new URLSearchParams(Object.entries(values).flatMap(([name, texts = []]) => texts.filter(Boolean).map((text) => [name, text.trim() || text])));
}

export function addressOf(choice: Choice): string {
  const dropped = roles.filter((role) => choice.files[role]).map((role) => ["dropped", role]);
  return `?${new URLSearchParams([...kindOf(choice.mode) === "table" ? [] : [["compare", choice.mode]], ...queryOf(choice), ...dropped])}`;
}

function sorted(address: string): string {
  const query = new URLSearchParams(address);
  query.delete("changed_in");
  query.sort();
  return String(query);
}

export const isInAddress = (choice: Choice): boolean => sorted(addressOf(choice)) === sorted(location.search);

export function isSame(a: Choice, b: Choice): boolean {
  return sorted(addressOf(a)) === sorted(addressOf(b)) && roles.every((role) => a.files[role] === b.files[role]);
}

/** Reads the address. Whatever the form cannot hold is a problem, since a comparison without it would be another one. */
export function choiceInAddress(forms: Setup["forms"]): { choice: Choice; problems: string[] } {
  const query = new URLSearchParams([...new URLSearchParams(location.search)].filter(([, text]) => text !== ""));
  const asked = query.get("compare") ?? "table";
  const kind = Object.hasOwn(forms, asked) ? asked as Kind : "table";
  const choice = blank(kind === "table" && query.has("model_or_snapshot") ? "model" : kind);
  const problems = kind === asked ? [] : [`its compare is "${asked}", not table, data or schema`];

  for (const name of new Set(query.keys())) {
    if (name === "compare" || kind === "table" && ["dropped", "changed_in"].includes(name)) continue;
    const [field, texts] = [forms[kind].find((each) => each.name === name), query.getAll(name)];
    const problem = field ? misfit(field, texts) : `it has the parameter "${name}", which this comparison does not take${nearName(name, forms[kind])}`;
    if (problem) problems.push(problem);
    else choice.values[name] = field?.type === "flag" ? [String(/^(1|t|true)$/i.test(texts[0]))] : texts;
  }
  // A served file may have the same name.
  for (const role of roles.filter((each) => query.has("dropped", each))) {
    problems.push(`its ${role}, ${textOf(choice, role)}, was a dropped file, which no link can hold; drop it again`);
    delete choice.values[role];
  }
  return { choice, problems };
}

function misfit(field: Field, texts: string[]): string {
  if (field.type !== "list" && texts.length > 1) return `it gives \`${field.name}\` more than once`;
  return field.type === "flag" && !/^([01tf]|true|false)$/i.test(texts[0]) ? `its \`${field.name}\` is "${texts[0]}", not true or false` : "";
}

/** Finds the field whose name shares the most pairs of letters with a misspelt one. */
function nearName(name: string, fields: Field[]): string {
  const pairs = (text: string): string[] => [...`^${text}`].map((letter, at) => letter + (text[at] ?? "$"));
  const likeness = (field: Field): number => pairs(field.name).filter((pair) => pairs(name.toLowerCase()).includes(pair)).length / (Math.max(name.length, field.name.length) + 1);
  const best = fields.reduce((a, b) => likeness(b) > likeness(a) ? b : a);
  return likeness(best) >= 0.5 ? ` (the nearest is "${best.name}")` : "";
}

/** Puts dropped files in the sides. One alone takes the side that it fell on, or else one that has no file. */
export function withFiles(choice: Choice, dropped: File[], on?: Role): Choice {
  const sides = dropped.length > 1 ? roles : [on ?? (choice.files.source && !choice.files.target ? "target" : "source")];
  const [values, files] = [{ ...choice.values }, { ...choice.files }];
  sides.forEach((role, at) => [values[role], files[role]] = [[dropped[at].name], dropped[at]]);
  return { ...choice, values, files };
}

/** Splits at the commas that are outside double quotes. */
export function splitList(text: string): string[] {
  return (text.match(/(?:"[^"]*"?|[^,"])+/g) ?? []).map((item) => item.trim()).filter((item) => item !== "");
}

/** Spells a column's name so that a list can hold it. */
export function quoteName(name: string): string {
  return /^[\p{L}\p{N}_]+$/u.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

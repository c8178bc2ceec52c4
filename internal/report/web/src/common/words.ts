import type { Role } from "../types";

export function thousands(n: number): string {
  return n.toLocaleString("en-US");
}

export function counted(n: number, noun: string): string {
  return `${thousands(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** Rounds down, so that one change in a million does not read as 100%. */
export function percent(part: number, whole: number): string {
  if (part === 0) return "0%";
  if (part === whole) return "100%";
  const tenths = Math.floor(part * 1000 / whole);
  return tenths === 0 ? "<0.1%" : `${(tenths / 10).toFixed(1)}%`;
}

const longestSideName = 22;

/** A side's name for where it is repeated on each line. A long one keeps the part in which it differs from the other's. */
export function shortName(sides: Record<Role, { label: string }>, role: Role): string {
  const [source, target] = [[...sides.source.label], [...sides.target.label]];
  const own = role === "source" ? source : target;
  if (own.length <= longestSideName) return own.join("");
  const differsAt = [...source, ""].findIndex((character, at) => character !== target[at]);
  const from = Math.max(Math.min(differsAt - 6, Math.max(source.length, target.length) - longestSideName + 1), 0);
  const to = from + longestSideName - 1;
  return `${from > 0 ? "…" : ""}${own.slice(from, to).join("")}${to < own.length ? "…" : ""}`;
}

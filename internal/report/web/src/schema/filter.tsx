// What narrows the list of changes.

import { useMemo } from "preact/hooks";
import { shortName, thousands } from "../common/words";
import type { Change, SchemaView } from "../types";

/** The values that are pressed in each facet. */
export type Pressed = Record<string, string[] | undefined>;

/** Each is a row of toggles, one for each value that the changes have. With none pressed it admits all. */
export const facets: Record<string, (change: Change, view: SchemaView) => string[]> = {
  Kind: (change) => [change.kind],
  Change: (change, view) => [actionWords(view, change.action)],
  Script: placements,
  Origin: (change) => change.origin ? [change.origin] : [],
  Marked: marks,
};

export function actionWords(view: SchemaView, action: string): string {
  const words: Record<string, string | undefined> = {
    add: `only in ${shortName(view, "source")}`, drop: `only in ${shortName(view, "target")}`, alter: "differs", replace: "kind differs", unknown: "not compared",
  };
  return words[action] ?? action;
}

/** A change's own placement, then the others of its parts. */
export function placements(change: Change): string[] {
  return [...new Set([change.placement, ...change.details.flatMap((detail) => detail.placement ?? [])])];
}

export function marks(change: Change): string[] {
  const { conflict, kept, destructive, approved, cautions: caution, cosmetic } = change;
  return Object.entries({ conflict, kept, destructive, approved, caution, cosmetic }).flatMap(([mark, has]) => has ? [mark] : []);
}

const unquoted = (name: string): string => name.toLowerCase().replace(/[[\]"`]/g, "").replace(/\s*\.\s*/g, ".").trim();

/** A name may be typed as in SQL: quoted, or after its database's. */
export function narrowed(view: SchemaView, typed: string, pressed: Pressed): Change[] {
  const wanted = unquoted(typed);
  const fits = (name: string): boolean => name.includes(wanted) || name.includes(".") && wanted.endsWith(`.${name}`);
  return view.changes.filter((change) => [change.name, change.oldName ?? ""].map(unquoted).some(fits) &&
    Object.entries(pressed).every(([title, values]) => !values?.length || facets[title](change, view).some((each) => values.includes(each))));
}

export function Facet({ view, title, pressed, onChange }: { view: SchemaView; title: string; pressed: string[]; onChange: (values: string[]) => void }) {
  const counts = useMemo(() => {
    const found = new Map<string, number>();
    for (const each of view.changes.flatMap((change) => facets[title](change, view))) found.set(each, (found.get(each) ?? 0) + 1);
    return [...found].sort(([a], [b]) => a.localeCompare(b));
  }, [view, title]);
  const toggle = (value: string): void => onChange(pressed.includes(value) ? pressed.filter((each) => each !== value) : [...pressed, value]);
  return counts.length > 0 && (
    <div class="facet" role="group" aria-label={title}>
      <span class="muted">{title}</span>
      {counts.map(([value, count]) => (
        <button type="button" class="chip" aria-pressed={pressed.includes(value)} data-value={value} onClick={() => toggle(value)}>
          {value} <span class="muted">{thousands(count)}</span>
        </button>
      ))}
    </div>
  );
}

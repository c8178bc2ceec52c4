// How much the differences matter: sums, and counts by group.

import { useMemo } from "preact/hooks";
import { Section, usePaged } from "../common/parts";
import { Identifier, Value } from "../common/value";
import { counted, shortName, thousands } from "../common/words";
import type { Group, RowsView, Sum } from "../types";
import { type Part, Stack } from "./summary";

const mostBars = 120;

export function Sums({ view }: { view: RowsView }) {
  const { shown, more, list } = usePaged<Sum, HTMLTableSectionElement>(view.impact.sums, 5);
  return shown.length > 0 && (
    <Section id="sums" title="Sums" aside={`The difference is ${view.target.label} less ${view.source.label}`}>
      <div class="scroll" tabindex={0} role="group" aria-label="Sums">
        <table class="list">
          <thead><tr><th scope="col">Column</th>{[shortName(view, "source"), shortName(view, "target"), "Difference"].map((title) => <th scope="col" class="number">{title}</th>)}</tr></thead>
          <tbody ref={list}>
            {shown.map((sum) => <tr><th scope="row"><Identifier name={sum.column} /></th>{[sum.source, sum.target, sum.difference].map((text) => <td class="number">{text}</td>)}</tr>)}
          </tbody>
        </table>
      </div>
      {more}
    </Section>
  );
}

const differing = (group: Group): number => group.changed + group.source_only + group.target_only;

/** The differences come first, so that in a chart they stand on its floor. */
function partsOf(view: RowsView, groups: Group[]): Part[] {
  const part = (tone: string, label: string, field: "changed" | "source_only" | "target_only" | "matching"): Part =>
    ({ tone, label, count: groups.reduce((sum, group) => sum + group[field], 0) });
  return [
    part("changed", "changed", "changed"), part("source", `only in ${view.source.label}`, "source_only"),
    part("target", `only in ${view.target.label}`, "target_only"), part("matching", "matching", "matching"),
  ];
}

export function Groups({ view }: { view: RowsView }) {
  const { by, groups, groups_cut: cut, sums } = view.impact;
  const worst = useMemo(() => groups.filter((group) => group.differs).sort((a, b) => differing(b) - differing(a)), [groups]);
  const { shown, more, list } = usePaged<Group, HTMLTableSectionElement>(worst, 6);
  if (groups.length === 0) return null;
  const [source, target] = [shortName(view, "source"), shortName(view, "target")];
  const titles = [`Rows in ${source}`, `In ${target}`, "Changed", `Only in ${source}`, `Only in ${target}`, ...sums.map(({ column }) => `Difference in ${column}`)];
  const figures = (group: Group): string[] => [
    ...[group.source_rows, group.target_rows, group.changed, group.source_only, group.target_only].map(thousands),
    ...sums.map(({ column }) => group.sums.find((sum) => sum.column === column)?.difference ?? "0"),
  ];
  return (
    <Section id="groups" title={`By ${by}`} aside={cut ? "Too many groups to list, of which these differ" : `Differences in ${thousands(worst.length)} of ${counted(groups.length, "group")}`}>
      <GroupChart view={view} />
      {worst.length > 0 && (
        <div class="scroll" tabindex={0} role="group" aria-label="Groups that differ">
          <table class="list">
            <thead><tr><th scope="col">Worst first</th>{titles.map((title) => <th scope="col" class="number">{title}</th>)}</tr></thead>
            <tbody ref={list}>
              {shown.map((group) => <tr><th scope="row"><Value text={group.value} /></th>{figures(group).map((text) => <td class="number">{text}</td>)}</tr>)}
            </tbody>
          </table>
        </div>
      )}
      {more}
    </Section>
  );
}

/** A bar for each group in the order of their values, or for each few neighbours if they are many. */
function GroupChart({ view }: { view: RowsView }) {
  const { groups } = view.impact;
  const each = Math.ceil(groups.length / mostBars);
  const bars = [...Map.groupBy(groups, (_, at) => Math.floor(at / each)).values()].map((members) => {
    const parts = partsOf(view, members);
    return { parts, rows: parts.reduce((sum, part) => sum + part.count, 0), name: [...new Set([members[0], members.at(-1)!].map(({ value }) => value ?? "NULL"))].join(" to ") };
  });
  const tallest = Math.max(...bars.map(({ rows }) => rows), 1);
  const labelled = bars.length <= 12;
  return (
    <div class={labelled ? "chart labelled" : "chart"} role="img" aria-label="The rows of each group. Those that differ are listed below.">
      {bars.map(({ parts, rows, name }, at) => (
        <div class="bar">
          <div style={{ height: `${rows / tallest * 100}%` }}><Stack parts={parts.map((part) => ({ ...part, label: `${part.label}: ${name}` }))} /></div>
          {(labelled || at === 0 || at === bars.length - 1) && <span class="muted">{name}</span>}
        </div>
      ))}
    </div>
  );
}

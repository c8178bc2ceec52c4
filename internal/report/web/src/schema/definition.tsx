import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { differingRange } from "../common/difference";
import { Tag } from "../common/parts";
import { counted } from "../common/words";
import { type Definition, type LinePair, type Role, type SchemaView, type Versions, roles } from "../types";
import { type Run, foldRuns, linePairs } from "./lines";

/** Sets an object's two definitions side by side, or shows the one that exists. */
export function SideBySide({ view, definition }: { view: SchemaView; definition: Definition }) {
  const present = roles.filter((role) => definition[role]);
  return (
    <table class={present.length === 2 ? "definition both" : "definition"}>
      <colgroup>{present.map(() => <><col class="gutter" /><col /></>)}</colgroup>
      <thead>
        <tr>{present.map((role) => <th scope="colgroup" colspan={2}><Tag tone={role} text={view[role].label} /> <span class="place muted">{definition[role]?.place}</span></th>)}</tr>
      </thead>
      <tbody>{foldRuns(definition.columns ?? linePairs(definition)).map((run) => <Lines definition={definition} run={run} present={present} />)}</tbody>
    </table>
  );
}

function Lines({ definition, run, present }: { definition: Definition; run: Run; present: Role[] }) {
  const [unfolded, setUnfolded] = useState(false);
  const first = useRef<HTMLTableRowElement>(null);
  useLayoutEffect(() => first.current?.focus({ preventScroll: true }), [unfolded]);
  if (run.folded && !unfolded) {
    const label = `Show ${counted(run.pairs.length, definition.columns ? "more column" : "unchanged line")}`;
    return <tr key="fold" class="fold"><td colspan={4}><button type="button" class="link" onClick={() => setUnfolded(true)}>{label}</button></td></tr>;
  }
  return <>{run.pairs.map((pair, at) => <tr {...unfolded && at === 0 && { ref: first, tabindex: -1 }}>{present.map((role) => lineCells(definition, pair, role))}</tr>)}</>;
}

/** Sets what is in conflict beside its text in the base. */
export function ThreeWays({ view, versions: { what, base, source, target } }: { view: SchemaView; versions: Versions }) {
  return (
    <table class="definition three-ways">
      <caption>Conflict in {what}</caption>
      <thead><tr><th scope="col"><Tag tone="plain" text="base" /></th>{roles.map((role) => <th scope="col"><Tag tone={role} text={view[role].label} /></th>)}</tr></thead>
      <tbody><tr>{[base, source, target].map((text) => <td class={text ? undefined : "absent"}>{text}</td>)}</tr></tbody>
    </table>
  );
}

function lineCells(definition: Definition, pair: LinePair, role: Role): ComponentChildren {
  const textOf = (side: Role): string | undefined => definition[side]?.lines[(pair[side] ?? 0) - 1];
  const [text, other] = [textOf(role), textOf(role === "source" ? "target" : "source")];
  if (text === undefined) return <td class="absent" colspan={2} />;

  const tone = pair.differs ? `${role} differs` : "";
  // No plus or minus: a line that only the target has is one that the script takes away.
  const sign = other === undefined ? { source: "◂", target: "▸" }[role] : "≠";
  const marked = pair.differs ? other : undefined;
  const otherParts = marked?.split("\t");
  return (
    <>
      <td class={`line-number ${tone}`}>{pair[role]}<span class="line-sign">{pair.differs && definition.source && definition.target && sign}</span></td>
      <td class={tone}>
        {definition.columns ? <div class="column">{text.split("\t").map((part, at) => <span>{markWords(part, otherParts?.[at])}</span>)}</div> : markWords(text, marked)}
      </td>
    </>
  );
}

function markWords(text: string, other: string | undefined): ComponentChildren {
  if (other === undefined) return text;
  const split = (line: string): string[] => line.trim().match(/[\p{L}\p{N}_]+|\s+|./gu) ?? [];
  const words = split(text);
  const [start, end] = differingRange(words, split(other));
  if (start === end || end - start === words.length) return text;
  const indent = text.slice(0, text.length - text.trimStart().length);
  return <>{indent + words.slice(0, start).join("")}<mark>{words.slice(start, end).join("")}</mark>{words.slice(end).join("")}</>;
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Tag } from "../common/parts";
import { Code } from "../common/value";
import { counted } from "../common/words";
import { type Definition, type DefinitionSide, type LinePair, type Role, type SchemaView, type Versions, roles } from "../types";
import { type Run, foldRuns, linePairs } from "./lines";

const opposite = (role: Role): Role => role === "source" ? "target" : "source";

/** Sets an object's two definitions side by side, or shows the one that exists. */
export function SideBySide({ view, definition }: { view: SchemaView; definition: Definition }) {
  const present = roles.filter((role) => definition[role]);
  const pairs = definition.columns ?? linePairs(definition);
  function heading(role: Role): ComponentChildren {
    const { name, place } = definition[role]!;
    return (
      <th scope="colgroup" colspan={2} class={role}>
        <Tag tone={role} text={view[role].label} /> <code><Code text={name} other={definition[opposite(role)]?.name} /></code> <span class="place muted">{place}</span>
      </th>
    );
  }
  return (
    <table class={present.length === 2 ? "definition both" : "definition"}>
      {present.length === 2 && pairs.some((pair) => pair.above) && <caption class="muted">The lines in italics are not compared.</caption>}
      <colgroup>{present.map(() => <><col class="gutter" /><col /></>)}</colgroup>
      <thead><tr>{present.map(heading)}</tr></thead>
      <tbody>{foldRuns(pairs).map((run, at) => <Lines definition={definition} run={run} at={at} present={present} />)}</tbody>
    </table>
  );
}

/** The runs that the reader unfolded. They outlast a filter that hides their change for a while. */
const unfoldedRuns = new WeakMap<Definition, number[]>();

function Lines({ definition, run, at, present }: { definition: Definition; run: Run; at: number; present: Role[] }) {
  const [clicked, setClicked] = useState(false);
  const first = useRef<HTMLTableRowElement>(null);
  useLayoutEffect(() => first.current?.focus({ preventScroll: true }), [clicked]);
  function unfold(): void {
    unfoldedRuns.set(definition, [...unfoldedRuns.get(definition) ?? [], at]);
    setClicked(true);
  }
  if (run.folded && !unfoldedRuns.get(definition)?.includes(at)) {
    const label = counted(run.pairs.length, definition.columns ? "more column" : run.pairs[0].above ? "more line" : "unchanged line");
    return <tr key="fold" class="fold"><td colspan={2 * present.length}><button type="button" class="link" onClick={unfold}><span class="on-screen">Show </span>{label}</button></td></tr>;
  }
  return <>{run.pairs.map((pair, n) => <tr {...clicked && n === 0 && { ref: first, tabindex: -1 }}>{present.map((role) => lineCells(definition, pair, role))}</tr>)}</>;
}

/** Sets what is in conflict beside its text in the base. */
export function ThreeWays({ view, versions: { what, base, source, target } }: { view: SchemaView; versions: Versions }) {
  return (
    <table class="definition three-ways">
      <caption>Conflict in {what}</caption>
      <thead><tr><th scope="col"><Tag tone="plain" text="base" /></th>{roles.map((role) => <th scope="col"><Tag tone={role} text={view[role].label} /></th>)}</tr></thead>
      <tbody>
        <tr>
          <td class={base ? undefined : "absent"}>{base}</td>
          {[source, target].map((text, at) => <td class={text ? roles[at] : "absent"}><Code text={text} other={base || undefined} /></td>)}
        </tr>
      </tbody>
    </table>
  );
}

function lineNumber({ first, numbers }: DefinitionSide, line: number): number | undefined {
  return first ? first + line - 1 : numbers?.[line - 1] || undefined;
}

function lineCells(definition: Definition, pair: LinePair, role: Role): ComponentChildren {
  const textOf = (side: Role): string | undefined => definition[side]?.lines[(pair[side] ?? 0) - 1];
  const [text, other] = [textOf(role), textOf(opposite(role))];
  if (text === undefined) return <td class="absent" colspan={2} />;

  const tone = pair.differs ? `${role} differs` : pair.above ? "above" : "";
  // No plus or minus: a line that only the target has is one that the script takes away.
  const sign = other === undefined ? { source: "◂", target: "▸" }[role] : "≠";
  const marked = pair.differs ? other : undefined;
  const otherParts = marked?.split("\t");
  return (
    <>
      <td class={`line-number ${tone}`}>
        <span class="line">{lineNumber(definition[role]!, pair[role]!)}</span><span class="line-sign">{pair.differs && definition.source && definition.target && sign}</span>
      </td>
      <td class={tone}>
        {definition.columns
          ? <div class="column">{text.split("\t").map((part, at) => <span><Code text={part} other={otherParts?.[at]} /></span>)}</div>
          : <Code text={text} other={marked} />}
      </td>
    </>
  );
}

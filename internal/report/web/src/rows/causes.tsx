import { Section, usePaged } from "../common/parts";
import { Identifier, Value } from "../common/value";
import { counted, percent, thousands } from "../common/words";
import type { Cause, RowsView } from "../types";
import { Apply } from "./apply";
import { type Focus, countOf } from "./reader";

interface Props {
  view: RowsView;
  focus: Focus;
  onFocus: (focus: Focus) => void;
  /** Whether a cause's rows can be shown. */
  hasRows: (cause: Cause) => boolean;
}

/** Why rows differ, largest cause first. */
export function Causes({ view, focus, onFocus, hasRows }: Props) {
  const { shown, more, list } = usePaged<Cause, HTMLUListElement>(view.causes, 6);
  // The rows themselves say more than a few unexplained ones would.
  if (!view.causes.some((cause) => cause.kind !== "unexplained" || countOf(view, {}) > 20)) return null;

  function line(cause: Cause) {
    const text = <><span class="sentence">{cause.sentence}</span>{cause.example && <span class="example muted">such as {cause.example}</span>}</>;
    const opened = cause === focus.cause;
    return (
      <li data-cause={cause.kind}>
        <span class="number count">{thousands(cause.rows)}</span>
        {hasRows(cause)
          ? <button type="button" class="cause" aria-pressed={opened} title="Show these rows" onClick={() => onFocus(opened ? {} : { cause })}>{text}</button>
          : <span class="cause">{text}</span>}
        {cause.rule && <Apply parameter="rule" value={cause.rule} action="Accept" />}
      </li>
    );
  }
  return (
    <Section id="causes" title="Causes" aside={view.causes_sampled ? "Judged from a sample of the differing rows" : undefined}>
      <ul class="causes" ref={list}>{shown.map(line)}</ul>
      {more}
      <MissingRanges view={view} />
    </Section>
  );
}

/** A strip for each column in which a side has ranges that the other lacks. It stands for all that side's rows, in the column's order. */
function MissingRanges({ view }: { view: RowsView }) {
  const strips = Map.groupBy(view.causes.filter((cause) => cause.range), (cause) => `${cause.range!.side} ${cause.column}`);
  return [...strips.values()].map((causes) => {
    const { side } = causes[0].range!;
    const [own, other] = [view[side], view[side === "source" ? "target" : "source"]];
    const share = (rows: number): string => `${rows / own.rows * 100}%`;
    const ranges = causes.map((cause) => cause.range!).sort((a, b) => a.before - b.before);
    return (
      <figure class="ranges">
        <figcaption class="muted">The {counted(own.rows, "row")} of {own.label} in the order of <Identifier name={causes[0].column} />, and those that {other.label} lacks</figcaption>
        <div class="strip" aria-hidden="true">
          {ranges.map(({ before, rows, from, to }) => <span class={`fill ${side}`} title={`${from} to ${to}`} style={{ left: `min(${share(before)}, 100% - 4px)`, width: share(rows) }} />)}
        </div>
        <ul>
          {ranges.map(({ from, to, rows }) => <li><Value text={from} />{to !== from && <> to <Value text={to} /></>} <span class="muted">{percent(rows, own.rows)}</span></li>)}
        </ul>
      </figure>
    );
  });
}

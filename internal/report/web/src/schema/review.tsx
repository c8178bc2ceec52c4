import type { ComponentChildren } from "preact";
import { Section, Sentence, Tag, type Tone, usePaged } from "../common/parts";
import type { Break, DataCheck, Review } from "../types";

function Findings<Item>({ headings, items, cells }: { headings: string[]; items: Item[]; cells: (item: Item) => ComponentChildren[] }) {
  const { shown, more, list } = usePaged<Item, HTMLTableSectionElement>(items, 20);
  return items.length > 0 && (
    <>
      <table class="findings">
        <thead><tr>{headings.map((heading) => <th scope="col" class="muted">{heading}</th>)}</tr></thead>
        <tbody ref={list}>{shown.map((item) => <tr>{cells(item).map((cell, at) => <td data-heading={at > 1 ? headings[at] : undefined}>{cell}</td>)}</tr>)}</tbody>
      </table>
      {more}
    </>
  );
}

export function BreakTag({ found }: { found: Break }) {
  return found.certain ? <Tag tone="danger" text="breaks" /> : <Tag tone="changed" text="may break" />;
}

export function BreakList({ review }: { review: Review }) {
  const cells = (found: Break) => [
    <BreakTag found={found} />,
    <><span class="muted">{found.kind} </span><code>{found.name}</code></>,
    <code>{found.missing}</code>,
    <>{found.place}{found.remarks && <div class="muted">{found.remarks}</div>}</>,
  ];
  return review.breaksScope !== "" && (
    <Section id="breaks" title="What would break" aside={<span class="muted"><Sentence text={review.breaksScope} /></span>}>
      {[true, false].map((certain) => <Findings headings={["", "Module", "Missing", "Where"]} items={review.breaks.filter((found) => found.certain === certain)} cells={cells} />)}
    </Section>
  );
}

const checkTones: Record<DataCheck["status"], Tone> = { harmed: "danger", unknown: "changed", safe: "plain" };

export function CheckList({ review }: { review: Review }) {
  const cells = (check: DataCheck) => [
    <Tag tone={checkTones[check.status]} text={check.status} />,
    <code>{check.table}</code>,
    <>{check.step} <span class="muted">({check.placement})</span></>,
    check.finding,
  ];
  return review.checksScope !== "" && (
    <Section id="checks" title="Which rows would be harmed" aside={<span class="muted"><Sentence text={review.checksScope} /></span>}>
      <Findings headings={["", "Table", "Step", "Rows"]} items={review.checks} cells={cells} />
    </Section>
  );
}

import { Notice, Section, usePaged } from "../common/parts";
import type { LineageView } from "../types";

/** A project's models, upstream first, and the exposures that read them. */
export function Lineage({ view }: { view: LineageView }) {
  const { shown, more, list } = usePaged<LineageView["lines"][number], HTMLTableSectionElement>(view.lines, 50);
  return (
    <>
      {view.lines.length > 0 && (
        <Section id="lineage" title="Lineage">
          <div class="scroll" tabindex={0} role="group" aria-label="Models, upstream first">
            <table class="list">
              <thead><tr>{view.header.map((text) => <th scope="col">{text}</th>)}</tr></thead>
              <tbody ref={list}>
                {shown.map(({ cells, bold }) => <tr>{cells.map((text, at) => <td>{at === bold ? <strong>{text}</strong> : text}</td>)}</tr>)}
              </tbody>
            </table>
          </div>
          {more}
        </Section>
      )}
      <Notice id="exposures" title="Exposures affected" sentences={view.exposures} />
    </>
  );
}

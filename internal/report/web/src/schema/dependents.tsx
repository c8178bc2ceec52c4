import { useMemo, useState } from "preact/hooks";
import { Section, usePaged } from "../common/parts";
import { usePrinting } from "../common/print";
import { thousands } from "../common/words";
import type { Break, SchemaView } from "../types";
import { ActionTag } from "./changes";
import { BreakTag } from "./review";

const treesAtFirst = 10;
const branchesAtFirst = 8;
const levelsAtFirst = 3;
// Each tree can repeat the whole graph, so only a small one is printed in full.
const mostNodesPrinted = 200;

/** Each changed object with what depends on it, those that break something first. */
export function Dependents({ view }: { view: SchemaView }) {
  const { graph, breaks } = view.review;
  const byCause = useMemo(() => Map.groupBy(breaks, (found) => found.cause), [breaks]);
  const changed = graph.flatMap((node, at) => node.action ? [at] : []);
  const roots = changed.filter((at) => graph[at].usedBy).sort((a, b) => gravity(byCause.get(b)) - gravity(byCause.get(a)));
  const { shown, more, list } = usePaged<number, HTMLDivElement>(roots, treesAtFirst, 50);
  const alone = changed.length - roots.length;
  return roots.length > 0 && (
    <Section id="dependents" title="What depends on each change" aside="Each object is used by those that hang from it.">
      <div ref={list}>
        {shown.map((root) => <div class="scroll tree" tabindex={0} role="group" aria-label={graph[root].name}><ul><Branch tree={grow(view, root, byCause.get(root) ?? [])} at={root} levels={levelsAtFirst} /></ul></div>)}
      </div>
      {more}
      {alone > 0 && <p class="footnote muted">Nothing in the schema names the other {alone === 1 ? "changed object" : `${thousands(alone)} changed objects`}.</p>}
    </Section>
  );
}

/** The certain breaks come first. */
function gravity([first]: Break[] = []): number {
  if (!first) return 0;
  return first.certain ? 2 : 1;
}

interface Tree { view: SchemaView; children: Map<number, number[]>; breaks: Map<number, Break[]> }

/** Breadth first, so that an object that is reached twice hangs from its nearest path. */
function grow(view: SchemaView, root: number, caused: Break[]): Tree {
  const breaks = Map.groupBy(caused, (found) => found.node);
  const children = new Map<number, number[]>([[root, []]]);
  for (const [at, own] of children) {
    for (const user of view.review.graph[at].usedBy ?? []) {
      if (children.has(user)) continue;
      children.set(user, []);
      own.push(user);
    }
    own.sort((a, b) => gravity(breaks.get(b)) - gravity(breaks.get(a)));
  }
  return { view, children, breaks };
}

/** `levels` is how many more to draw before a button. */
function Branch({ tree, at, levels }: { tree: Tree; at: number; levels: number }) {
  const [asked, setCount] = useState(levels > 0 ? branchesAtFirst : 0);
  const count = usePrinting() && tree.view.review.graph.length <= mostNodesPrinted ? Infinity : asked;
  const [node, own, breaks] = [tree.view.review.graph[at], tree.children.get(at) ?? [], tree.breaks.get(at) ?? []];
  return (
    <li>
      <div class={`node ${["", "changed", "danger"][gravity(breaks)]}`}>
        <div>
          <span class="muted">{node.kind}</span><code>{node.name}</code>
          {node.action && <ActionTag view={tree.view} action={node.action} />}{breaks[0] && <BreakTag found={breaks[0]} />}
        </div>
        {breaks.length > 0 && <div class="muted">needs {breaks.map((found) => found.missing).join(", ")}</div>}
      </div>
      {own.length > 0 && (
        <ul>
          {own.slice(0, count).map((user) => <Branch tree={tree} at={user} levels={(levels || levelsAtFirst) - 1} />)}
          {own.length > count && <li><button type="button" class="chip" onClick={() => setCount(count + 100)}>{thousands(own.length - count)} more</button></li>}
        </ul>
      )}
    </li>
  );
}

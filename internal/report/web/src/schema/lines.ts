import type { Definition, LinePair } from "../types";

const contextLines = 3;
// Folding fewer lines than this would save no room.
const shortestFold = 6;
const mostLineTrials = 10_000;

export interface Run { folded: boolean; pairs: LinePair[] }

export function linePairs({ source, target, edits = [] }: Definition): LinePair[] {
  const pairs: LinePair[] = [];
  const [sourceLength, targetLength] = [source?.lines.length ?? 0, target?.lines.length ?? 0];
  let [s, t] = [0, 0];
  // Each side's text is whole, so what is not compared stands beside whatever the other has there.
  const [sourceAbove, targetAbove] = source && target ? [source.above ?? 0, target.above ?? 0] : [0, 0];
  while (s < sourceAbove || t < targetAbove) pairs.push({ source: s < sourceAbove ? ++s : undefined, target: t < targetAbove ? ++t : undefined, above: true });
  for (const [sourceStart, sourceEnd, , targetEnd] of [...edits, [sourceLength, sourceLength, targetLength, targetLength]]) {
    while (s < sourceStart) pairs.push({ source: ++s, target: ++t });
    const lead = bestLead(source?.lines.slice(s, sourceEnd) ?? [], target?.lines.slice(t, targetEnd) ?? []);
    for (let n = 0; n < Math.abs(lead); n++) pairs.push(lead > 0 ? { source: ++s, differs: true } : { target: ++t, differs: true });
    while (s < sourceEnd || t < targetEnd) {
      pairs.push({ source: s < sourceEnd ? ++s : undefined, target: t < targetEnd ? ++t : undefined, differs: true });
    }
  }
  return pairs;
}

/**
 * Slides the shorter of two changed blocks along the longer, to where their lines share the most words.
 * It returns how many of the source's lines come first; if negative, how many of the target's
 */
function bestLead(source: string[], target: string[]): number {
  if (source.length < target.length) return -bestLead(target, source);
  if (source.length * target.length > mostLineTrials) return 0;
  const [long, short] = [source, target].map((lines) => lines.map((line): string[] => line.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [""]));
  let [best, bestScore] = [0, 0];
  for (let lead = 0; lead + short.length <= long.length; lead++) {
    const score = short.reduce((sum, words, at) => sum + words.filter((word) => long[lead + at].includes(word)).length, 0);
    if (score > bestScore) [best, bestScore] = [lead, score];
  }
  return best;
}

/** Splits lines into runs, and folds the long ones that are far from any difference. */
export function foldRuns(pairs: LinePair[]): Run[] {
  // When only the order of columns differs, no line is marked and all of them matter.
  if (!pairs.some((pair) => pair.differs)) return [{ folded: false, pairs }];
  const runs: { far: boolean; pairs: LinePair[] }[] = [];
  pairs.forEach((pair, at) => {
    const far = !pairs.slice(Math.max(at - contextLines, 0), at + contextLines + 1).some((near) => near.differs);
    if (runs.at(-1)?.far !== far || pair.above !== pairs[at - 1].above) runs.push({ far, pairs: [] });
    runs[runs.length - 1].pairs.push(pair);
  });
  return runs.map((run) => ({ folded: run.far && run.pairs.length >= shortestFold, pairs: run.pairs }));
}

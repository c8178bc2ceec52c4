// Where two texts differ.

/** A range of one list, and the range that another has in its place. */
export interface Edit { from: number; to: number; otherFrom: number; otherTo: number }

// Past so many steps the search gives up, and all between the shared ends is one edit.
const mostSteps = 1000;

// Each letter of another alphabet, or sign, is followed by the ASCII that it is drawn like.
const twinPairs = "АAВBЕEКKМMНHОOРPСCТTХXУYІlЈJЅSаaеeоoрpсcуyхxіiјjѕsԁdһhԛqԝwӀlЗ3" +
  "ΑAΒBΕEΖZΗHΙlΚKΜMΝNΟOΡPΤTΥYΧXοoνvιiρpυuıiɡg" + "‐-‑-‒-–-—-−-‘'’'ʼ'′'“\"”\"×x⁄/∕/∶:0OIl1l";
const twins = new Map(twinPairs.match(/../g)!.map((pair) => [pair[0], pair[1]]));

/** Is equal for texts that are drawn alike. */
export function skeleton(text: string): string {
  return [...text.normalize("NFKD")].map((character) => twins.get(character) ?? character).join("");
}

/** The edits between two texts, in whole words. The ranges count characters. */
export function wordEdits(own: string, other: string): Edit[] {
  const [a, b] = [own, other].map((text): string[] => text.match(/[\p{L}\p{M}\p{N}_]+|\s+|[^]/gu) ?? []);
  const [startsA, startsB] = [a, b].map((words) => {
    const starts = [0];
    for (const word of words) starts.push(starts[starts.length - 1] + [...word].length);
    return starts;
  });
  const found: Edit[] = [];
  for (const edit of edits(a, b)) {
    const [to, otherTo, last] = [startsA[edit.to], startsB[edit.otherTo], found.at(-1)];
    // A space that two changed words happen to share is no likeness.
    if (last && last.to === startsA[edit.from - 1] && a[edit.from - 1] === " ") Object.assign(last, { to, otherTo });
    else found.push({ from: startsA[edit.from], to, otherFrom: startsB[edit.otherFrom], otherTo });
  }
  return found;
}

/** The edits between two lists of characters: whole words, or in words that are mostly alike, the characters. */
export function characterEdits(own: string[], other: string[]): Edit[] {
  return wordEdits(own.join(""), other.join("")).flatMap((edit) => {
    const within = narrow(own.slice(edit.from, edit.to), other.slice(edit.otherFrom, edit.otherTo));
    return within.map((inner) => shifted(inner, edit.from, edit.otherFrom));
  });
}

function narrow(a: string[], b: string[]): Edit[] {
  const longest = Math.max(a.length, b.length);
  const size = (list: Edit[]): number => list.reduce((sum, edit) => sum + Math.max(edit.to - edit.from, edit.otherTo - edit.otherFrom), 0);
  const alike = (edit: Edit): boolean => skeleton(a.slice(edit.from, edit.to).join("")) === skeleton(b.slice(edit.otherFrom, edit.otherTo).join(""));
  const few = (list: Edit[]): boolean => size(list.filter((edit) => !alike(edit))) <= longest / 3;
  // Digits keep their places, where the fewest edits might slide them.
  const placed = a.length === b.length ? editsInPlace(a, b) : undefined;
  const fewest = edits(a, b);
  if (placed && few(placed) && size(placed) <= 2 * size(fewest) + 2) return placed;
  if (few(fewest)) return fewest;
  const middle = betweenSharedEnds(a, b);
  return [longest - size([middle]) >= Math.min(longest / 2, 6) ? middle : { from: 0, to: a.length, otherFrom: 0, otherTo: b.length }];
}

function editsInPlace(a: string[], b: string[]): Edit[] {
  const found: Edit[] = [];
  a.forEach((item, at) => {
    const last = found.at(-1);
    if (item === b[at]) return;
    if (last?.to === at) last.to = last.otherTo = at + 1;
    else found.push({ from: at, to: at + 1, otherFrom: at, otherTo: at + 1 });
  });
  return found;
}

function shifted({ from, to, otherFrom, otherTo }: Edit, by: number, otherBy: number): Edit {
  return { from: from + by, to: to + by, otherFrom: otherFrom + otherBy, otherTo: otherTo + otherBy };
}

function betweenSharedEnds(a: string[], b: string[]): Edit {
  const shortest = Math.min(a.length, b.length);
  let start = 0;
  while (start < shortest && a[start] === b[start]) start++;
  let tail = 0;
  while (tail < shortest - start && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { from: start, to: a.length - tail, otherFrom: start, otherTo: b.length - tail };
}

/** The fewest edits from one list to another, by Myers's algorithm. */
function edits(own: string[], other: string[]): Edit[] {
  const middle = betweenSharedEnds(own, other);
  const [a, b] = [own.slice(middle.from, middle.to), other.slice(middle.otherFrom, middle.otherTo)];
  if (a.length === 0 || b.length === 0) return a.length + b.length === 0 ? [] : [middle];
  // reach[d][i] is how far along `a` one gets with d steps, of which i skip an item of `a`, and the others one of `b`.
  const reach: Int32Array[] = [];
  for (let d = 0; d <= mostSteps; d++) {
    reach.push(new Int32Array(d + 1));
    for (let i = 0; i <= d; i++) {
      let x = d === 0 ? 0 : skipsOwn(reach[d - 1], i) ? reach[d - 1][i - 1] + 1 : reach[d - 1][i];
      while (x < a.length && a[x] === b[x + d - 2 * i]) x++;
      reach[d][i] = x;
      if (x === a.length && x + d - 2 * i === b.length) return retrace(reach, i).map((edit) => shifted(edit, middle.from, middle.otherFrom));
    }
  }
  return [middle];
}

function skipsOwn(before: Int32Array, i: number): boolean {
  return i === before.length || i > 0 && before[i - 1] >= before[i];
}

function retrace(reach: Int32Array[], end: number): Edit[] {
  const found: Edit[] = [];
  for (let d = reach.length - 2, i = end; d >= 0; d--) {
    const own = Number(skipsOwn(reach[d], i));
    i -= own;
    const [from, otherFrom, next] = [reach[d][i], reach[d][i] + d - 2 * i, found.at(-1)];
    if (next?.from === from + own) Object.assign(next, { from, otherFrom });
    else found.push({ from, to: from + own, otherFrom, otherTo: otherFrom + 1 - own });
  }
  return found.reverse();
}

import type { ComponentChild } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { type Edit, characterEdits, skeleton, wordEdits } from "./difference";
import { usePrinting } from "./print";
import { counted } from "./words";

const shownLength = 120;
const aroundEdit = 20;
const editsAtFirst = 8;
const longSharedStretch = 10;

// Controls, format characters, unusual spaces, and letters that are drawn as nothing.
const unseen = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
const escapes: Record<string, string | undefined> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** `coded` is set for a stretch that looks like another, and picks the characters that show their code points. */
interface Mark { from: number; to: number; coded?: RegExp }
type Range = [from: number, to: number];
type StandIn = (characters: string[], at: number) => ComponentChild;

const beyondAscii = /[^ -~]/u;

interface Props {
  text: string | null;
  other?: string | null;
  /** A key that found no partner, perhaps because it only looks like one in ASCII. */
  unpaired?: boolean;
}

/** Draws a cell's value so that no two values look alike. Given the other value, it marks where they differ. */
export function Value({ text, other, unpaired }: Props) {
  const characters = useMemo(() => [...text ?? ""], [text]);
  const marks = useMemo(() => other ? marksAgainst(characters, [...other]) : unpaired ? disguises(characters) : [], [characters, other, unpaired]);
  if (text === null) return <span class="token null">NULL</span>;
  if (text === "") return <span class="token empty">empty</span>;
  if (characters.length > shownLength) return <LongValue characters={characters} marks={marks} />;
  return <span class="value">{draw(characters, marks, [0, characters.length], inCell)}</span>;
}

function LongValue({ characters, marks }: { characters: string[]; marks: Mark[] }) {
  const [opened, setOpened] = useState(false);
  const whole = usePrinting() || opened;
  const element = useRef<HTMLSpanElement>(null);
  const ranges: Range[] = whole ? [[0, characters.length]] : excerpts(marks.slice(0, editsAtFirst), characters.length);
  const end = ranges[ranges.length - 1][1];
  const left = marks.filter((mark) => mark.from > end).length;

  function expand() {
    setOpened(true);
    element.current?.focus();
  }
  return (
    <span class="value" ref={element} tabindex={-1}>
      {ranges.map((range) => <>{range[0] > 0 && <span class="cut">…</span>}{draw(characters, marks, range, inCell)}</>)}
      {end < characters.length && <span class="cut">…</span>}
      {(ranges.length > 1 || end - ranges[0][0] < characters.length) && (
        <button type="button" class="link" onClick={expand}>{left > 0 && `${counted(left, "more edit")} in `}all {counted(characters.length, "character")}</button>
      )}
    </span>
  );
}

/** The stretches of a long value that show its edits. */
function excerpts(marks: Mark[], length: number): Range[] {
  const around = Math.max(aroundEdit, Math.floor(shownLength / 3 / marks.length));
  const ranges: Range[] = [];
  for (const mark of marks) {
    const [from, to, last] = [Math.max(mark.from - around, 0), Math.min(Math.min(mark.to, mark.from + shownLength / 2) + around, length), ranges.at(-1)];
    if (last && from <= last[1] + 1) last[1] = to;
    else ranges.push([from, to]);
  }
  return ranges.length > 0 ? ranges : [[0, shownLength]];
}

/** Draws a name, which can hide the same characters as a value. */
export function Identifier({ name }: { name: string }) {
  const characters = [...name];
  return <span class="value">{draw(characters, [], [0, characters.length], inCell)}</span>;
}

/** Draws a line of code, and marks the words that the other line does not have. Its spacing is not compared. */
export function Code({ text, other }: { text: string; other?: string }) {
  if (other === undefined) return <>{text}</>;
  const [characters, others] = [[...text], [...other]];
  const marks = wordEdits(text, other).flatMap((edit) => {
    const own = characters.slice(edit.from, edit.to).join("");
    if (/^[ \t]*$/.test(own)) return [];
    const [from, to] = [edit.from + /^[ \t]*/.exec(own)![0].length, edit.from + [...own.replace(/[ \t]+$/, "")].length];
    const foreign = beyondAscii.test(own + others.slice(edit.otherFrom, edit.otherTo).join(""));
    return [{ from, to, coded: foreign && looksAlike(characters, others, edit) ? beyondAscii : undefined }];
  });
  return <>{draw(characters, marks, [0, characters.length], () => null)}</>;
}

function looksAlike(own: string[], other: string[], edit: Edit): boolean {
  return skeleton(own.slice(edit.from, edit.to).join("")) === skeleton(other.slice(edit.otherFrom, edit.otherTo).join(""));
}

function marksAgainst(own: string[], other: string[]): Mark[] {
  const edits = characterEdits(own, other);
  const marks = edits.map((edit): Mark => {
    const oneForOne = edit.to - edit.from === edit.otherTo - edit.otherFrom;
    return { from: edit.from, to: edit.to, coded: looksAlike(own, other, edit) ? (oneForOne ? /[^ ]/u : beyondAscii) : undefined };
  });
  // Two different values often share a letter or a sign, and marking around it would only distract.
  const shared = marks.reduce((left, { from, to }) => left - (to - from), own.length);
  return shared >= Math.min(Math.max(own.length, other.length) / 2, longSharedStretch) ? marks : marks.filter((mark) => mark.coded);
}

function disguises(characters: string[]): Mark[] {
  const text = characters.join("");
  if (!beyondAscii.test(text) || beyondAscii.test(skeleton(text))) return [];
  return characters.flatMap((character, at) => beyondAscii.test(character) ? [{ from: at, to: at + 1, coded: beyondAscii }] : []);
}

function draw(characters: string[], marks: Mark[], [start, end]: Range, standIn: StandIn): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let at = start;
  for (const mark of marks.filter(({ from, to }) => to >= start && from <= end)) {
    const [from, to] = [Math.max(mark.from, start), Math.min(mark.to, end)];
    parts.push(spell(characters, [at, from], standIn));
    if (from < to) parts.push(<mark title={to - from <= 4 ? characters.slice(from, to).map(codePoint).join(" ") : undefined}>{spell(characters, [from, to], standIn, mark.coded)}</mark>);
    else if (mark.from === mark.to) parts.push(<span class="caret" role="img" aria-label="the other side has more here" title="The other side has more here" />);
    at = to;
  }
  return [...parts, spell(characters, [at, end], standIn)];
}

function spell(characters: string[], [from, to]: Range, standIn: StandIn, coded?: RegExp): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let plain = "";
  for (let at = from; at < to; at++) {
    const instead = standIn(characters, at);
    if (!instead) plain += characters[at];
    const token = instead ?? (coded?.test(characters[at]) ? <span class="token">{codePoint(characters[at])}</span> : null);
    if (!token) continue;
    parts.push(plain, token);
    plain = "";
  }
  return [...parts, plain].filter(Boolean);
}

function inCell(characters: string[], at: number): ComponentChild {
  const character = characters[at];
  if (character === " ") {
    const betweenWords = (characters[at - 1] ?? " ") !== " " && (characters[at + 1] ?? " ") !== " ";
    return betweenWords ? null : <span class="space" role="img" aria-label="space" title="space">·</span>;
  }
  return unseen.test(character) ? <span class="token">{escapes[character] ?? codePoint(character)}</span> : null;
}

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

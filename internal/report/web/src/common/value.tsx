import type { ComponentChild } from "preact";
import { useRef, useState } from "preact/hooks";
import { differingRange } from "./difference";
import { counted } from "./words";

const shownLength = 120;
const shownBeforeDifference = 30;
const longSharedStretch = 10;

// Controls, format characters, unusual spaces, and letters that are drawn as nothing.
const unseen = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
const escapes: Record<string, string | undefined> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Draws a cell's value so that no two values look alike. Given the other value, it marks where they differ. */
export function Value({ text, other }: { text: string | null; other?: string | null }) {
  const [whole, setWhole] = useState(false);
  const element = useRef<HTMLSpanElement>(null);
  if (text === null) return <span class="token null">NULL</span>;
  if (text === "") return <span class="token empty">empty</span>;

  const characters = [...text];
  const others = [...other ?? ""];
  const [start, end] = other ? differingRange(characters, others) : [0, 0];
  // Composed and decomposed accents are drawn the same.
  const lookAlike = typeof other === "string" && text.normalize("NFKC") === other.normalize("NFKC");
  // Two different words often share a letter at one end, and marking around it would only distract.
  const shared = characters.length - (end - start);
  const Mark = lookAlike || shared >= Math.min(Math.max(characters.length, others.length) / 2, longSharedStretch) ? "mark" : "span";

  const cut = !whole && characters.length > shownLength;
  const from = cut && start > shownLength - shownBeforeDifference ? start - shownBeforeDifference : 0;
  const to = cut ? Math.min(from + shownLength, characters.length) : characters.length;
  const [markFrom, markTo] = [start, end].map((at) => Math.min(Math.max(at, from), to));
  const marked = characters.slice(markFrom, markTo);

  function expand() {
    setWhole(true);
    element.current?.focus();
  }
  return (
    <span class="value" ref={element} tabindex={characters.length > shownLength ? -1 : undefined}>
      {from > 0 && "…"}
      {spell(characters, from, markFrom, false)}
      {marked.length > 0 && <Mark title={marked.length <= 4 ? marked.map(codePoint).join(" ") : undefined}>{spell(characters, markFrom, markTo, lookAlike)}</Mark>}
      {spell(characters, markTo, to, false)}
      {to < characters.length && "…"}
      {cut && <button type="button" class="link" onClick={expand}>all {counted(characters.length, "character")}</button>}
    </span>
  );
}

/** Draws a name, which can hide the same characters as a value. */
export function Identifier({ name }: { name: string }) {
  const characters = [...name];
  return <span class="value">{spell(characters, 0, characters.length, false)}</span>;
}

function spell(characters: string[], from: number, to: number, asciiOnly: boolean): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let plain = "";
  for (let at = from; at < to; at++) {
    const standIn = standInFor(characters, at, asciiOnly);
    if (standIn) parts.push(plain, standIn);
    plain = standIn ? "" : plain + characters[at];
  }
  return [...parts, plain].filter(Boolean);
}

function standInFor(characters: string[], at: number, asciiOnly: boolean) {
  const character = characters[at];
  if (character === " ") {
    const betweenWords = (characters[at - 1] ?? " ") !== " " && (characters[at + 1] ?? " ") !== " ";
    return betweenWords ? null : <span class="space" role="img" aria-label="space" title="space">·</span>;
  }
  if (!unseen.test(character) && !(asciiOnly && character > "~")) return null;
  return <span class="token">{escapes[character] ?? codePoint(character)}</span>;
}

function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

// What every kind of result is made of.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Role, ViewHead } from "../types";
import { usePrinting } from "./print";
import { thousands } from "./words";

export type Tone = Role | "changed" | "good" | "danger" | "plain";

/** Words in a side's colour, or in that of another tone. */
export function Tag({ tone, text }: { tone: Tone; text: string }) {
  return <span class={`tag ${tone}`}>{text}</span>;
}

/** A titled part of a result. `aside` follows the title on its line. */
export function Section({ id, title, aside, children }: { id: string; title: string; aside?: ComponentChildren; children?: ComponentChildren }) {
  return (
    <section id={id} class="card" aria-labelledby={`${id}-title`}>
      <header><h2 id={`${id}-title`} tabindex={-1}>{title}</h2>{typeof aside === "string" ? <span class="muted">{aside}</span> : aside}</header>
      {children}
    </section>
  );
}

/** Draws a long list a part at a time. Give `list` as the ref of the items' parent, and put `more` after that. */
export function usePaged<Item, List extends HTMLElement>(items: Item[], first: number, step = 500) {
  const [added, setAdded] = useState(0);
  const list = useRef<List>(null);
  const shown = usePrinting() ? items : items.slice(0, first + added);
  const left = items.length - shown.length;

  // The button may be gone, so the focus moves to the first new item.
  useLayoutEffect(() => {
    const next = added > 0 && list.current?.children[first + added - step];
    if (!(next instanceof HTMLElement)) return;
    const control = next.querySelector<HTMLElement>("a, button, summary");
    if (!control) next.tabIndex = -1;
    (control ?? next).focus();
  }, [added]);

  const more = left > 0 && (
    <button type="button" class="more" onClick={() => setAdded(added + step)}>
      {left > step ? `Show ${step} more of ${thousands(left)}` : `Show ${left} more`}
    </button>
  );
  return { shown, more, list };
}

/** Draws a sentence that may name options. The served page puts its fields in their place. */
export const Wording = createContext<(text: string) => ComponentChildren>((text) => text);

export function Sentence({ text }: { text: string }) {
  return <>{useContext(Wording)(text)}</>;
}

export function Notice({ id, title, sentences }: { id: string; title: string; sentences: string[] }) {
  const { shown, more, list } = usePaged<string, HTMLUListElement>(sentences, 6);
  if (sentences.length === 0) return null;
  return (
    <section id={id} class="notice">
      <h2>{title}</h2>
      <ul ref={list}>{shown.map((text) => <li><Sentence text={text} /></li>)}</ul>
      {more}
    </section>
  );
}

const outcomeSigns = { same: "=", different: "≠", incomplete: "?", empty: "0" };

/** What every result opens with: the answer, what it covers, and what it does not. The children describe the sides. */
export function Verdict({ view, actions, children }: { view: ViewHead; actions?: ComponentChildren; children: ComponentChildren }) {
  return (
    <>
      <section id="verdict" class="verdict" data-outcome={view.outcome}>
        <span class="sign" aria-hidden="true">{outcomeSigns[view.outcome]}</span>
        <div class="verdict-text">
          <h1 tabindex={-1}><Sentence text={view.verdict} /></h1>
          <div class="sides">{children}</div>
          {view.scope.map((line) => <p><Sentence text={line} /></p>)}
        </div>
        {actions}
      </section>
      <Notice id="not-compared" title="Not compared" sentences={view.not_compared} />
    </>
  );
}

export function Check({ id, checked, onChange, children }: { id: string; checked: boolean; onChange: (checked: boolean) => void; children: ComponentChildren }) {
  return <label class="check"><input id={id} type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />{children}</label>;
}

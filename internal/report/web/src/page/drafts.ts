import { useState } from "preact/hooks";
import type { Field } from "./api";
import { type Choice, type Mode, blank, kindOf } from "./choice";

const sideNames = ["source", "target", "model_or_snapshot"];

/** Holds what was typed in each mode. Nothing but the reader, or the address, changes it. */
export function useDrafts() {
  const [state, setState] = useState<{ mode: Mode } & Partial<Record<Mode, Choice>>>({ mode: "table" });
  const draft = state[state.mode] ?? blank(state.mode);
  const show = (choice: Choice): void => setState((before) => ({ ...before, mode: choice.mode, [choice.mode]: choice }));

  /** Tables and a model each keep their own sides, and share the other fields. */
  function draftFor(mode: Mode): Choice {
    const own = state[mode] ?? blank(mode);
    if (kindOf(mode) !== kindOf(draft.mode)) return own;
    const entries = (choice: Choice, sides: boolean) => Object.entries(choice.values).filter(([name]) => sideNames.includes(name) === sides);
    return { ...own, values: Object.fromEntries([...entries(own, true), ...entries(draft, false)]) };
  }

  function edit(name: Field["name"], texts: string[]): void {
    setState((before) => {
      const own = before[before.mode] ?? blank(before.mode);
      // Typing over a dropped file's name lets go of the file.
      return { ...before, [own.mode]: { ...own, values: { ...own.values, [name]: texts }, files: { ...own.files, [name]: undefined } } };
    });
  }
  return { draft, draftFor, show, edit };
}

import { useRef, useState } from "preact/hooks";
import { type Answer, type Failure, type Kind, fetchAnswer } from "./api";
import { type Choice, kindOf, queryOf } from "./choice";

export type Outcome =
  | { state: "running" | "cancelled" }
  | { state: "done"; answer: Answer }
  | { state: "failed"; failure: Failure }
  | { state: "bad-link"; problems: string[] };

/** A choice, and what came of it. */
export type Run = Outcome & { choice: Choice };

/** Holds the latest run of each kind of comparison, so that a look at another loses none. */
export function useRuns() {
  const [runs, setRuns] = useState<Partial<Record<Kind, Run>>>({});
  const requests = useRef<Partial<Record<Kind, AbortController>>>({}).current;

  /** Ends whatever was running. With no outcome, there is no run. */
  function settle(choice: Choice, outcome?: Outcome): void {
    const kind = kindOf(choice.mode);
    requests[kind]?.abort();
    setRuns((before) => ({ ...before, [kind]: outcome && { ...outcome, choice } }));
  }

  async function start(choice: Choice): Promise<void> {
    settle(choice, { state: "running" });
    const { signal } = requests[kindOf(choice.mode)] = new AbortController();
    const outcome = await fetchAnswer(kindOf(choice.mode), queryOf(choice), signal, choice.files).then(
      (answer): Outcome => ({ state: "done", answer }),
      (failure: Failure): Outcome => ({ state: "failed", failure }));
    if (!signal.aborted) settle(choice, outcome);
  }
  return { runs, start, settle };
}

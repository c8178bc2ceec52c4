import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** The served page compares again with one more value for a parameter. */
export const Applying = createContext<((parameter: string, value: string) => void) | null>(null);

/** A setting that a result suggests: a button on the served page, and in a file the flag to give. */
export function Apply({ parameter, value, action }: { parameter: string; value: string; action: string }) {
  const apply = useContext(Applying);
  if (!apply) return <span class="apply muted">{action} with <code>--{parameter.replaceAll("_", "-")} {shellWord(value)}</code></span>;
  return <button type="button" class="apply" data-parameter={parameter} onClick={() => apply(parameter, value)}>{action} with <code>{value}</code></button>;
}

const shellWord = (text: string): string => /^[\p{L}\p{N}_=:,./+%-]*$/u.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;

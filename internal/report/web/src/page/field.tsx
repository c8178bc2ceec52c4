import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { Check } from "../common/parts";
import type { Catalog, Field } from "./api";
import { type Choice, textOf } from "./choice";
import { Combobox } from "./combobox";
import { type Sides, defaultsFor, suggestionsFor } from "./lookups";

/** The form, for the fields that stand in it and for those that an error offers. */
export interface FormState {
  catalog: Catalog;
  fields: Field[];
  draft: Choice;
  sides: Sides;
  edit: (name: string, texts: string[]) => void;
  /** Shows a choice in the form, and runs it. */
  compare: (choice: Choice) => void;
}

export const Form = createContext<FormState>(null!);

export function labelOf({ side, label }: Field): string {
  return side ? `${side === "source" ? "Source" : "Target"}: ${label[0].toLowerCase()}${label.slice(1)}` : label;
}

/** Draws a parameter. A list has an input for each value and one more, so that no value needs quoting. */
export function FieldInput({ field, id = field.name, placeholder, required }: { field: Field; id?: string; placeholder?: string; required?: boolean }) {
  const { catalog, draft, sides, edit } = useContext(Form);
  const defaults = defaultsFor(field, draft, sides);
  if (field.type === "flag") {
    const byDefault = defaults.length > 0;
    const set = (checked: boolean): void => edit(field.name, checked === byDefault ? [] : [String(checked)]);
    return <div class="field" title={field.help}><Check id={id} checked={(textOf(draft, field.name) || String(byDefault)) === "true"} onChange={set}>{labelOf(field)}</Check></div>;
  }

  const given = draft.values[field.name] ?? [];
  const texts = given.length === 0 || field.type === "list" && given.at(-1) !== "" ? [...given, ""] : given;
  const suggestions = suggestionsFor(field, draft, catalog, sides);
  const whenEmpty = defaults.join(", ") || (placeholder ?? (field.example && `such as ${field.example}`));
  const configured = defaults.length > 0 && field.name !== "on" && !given.some(Boolean);
  const dropped = (field.name === "source" || field.name === "target") && draft.files[field.name];
  return (
    <div class={`field field-${field.name}`} title={field.help || undefined}>
      <label for={id}>{labelOf(field)}{configured && <span class="origin"> from sqlparity.yaml</span>}{dropped && <span class="origin"> a dropped file</span>}</label>
      {texts.map((text, at) => (
        <Combobox key={at} id={at === 0 ? id : `${id}-${at}`} label={labelOf(field)} text={text} suggestions={suggestions} several={field.name === "on"}
          placeholder={at === 0 ? whenEmpty : "another"} required={required} onText={(typed) => edit(field.name, texts.with(at, typed))} />
      ))}
    </div>
  );
}

/** Messages put a parameter's name in backticks. The odd parts are such names. */
const splitAtNames = (text: string): string[] => text.split(/`(\w+)`/);

export function fieldsNamedIn(sentences: string[], fields: Field[]): Field[] {
  const names = new Set(sentences.flatMap((text) => splitAtNames(text).filter((_, at) => at % 2 === 1)));
  return fields.filter((field) => names.has(field.name));
}

/** Advice on the API's routes is of no use on the page. */
const routeAdvice = /(;|, or) [^;,]*\/(openapi\.json|api\/\w)[^;]*$/;

/** Words each parameter as a link to its field. `ofTables` has those that only the comparison of two tables has. */
export function withFieldLinks(text: string, fields: Field[], ofTables: Field[]): ComponentChildren {
  return splitAtNames(text.replace(routeAdvice, "")).map((part, at) => {
    if (at % 2 === 0) return part;
    const [own, other] = [fields, ofTables].map((list) => list.find((each) => each.name === part));
    if (own) return <button type="button" class="field-link" onClick={() => reveal(part)}>{labelOf(own)}</button>;
    return other ? `"${labelOf(other)}" (in the Tables tab)` : `\`${part}\``;
  });
}

/** A field beside the message comes first, as it is for the right side. */
export function reveal(name: string): void {
  const input = document.querySelector<HTMLElement>(`#fix-source_${name}, #fix-target_${name}`) ?? document.getElementById(name);
  for (let fold = input?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  input?.focus();
}

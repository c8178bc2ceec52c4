import { useContext } from "preact/hooks";
import { roles } from "../types";
import type { Choices, Field } from "./api";
import { type Choice, textOf } from "./choice";
import { FieldInput, Form, fieldsNamedIn } from "./field";
import { submitForm } from "./form";
import { isForFiles } from "./lookups";

/** Offers the fields that some messages name, right beside them. They are the form's own, drawn a second time. */
export function Remedies({ sentences, choices, button }: { sentences: string[]; choices?: Choices; button: string }) {
  const form = useContext(Form);
  const names = new Set(sentences.flatMap((text) => settingsFor(text, form.draft, form.fields, choices?.parameter)));
  const fields = form.fields.filter(({ name }) => names.has(name)).map((field) =>
    choices && sharedName(field) === choices.parameter ? { ...field, example: choices.values[0], choices: choices.values.map((value) => ({ value })) } : field);
  return (
    <form class="remedies" aria-label="Settings that the messages name" onSubmit={(event) => { event.preventDefault(); submitForm(); }}>
      {fields.map((field) => <FieldInput key={field.name} field={field} id={`fix-${field.name}`} />)}
      <button id="retry" type="submit" onClick={(event) => event.detail > 1 && event.preventDefault()}>{button}</button>
    </form>
  );
}

const sharedName = ({ name, side }: Field): string => side ? name.slice(side.length + 1) : name;

/** A message about one file gets that side's own setting. The one for both would garble the other file, or cut rows from it. */
function settingsFor(sentence: string, draft: Choice, fields: Field[], asked?: string): string[] {
  const named = [...fieldsNamedIn([sentence], fields), ...fields.filter(({ name }) => name === asked)];
  const words = ` ${sentence.replace(/[:;,](?= )/g, "")} `;
  const sides = roles.filter((role) => words.includes(` ${textOf(draft, role).replace(/\/$/, "")}${draft.mode === "data" ? "/" : " "}`));
  return named.flatMap((field) => sides.length > 0 && isForFiles(field, fields) ? sides.map((role) => `${role}_${sharedName(field)}`) : field.name);
}

/** Stands under a result's warnings, if they name a field. */
export function RemediesFor({ sentences }: { sentences: string[] }) {
  return fieldsNamedIn(sentences, useContext(Form).fields).length > 0 && <Remedies sentences={sentences} button="Compare again" />;
}

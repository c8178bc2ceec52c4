import { useContext } from "preact/hooks";
import { roles } from "../types";
import type { Choices } from "./api";
import { textOf } from "./choice";
import { FieldInput, Form, fieldsNamedIn } from "./field";
import { submitForm } from "./form";

/** Offers the fields that some messages name, right beside them. They are the form's own, drawn a second time. */
export function Remedies({ sentences, choices, button }: { sentences: string[]; choices?: Choices; button: string }) {
  const form = useContext(Form);
  const ofFile = roles.filter((role) => choices && textOf(form.draft, role).endsWith(choices.file)).map((role) => `${role}_${choices!.parameter}`);
  const fields = ofFile.length > 0
    ? form.fields.filter(({ name }) => ofFile.includes(name)).map((field) => ({ ...field, example: choices!.values[0], choices: choices!.values.map((value) => ({ value })) }))
    : fieldsNamedIn(sentences, form.fields);
  return (
    <form class="remedies" aria-label="Settings that the messages name" onSubmit={(event) => { event.preventDefault(); submitForm(); }}>
      {fields.map((field) => <FieldInput key={field.name} field={field} id={`fix-${field.name}`} />)}
      <button id="retry" type="submit" onClick={(event) => event.detail > 1 && event.preventDefault()}>{button}</button>
    </form>
  );
}

/** Stands under a result's warnings, if they name a field. */
export function RemediesFor({ sentences }: { sentences: string[] }) {
  return fieldsNamedIn(sentences, useContext(Form).fields).length > 0 && <Remedies sentences={sentences} button="Compare again" />;
}

import { useContext } from "preact/hooks";
import type { Field } from "./api";
import type { Mode } from "./choice";
import { megabytes } from "./drop";
import { FieldInput, Form, labelOf } from "./field";
import { defaultsFor } from "./lookups";

/** The fields that are always in sight. All others are among the options. */
const mainFields: Record<Mode, string[]> = {
  table: ["source", "target", "on", "where"],
  model: ["model_or_snapshot", "source", "target", "on", "where"],
  data: ["source", "target", "schema", "table"],
  schema: ["source", "target", "full"],
};

const sidePrompts: Record<Mode, string> = {
  table: "Choose a table or file", model: "Choose an environment", data: "Choose a database or folder", schema: "Choose a folder or database",
};

/** Presses Compare, which first asks for a side that is missing. */
export function submitForm(): void {
  document.querySelector<HTMLFormElement>("form.chooser")?.requestSubmit();
}

export function Chooser({ onMode, onFiles }: { onMode: (mode: Mode) => void; onFiles: (files: File[]) => void }) {
  const { catalog, fields, draft, compare } = useContext(Form);
  const { mode } = draft;
  const prompts: Record<string, string | undefined> = { source: sidePrompts[mode], target: sidePrompts[mode], model_or_snapshot: "Choose a model" };
  const hints: typeof prompts = { ...prompts, on: "found in the rows" };
  const ofTables = mode === "table" || mode === "model";
  const radio = (own: Mode, id: string, label: string) => (
    <label class="check"><input type="radio" name="mode" id={id} checked={mode === own} onChange={() => onMode(own)} />{label}</label>
  );
  return (
    <form class="card chooser" aria-label="What to compare" onSubmit={(event) => { event.preventDefault(); compare(draft); }}>
      {ofTables && (mode === "model" || !!catalog.models?.length) && (
        <div class="modes" role="radiogroup" aria-label="Compare">{radio("table", "by-tables", "Two tables")}{radio("model", "by-model", "A model in two environments")}</div>
      )}
      <div class="fields">
        {mainFields[mode].map((name) => <FieldInput key={name} field={fields.find((field) => field.name === name)!} placeholder={hints[name]} required={name in prompts} />)}
        <button id="compare" type="submit" class="primary">Compare</button>
      </div>
      <Options fields={fields.filter(({ name }) => !mainFields[mode].includes(name) && name !== "model_or_snapshot")} />
      {mode === "table" && catalog.max_upload > 0 && (
        <label class="pick-files muted">
          Drop two files here, or <span class="as-link">choose them</span> (up to {megabytes(catalog.max_upload)})
          <input id="files" type="file" multiple class="unseen" onChange={({ currentTarget }) => { onFiles([...currentTarget.files ?? []]); currentTarget.value = ""; }} />
        </label>
      )}
    </form>
  );
}

/** Even when it is closed, it shows each option that is set, here or in sqlparity.yaml. */
function Options({ fields }: { fields: Field[] }) {
  const { draft, sides } = useContext(Form);
  const { values } = draft;
  const given = (field: Field): string[] => values[field.name]?.some(Boolean) ? values[field.name]!.filter(Boolean) : defaultsFor(field, draft, sides);
  // The API takes this one only for SQLMesh's sake.
  const offered = fields.filter((field) => field.name !== "temp_schema" || values[field.name]);
  const inputs = (some: Field[]) => <div class="fields">{some.map((field) => <FieldInput key={field.name} field={field} />)}</div>;
  return (
    <details id="options">
      <summary>
        More options
        {fields.filter((field) => given(field).length > 0).map((field) => (
          <span class="setting">{labelOf(field)}{given(field)[0] !== "true" && <> <code>{given(field).join(", ")}</code></>}</span>
        ))}
      </summary>
      {[...Map.groupBy(offered, (field) => field.group)].map(([group, members]) => (
        <fieldset key={group}>
          <legend>{group}</legend>
          {inputs(members.filter((field) => !field.side))}
          {members.some((field) => field.side) && <details><summary>For one side only</summary>{inputs(members.filter((field) => field.side))}</details>}
        </fieldset>
      ))}
    </details>
  );
}

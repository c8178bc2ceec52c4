import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Sentence } from "../common/parts";
import type { Download } from "./api";
import { once } from "./events";

/** `note` is said once the file is saved. */
export interface Saving { id: string; label: string; name: string; note?: string; fetch: (signal: AbortSignal) => Promise<Download> }

/** Buttons that each save a file. A plain link could neither send the token nor report a failure. The children follow the first button. */
export function Downloads({ savings, children }: { savings: Saving[]; children?: ComponentChildren }) {
  const [request, setRequest] = useState<AbortController | null>(null);
  const [status, setStatus] = useState("");
  useEffect(() => () => request?.abort(), [request]);

  async function save({ name, note, fetch }: Saving): Promise<void> {
    if (request) return;
    const started = new AbortController();
    setRequest(started);
    setStatus(`Preparing ${name}…`);
    try {
      const { content, escaped } = await fetch(started.signal);
      const href = URL.createObjectURL(content);
      Object.assign(document.createElement("a"), { href, download: name }).click();
      // The browser reads the file after the click returns.
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      setStatus(escaped ? `Values that a spreadsheet would run as a formula got an apostrophe (${escaped}). Parquet and JSON Lines alter none.` : note ?? "");
    } catch (error) {
      setStatus(started.signal.aborted ? "Cancelled." : `Nothing was saved: ${(error as Error).message}`);
    }
    setRequest(null);
  }
  return (
    <div class="download">
      <div>{savings.map((saving, at) => <><button type="button" id={saving.id} onClick={once(() => void save(saving))}>{saving.label}</button>{at === 0 && children}</>)}</div>
      <p id="download-status" class="muted" role="status">
        <Sentence text={status} />{request && <button type="button" class="link" onClick={() => request.abort()}>Cancel</button>}
      </p>
    </div>
  );
}

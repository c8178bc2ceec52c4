// The server's routes, and the shapes that only the served page gets.

import type { RowPage } from "../rows/reader";
import type { DataView, Role, RowsView, SchemaView } from "../types";

export type Kind = "table" | "data" | "schema";
export interface Suggestion { value: string; hint?: string }

export interface Field {
  name: string;
  label: string;
  help: string;
  type: "text" | "list" | "flag";
  side: Role | "";
  group: string;
  example: string;
  choices: Suggestion[];
  default: string[];
}

export interface Offer { name: string; kind: string }

export interface Catalog {
  tables: Offer[];
  databases: Offer[];
  schemas: Offer[];
  models: { name: string; key: string[] | null }[] | null;
  environments: string[] | null;
  warnings: string[];
  max_upload: number;
  example: { source: string; target: string; databases: [string, string]; schemas: [string, string] } | null;
}

export interface Setup { catalog: Catalog; forms: Record<Kind, Field[]> }
export interface TableColumns { columns: { name: string; type: string }[]; key: string[]; defaults: { parameter: string; values: string[] }[] }
export interface Choices { parameter: string; file: string; values: string[] }

/** The differing rows that the server holds for a result. */
export interface Kept { id: string; rows: number }
export interface ServedRows extends RowsView { kept?: Kept }
export interface ServedSchema { view: SchemaView; scripts: { name: string; text: string }[] }
export type Answer = { kind: "table"; body: ServedRows } | { kind: "data"; body: DataView & { digest: string } } | { kind: "schema"; body: ServedSchema };

/** Files to send, by the parameter that each stands for. */
export type Files = Partial<Record<Role | "table", File>>;

/** A request that gave no result. Its status is 0 if no whole answer came. */
export class Failure extends Error {
  constructor(readonly status: number, readonly state: string, message: string, readonly choices?: Choices) {
    super(message);
  }
}

const tokenKey = "sqlparity.token";
// Holds the token where the browser refuses storage.
let unstoredToken = "";

export function keepToken(token: string): void {
  try {
    sessionStorage.setItem(tokenKey, token);
  } catch {
    unstoredToken = token;
  }
}

export function keptToken(): string {
  try {
    return sessionStorage.getItem(tokenKey) ?? unstoredToken;
  } catch {
    return unstoredToken;
  }
}

async function send<Body>(path: string, query: URLSearchParams, signal: AbortSignal | undefined, files: Files, read: (response: Response) => Promise<Body>): Promise<Body> {
  const [token, body] = [keptToken(), new FormData()];
  for (const [parameter, file] of Object.entries(files)) if (file) body.set(parameter, file);
  const upload = Object.values(files).some(Boolean) && { method: "POST", body };
  const ask = (): Promise<Response> => fetch(`api/${path}?${query}`, { signal, cache: "no-store", headers: token ? { Authorization: `Bearer ${token}` } : {}, ...upload });
  try {
    let response = await ask();
    // A comparison that was just cancelled takes a moment to give up its turn.
    if (response.status === 429) response = await new Promise((resolve) => setTimeout(resolve, 1000)).then(ask);
    if (response.ok) return await read(response);
    // A proxy's error page is not JSON.
    const failure = await response.json().catch(() => null);
    throw new Failure(response.status, failure?.state ?? "", failure?.message ?? `the server answered with status ${response.status}`, failure?.choices);
  } catch (error) {
    if (error instanceof Failure) throw error;
    const next = upload ? "if a file has changed since it was dropped, drop it again; else check" : "check";
    throw new Failure(0, "", `no complete answer came from the server; ${next} that sqlparity serve is still running`);
  }
}

function json<Body>(path: string, query = new URLSearchParams(), signal?: AbortSignal, files: Files = {}): Promise<Body> {
  return send(path, query, signal, files, (response) => response.json());
}

export async function fetchSetup(): Promise<Setup> {
  const [catalog, forms] = await Promise.all([json<Catalog>("catalog"), json<Setup["forms"]>("parameters")]);
  return { catalog, forms };
}

export const fetchColumns = (query: URLSearchParams, signal: AbortSignal, table?: File): Promise<TableColumns> => json("columns", query, signal, { table });
export const fetchRows = (query: URLSearchParams, signal: AbortSignal): Promise<RowPage> => json("differences", query, signal);
export const fetchDataTable = (query: URLSearchParams, signal: AbortSignal): Promise<ServedRows> => json("data_diff/table", query, signal);

export async function fetchAnswer(kind: Kind, query: URLSearchParams, signal: AbortSignal, files: Files): Promise<Answer> {
  if (kind === "table") query = new URLSearchParams([...query, ["keep", "true"]]);
  return { kind, body: await json(`${kind}_diff/view`, query, signal, files) } as Answer;
}

/** `escaped` counts the values that were altered so as not to be formulas. */
export interface Download { content: Blob; escaped?: number }

export function fetchDownload(path: string, query: URLSearchParams, signal: AbortSignal, files: Files = {}): Promise<Download> {
  return send(path, query, signal, files, async (response) => ({ content: await response.blob(), escaped: Number(response.headers.get("Sqlparity-Escaped-Values")) }));
}

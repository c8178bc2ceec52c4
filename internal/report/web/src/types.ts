// The shapes of what Go sends. They mirror html.go of rowreport and schemareport.

export type Role = "source" | "target";
export const roles: Role[] = ["source", "target"];

export interface ViewHead {
  outcome: "same" | "different" | "incomplete" | "empty";
  verdict: string;
  not_compared: string[];
  scope: string[];
}

export type Row = (string | null)[];
export interface RowSide { name: string; label: string; rows: number; only: number; sample: Row[] }
export interface SideColumn { name: string; type: string; numeric: boolean; only: boolean }

/** A pair that differs, or a row that one side lacks. `differing` holds positions in the view's columns. */
export interface Difference { source: Row | null; target: Row | null; differing: number[] }

export interface Column {
  source: SideColumn | null;
  target: SideColumn | null;
  key: boolean;
  compared: boolean;
  not_compared: boolean;
  retyped: boolean;
  changed: number;
}

/** `before` counts the side's rows that come earlier in the column's order. */
export interface MissingRange { side: Role; from: string; to: string; before: number; rows: number }
/** Only a one-file report has a cause's sample. */
export interface Cause { kind: string; column: string; rows: number; sentence: string; example: string; rule: string; range?: MissingRange; sample?: Difference[] }

export interface Sum { column: string; source: string; target: string; difference: string }

export interface Group {
  value: string | null;
  differs: boolean;
  source_rows: number;
  target_rows: number;
  matching: number;
  changed: number;
  source_only: number;
  target_only: number;
  sums: Sum[];
}

export interface RowsView extends ViewHead {
  warnings: string[];
  ignored: string[];
  rules: string[];
  source: RowSide;
  target: RowSide;
  columns: Column[];
  matching: number;
  changed: number;
  sample: Difference[];
  causes: Cause[];
  causes_sampled: boolean;
  impact: { sums: Sum[]; by: string; groups: Group[]; groups_cut: boolean };
  /** Values for map_column, of the columns that may have been renamed. */
  renames: string[];
}

export interface DataTable {
  status: "identical" | "different" | "incomplete" | "failed" | "source_only" | "target_only";
  name: string;
  sides?: [string, string];
  cells: string[];
  rows: RowsView | null;
}

export interface LineageView { header: string[]; lines: { cells: string[]; bold?: number }[]; exposures: string[] }
export interface DataView extends ViewHead {
  warnings: string[]; source: string; target: string; header: string[]; tables: DataTable[]; lineage: LineageView | null;
}

/** The first `above` lines are not compared. A module's lines are numbered from `first`, and a table's by `numbers`. */
export interface DefinitionSide { name: string; place: string; lines: string[]; above?: number; first?: number; numbers?: number[] }
/** Lines count from 1. */
export interface LinePair { source?: number; target?: number; differs?: boolean; above?: boolean }

export interface Definition {
  source: DefinitionSide | null;
  target: DefinitionSide | null;
  columns?: LinePair[];
  edits?: [number, number, number, number][];
}

export interface Versions { what: string; base: string; source: string; target: string }

export interface Detail { text: string; placement?: string; reasons?: string[] }

export interface Change {
  kind: string;
  name: string;
  oldName?: string;
  action: string;
  cosmetic?: boolean;
  destructive?: boolean;
  fingerprint: string;
  approved?: boolean;
  placement: string;
  details: Detail[];
  cautions?: string[];
  definition?: Definition;
  origin?: string;
  kept?: boolean;
  conflict?: boolean;
  versions?: Versions[];
}

export interface Break { kind: string; name: string; missing: string; certain: boolean; place: string; remarks: string; node: number; cause: number }
export interface DataCheck { table: string; step: string; status: "harmed" | "unknown" | "safe"; finding: string; placement: string }
export interface GraphNode { kind: string; name: string; action?: string; usedBy?: number[] }
export interface Review { breaksScope: string; breaks: Break[]; checksScope: string; checks: DataCheck[]; graph: GraphNode[] }
export interface SchemaSide { label: string; contents: string[] }

export interface SchemaView extends ViewHead {
  source: SchemaSide;
  target: SchemaSide;
  script: string;
  changes: Change[];
  review: Review;
  notes: string[];
  needs: string[];
  renames: { sentence: string; flag: string }[];
  gate: { sentence: string; paste: string };
}

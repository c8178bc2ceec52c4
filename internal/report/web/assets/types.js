// The shapes of what the server sends. The views mirror html.go of rowreport and schemareport.

/** @typedef {"source" | "target"} Role */

/**
 * @typedef {object} ViewHead
 * @property {"same" | "different" | "incomplete" | "empty"} outcome
 * @property {string} verdict
 * @property {string[]} not_compared
 * @property {string[]} scope
 */

/** @typedef {(string | null)[]} Row */
/** @typedef {{name: string, label: string, rows: number, only: number, sample: Row[]}} RowSide */
/** @typedef {{name: string, type: string, numeric: boolean, only: boolean}} SideColumn */
/** @typedef {{source: Row, target: Row, differing: number[]}} ChangedRow */

/**
 * @typedef {object} Column
 * @property {SideColumn | null} source
 * @property {SideColumn | null} target
 * @property {boolean} key
 * @property {boolean} compared
 * @property {boolean} not_compared
 * @property {boolean} retyped
 * @property {number} changed
 */

/**
 * @typedef {object} RowsBody
 * @property {string[]} warnings
 * @property {string[]} ignored
 * @property {string[]} rules
 * @property {RowSide} source
 * @property {RowSide} target
 * @property {Column[]} columns
 * @property {number} matching
 * @property {number} changed
 * @property {ChangedRow[]} sample
 */

/** @typedef {ViewHead & RowsBody} RowsView */

/**
 * @typedef {object} DataTable
 * @property {"identical" | "different" | "incomplete" | "failed" | "source_only" | "target_only"} status
 * @property {string[]} cells
 * @property {RowsView | null} rows
 */

/** @typedef {ViewHead & {warnings: string[], source: string, target: string, header: string[], tables: DataTable[]}} DataView */

/** @typedef {{place: string, lines: string[]}} DefinitionSide */
/** @typedef {{source?: number, target?: number, differs?: boolean}} LinePair Lines count from 1. */

/**
 * @typedef {object} Definition
 * @property {DefinitionSide | null} source
 * @property {DefinitionSide | null} target
 * @property {LinePair[]} [columns]
 * @property {[number, number, number, number][]} [edits]
 */

/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {string} name
 * @property {string} action
 * @property {boolean} [cosmetic]
 * @property {boolean} [destructive]
 * @property {string} fingerprint
 * @property {boolean} [approved]
 * @property {string} placement
 * @property {string[]} details
 * @property {string[]} [cautions]
 * @property {Definition} [definition]
 * @property {string} [origin]
 * @property {boolean} [kept]
 * @property {boolean} [conflict]
 * @property {{what: string, base: string, source: string, target: string}[]} [versions]
 */

/** @typedef {{kind: string, name: string, missing: string, certain: boolean, place: string, remarks: string, node: number, cause: number}} Break */
/** @typedef {{table: string, step: string, status: "harmed" | "unknown" | "safe", finding: string, placement: string}} DataCheck */
/** @typedef {{kind: string, name: string, action?: string, usedBy?: number[]}} GraphNode */
/** @typedef {{breaksScope: string, breaks: Break[], checksScope: string, checks: DataCheck[], graph: GraphNode[]}} Review */

/** @typedef {{label: string, contents: string[]}} SchemaSide */
/** @typedef {{needs: string[], renames: {sentence: string, flag: string}[], gate: {sentence: string, paste: string}}} SchemaAdvice */
/** @typedef {ViewHead & SchemaAdvice & {source: SchemaSide, target: SchemaSide, script: string, changes: Change[], review: Review, notes: string[]}} SchemaView */

/**
 * @typedef {object} Catalog
 * @property {{name: string, kind: string}[] | null} tables
 * @property {{name: string, key: string[] | null}[] | null} models
 * @property {string[] | null} environments
 * @property {number} max_limit
 * @property {string[] | null} warnings
 * @property {Record<string, string> | null} example
 */

/** @typedef {{columns: {name: string, type: string}[] | null, key: string[] | null}} TableColumns */

export {};

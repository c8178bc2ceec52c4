//go:build cgo

package duckdb

import (
	"context"
	"fmt"
)

const keptCatalog = "sqlparity_kept"

// Save writes a query's rows to a new database file, in which every type stays as it is.
func (e *Engine) Save(ctx context.Context, path, query string) error {
	err := e.db.exec(ctx, fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb); CREATE TABLE %[2]s.main.saved AS %s; DETACH %[2]s", literal(path), keptCatalog, query))
	return e.diagnose(ctx, err)
}

// Reopen returns the rows that Save wrote, as a relation.
func (e *Engine) Reopen(ctx context.Context, path string) (string, error) {
	return keptCatalog + ".main.saved", e.databases.attach(ctx, Database{Path: path, Name: "of the kept rows"}, keptCatalog)
}

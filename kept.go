package sqlparity

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/report/rowreport"
	"github.com/sqlparity/sqlparity/internal/rows/browse"
	"github.com/sqlparity/sqlparity/internal/tablediff"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// What follows is for the served page, and may change.

// Kept counts the differing rows that were written to the request's KeepPath.
func (r *TableResult) Kept() int64 {
	if r.kept == nil {
		return 0
	}
	return r.kept.Rows
}

// ReadKept returns a page of the rows that a result kept, without comparing again.
func (w *Workspace) ReadKept(ctx context.Context, r *TableResult, query browse.Query) (rowreport.PageView, error) {
	return inSession(w, func(s *workspace.Session) (rowreport.PageView, error) {
		page, err := tablediff.ReadKept(ctx, s, r.kept, query)
		return rowreport.NewPageView(r.result, page.Total, page.Rows), err
	})
}

// ExportKept writes the rows that a result kept to a new file, and counts the values that it escaped.
func (w *Workspace) ExportKept(ctx context.Context, r *TableResult, path string) (int64, error) {
	return inSession(w, func(s *workspace.Session) (int64, error) { return tablediff.ExportKept(ctx, s, r.kept, path) })
}

// DigestKept is equal for two results only if they kept the same rows.
func (w *Workspace) DigestKept(ctx context.Context, r *TableResult) (string, error) {
	return inSession(w, func(s *workspace.Session) (string, error) { return tablediff.DigestKept(ctx, s, r.kept) })
}

// DataTableDiff compares one table exactly as DataDiff does.
func (w *Workspace) DataTableDiff(ctx context.Context, request DataRequest, name string) (*TableResult, error) {
	return inSession(w, func(s *workspace.Session) (*TableResult, error) {
		all, err := tablediff.PrepareData(ctx, s, request)
		if err != nil {
			return nil, err
		}
		comparison, err := all.Table(ctx, s, name)
		if err != nil {
			return nil, err
		}
		result, err := comparison.Run(ctx, "")
		return &TableResult{result: result, namer: s.Namer, kept: comparison.Kept}, err
	})
}

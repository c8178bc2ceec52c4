package server

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
	"github.com/sqlparity/sqlparity/internal/rows/browse"
)

// RowsView is a table diff as the page draws it.
type RowsView struct {
	rowreport.TableDiffView
	Kept *Kept `json:"kept,omitempty" doc:"Given if the server keeps the differing rows"`
}

// Kept names the rows that /api/differences reads.
type Kept struct {
	ID   string `json:"id"`
	Rows int64  `json:"rows"`
}

// keeping runs a comparison that writes its differing rows to a path, and shelves them.
func (s *Server) keeping(compare func(path string) (*sqlparity.TableResult, error)) (*answer[RowsView], error) {
	dir, err := tempdir.New()
	if err != nil {
		return nil, atomicfile.Unwritable(os.TempDir(), err)
	}
	defer func() { dir.Remove() }()
	result, err := compare(filepath.Join(dir.Path, "differences.duckdb"))
	if err != nil {
		return nil, err
	}
	view := RowsView{TableDiffView: result.View()}
	if result.Kept() == 0 {
		return &answer[RowsView]{view}, nil
	}
	if id := s.shelf.put(result, dir); id != "" {
		view.Kept, dir = &Kept{id, result.Kept()}, tempdir.Dir{}
	} else {
		view.Warnings = append(view.Warnings, "only a sample of the differing rows is shown, as they take over "+humanize.Bytes(uint64(s.shelf.bytes))+"; narrow the comparison with `where`")
	}
	return &answer[RowsView]{view}, nil
}

type differencesParameters struct {
	ID         string   `query:"id" required:"true" doc:"kept.id of a view"`
	Kind       string   `query:"kind" enum:"changed,source_only,target_only" doc:"Only the differences of this kind"`
	ChangedIn  string   `query:"changed_in" doc:"Only the pairs that differ in this column"`
	Cause      optional `query:"cause" doc:"Only the rows of the cause at this position in the view's causes, from 0"`
	Search     string   `query:"search" doc:"Only the rows with a value that holds this text, in any letter case"`
	Sort       string   `query:"sort" doc:"A column. By default the rows are in the order of an export"`
	Descending bool     `query:"descending" doc:"Sort the greatest value first"`
	Offset     int      `query:"offset" minimum:"0" doc:"The rows to pass over"`
	Limit      int      `query:"limit" minimum:"0" maximum:"1000" default:"100" doc:"The rows to give"`
}

func (s *Server) differences(ctx context.Context, in *differencesParameters) (*answer[rowreport.PageView], error) {
	kept, err := s.shelf.get(in.ID)
	if err != nil {
		return nil, err
	}
	if strings.ContainsRune(in.Search, 0) || !utf8.ValidString(in.Search) {
		return nil, fault.New(fault.Usage, "the search has a NUL character, or is not UTF-8; search for the text beside that")
	}
	query := browse.Query{Kind: in.Kind, ChangedIn: in.ChangedIn, Search: in.Search, Sort: in.Sort, Descending: in.Descending, Offset: in.Offset, Limit: in.Limit}
	if in.Cause.given {
		query.Cause = &in.Cause.Value
	}
	page, err := s.workspace.ReadKept(ctx, kept.result, query)
	return &answer[rowreport.PageView]{page}, err
}

type keptExportParameters struct {
	ID     string `query:"id" required:"true" doc:"kept.id of a view"`
	Format string `query:"format" enum:"csv,parquet,jsonl,xlsx" default:"csv" doc:"The kind of file"`
}

func (s *Server) exportKept(ctx context.Context, in *keptExportParameters) (*huma.StreamResponse, error) {
	kept, err := s.shelf.get(in.ID)
	if err != nil {
		return nil, err
	}
	return attachment("differing-rows."+in.Format, func(path string) (int64, error) { return s.workspace.ExportKept(ctx, kept.result, path) })
}

package server

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
)

type exportParameters struct {
	Comparison
	Format string `query:"format" enum:"csv,parquet,jsonl,xlsx" default:"csv" doc:"The kind of file"`
}

const escapedHeader = "Sqlparity-Escaped-Values"

var attachmentTypes = map[string]string{
	"csv": "text/csv; charset=utf-8", "parquet": "application/vnd.apache.parquet", "jsonl": "application/jsonl",
	"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "sql": "application/sql",
}

func (s *Server) export(ctx context.Context, in *exportParameters) (*huma.StreamResponse, error) {
	return attachment("differing-rows."+in.Format, func(path string) (int64, error) {
		result, err := s.compare(ctx, &in.Comparison, func(request *sqlparity.TableRequest) { request.ExportPath, request.Options.Limit = path, 0 })
		if err != nil {
			return 0, err
		}
		if view := result.View(); !result.Complete() && view.Changed+view.Source.Only+view.Target.Only == 0 {
			return 0, fault.New(fault.TableUnreadable, "no row differs, but not everything could be compared; /api/table_diff says what, and `ignore_column` leaves a column out")
		}
		return result.Escaped(), nil
	})
}

// attachment has the whole file written first, so that a failure is an error and never a short download.
func attachment(name string, write func(path string) (escaped int64, err error)) (_ *huma.StreamResponse, err error) {
	dir, err := tempdir.New()
	if err != nil {
		return nil, atomicfile.Unwritable(os.TempDir(), err)
	}
	defer func() {
		if err != nil {
			dir.Remove()
		}
	}()
	path := filepath.Join(dir.Path, name)
	escaped, err := write(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		// Where an open file can be removed, even a kill now leaves nothing behind.
		dir.Remove()
		defer dir.Remove()
		defer file.Close()
		if escaped > 0 {
			response.SetHeader(escapedHeader, strconv.FormatInt(escaped, 10))
		}
		response.SetHeader("Content-Type", attachmentTypes[filepath.Ext(name)[1:]])
		response.SetHeader("Content-Disposition", `attachment; filename="`+name+`"`)
		response.SetHeader("Content-Length", strconv.FormatInt(info.Size(), 10))
		_, _ = io.Copy(response.BodyWriter(), file)
	}}, nil
}

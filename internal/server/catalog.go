package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// Example is the parameters of a table diff that is worth a look, and the sides of the other comparisons.
type Example struct {
	Source    string    `json:"source"`
	Target    string    `json:"target"`
	On        string    `json:"on"`
	Databases [2]string `json:"databases"`
	Schemas   [2]string `json:"schemas"`
}

// CatalogBody is the answer of /api/catalog.
type CatalogBody struct {
	sqlparity.Catalog
	MaxLimit  int      `json:"max_limit"`
	MaxUpload int      `json:"max_upload" doc:"The most bytes of files that one request may send, or 0 if the server takes none"`
	Example   *Example `json:"example"`
}

type sender struct{ proxied bool }

// Resolve is called by huma.
func (s *sender) Resolve(ctx huma.Context) []error {
	s.proxied = isProxied(ctx.Header)
	return nil
}

func (s *Server) catalog(ctx context.Context, from *sender) (*answer[CatalogBody], error) {
	catalog, err := s.workspace.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	body := CatalogBody{Catalog: *catalog, MaxLimit: s.options.Limits.Sample, Example: s.options.Example}
	if s.loopback && !from.proxied {
		body.MaxUpload = mostUploadBytes
	}
	return &answer[CatalogBody]{body}, nil
}

type columnsParameters struct {
	Table       string `query:"table" doc:"A table, a view or a data file"`
	Model       string `query:"model" doc:"With environment, in place of table"`
	Environment string `query:"environment" doc:"The model's environment"`
	Files
}

func (s *Server) columns(ctx context.Context, in *columnsParameters) (*answer[*sqlparity.Columns], error) {
	if byModel := in.Model != ""; byModel == (in.Table != "") || byModel != (in.Environment != "") {
		return nil, fault.New(fault.Usage, "the request names no one table; give `table`, or both `model` and `environment`")
	}
	side := sqlparity.TableSide{Name: in.Table + in.Environment, Copy: uploaded(ctx, "table")}
	in.apply(&side, &sqlparity.TableSide{})
	columns, err := s.workspace.Columns(ctx, in.Model, side)
	return &answer[*sqlparity.Columns]{columns}, err
}

package server

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/app"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// Example is the parameters of a comparison that is worth a look.
type Example struct {
	Source string `json:"source"`
	Target string `json:"target"`
	On     string `json:"on"`
}

type catalogBody struct {
	app.Catalog
	MaxLimit int      `json:"max_limit"`
	Example  *Example `json:"example"`
}

func (s *Server) catalog(ctx context.Context, _ *struct{}) (*answer[catalogBody], error) {
	catalog, err := s.options.Workspace.Catalog(ctx)
	return &answer[catalogBody]{catalogBody{catalog, s.options.Limits.Sample, s.options.Example}}, err
}

type columnsParameters struct {
	Table       string `query:"table"`
	Model       string `query:"model" doc:"With environment, in place of table"`
	Environment string `query:"environment"`
	Sheet       string `query:"sheet" doc:"The Excel sheet, if the table is a workbook with several"`
}

type columnsBody struct {
	Columns []column `json:"columns"`
	Key     []string `json:"key" doc:"The key that is used when on is not given"`
}

type column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func (s *Server) columns(ctx context.Context, in *columnsParameters) (*answer[columnsBody], error) {
	if byModel := in.Model != ""; byModel == (in.Table != "") || byModel != (in.Environment != "") {
		return nil, fault.New(fault.Usage, "the request names no one table; give `table`, or both `model` and `environment`")
	}
	table, err := s.options.Workspace.Columns(ctx, in.Model, app.TableSide{Name: in.Table + in.Environment, Sheet: in.Sheet})
	body := columnsBody{Columns: []column{}, Key: append([]string{}, table.PrimaryKey...)}
	for _, c := range table.Columns {
		body.Columns = append(body.Columns, column{c.Name, c.Type})
	}
	return &answer[columnsBody]{body}, err
}

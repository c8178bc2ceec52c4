package server

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
)

// DataComparison holds the parameters of a data diff.
type DataComparison struct {
	Source         string   `query:"source" required:"true" doc:"A served database, or a folder of data files; . is the served folder itself"`
	Target         string   `query:"target" required:"true" doc:"A served database, or a folder of data files; . is the served folder itself"`
	Where          string   `query:"where" doc:"One boolean expression, applied to each table that has its columns"`
	Schemas        []string `query:"schema,explode" doc:"Compare only the schemas that match this pattern"`
	ExcludeSchemas []string `query:"exclude_schema,explode" doc:"Leave out the schemas that match this pattern"`
	Tables         []string `query:"table,explode" doc:"Compare only the tables that match [SCHEMA.]PATTERN"`
	ExcludeTables  []string `query:"exclude_table,explode" doc:"Leave out the tables that match [SCHEMA.]PATTERN"`
	MapSchemas     []string `query:"map_schema,explode" doc:"A=B pairs the source's schema A with the target's B"`
	Views          bool     `query:"views" doc:"Compare the rows of views too"`
	IgnoreColumns  []string `query:"ignore_column,explode" doc:"Leave out the columns that match [TABLE.]PATTERN, but for keys"`
	RowParameters
}

// tablesAtOnce share the memory limit of one request.
const tablesAtOnce = 4

func (s *Server) dataRequest(c *DataComparison) (request sqlparity.DataRequest, err error) {
	request.Jobs, request.Source.Database, request.Target.Database = tablesAtOnce, c.Source, c.Target
	c.apply(&request.Source, &request.Target)
	selection := &request.Selection
	selection.Schemas, selection.ExcludeSchemas, selection.Tables, selection.ExcludeTables = c.Schemas, c.ExcludeSchemas, c.Tables, c.ExcludeTables
	selection.MapSchemas, selection.Views, selection.IgnoreColumns = c.MapSchemas, c.Views, c.IgnoreColumns
	request.Options, err = s.rowOptions(&c.RowParameters)
	request.Options.Where = c.Where
	return request, err
}

// DataDiffAnswer is what data-diff prints under --json.
type DataDiffAnswer struct {
	report.Status
	sqlparity.DataBody
}

func (s *Server) compareData(ctx context.Context, c *DataComparison) (*sqlparity.DataResult, error) {
	request, err := s.dataRequest(c)
	if err != nil {
		return nil, err
	}
	return s.workspace.DataDiff(ctx, request)
}

func (s *Server) dataDiff(ctx context.Context, in *DataComparison) (*answer[DataDiffAnswer], error) {
	result, err := s.compareData(ctx, in)
	if err != nil {
		return nil, err
	}
	return &answer[DataDiffAnswer]{DataDiffAnswer{report.Succeeded(), result.Body()}}, nil
}

// TablesView is a data diff as the page draws it.
type TablesView struct {
	rowreport.DataView
	Digest string `json:"digest" doc:"Changes with any table's counts or sampled rows"`
}

func tablesView(result *sqlparity.DataResult) (TablesView, error) {
	view := result.View()
	var shown []any
	for _, table := range view.Tables {
		if shown = append(shown, table.Cells); table.Rows != nil {
			shown = append(shown, table.Rows.Columns, table.Rows.Sample, table.Rows.Source, table.Rows.Target)
		}
	}
	text, err := json.Marshal(shown)
	sum := sha256.Sum256(text)
	return TablesView{view, hex.EncodeToString(sum[:])}, err
}

func (s *Server) dataView(ctx context.Context, in *DataComparison) (*answer[TablesView], error) {
	result, err := s.compareData(ctx, in)
	if err != nil {
		return nil, err
	}
	view, err := tablesView(result)
	return &answer[TablesView]{view}, err
}

type dataTableParameters struct {
	DataComparison
	Name string `query:"name" required:"true" doc:"The name of one of the tables in the answer of /api/data_diff"`
}

func (s *Server) dataTable(ctx context.Context, in *dataTableParameters) (*answer[RowsView], error) {
	request, err := s.dataRequest(&in.DataComparison)
	if err != nil {
		return nil, err
	}
	return s.keeping(func(path string) (*sqlparity.TableResult, error) {
		request.Options.KeepPath = path
		return s.workspace.DataTableDiff(ctx, request, in.Name)
	})
}

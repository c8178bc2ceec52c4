package sqlparity

import (
	"context"
	"io"
	"os"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/dbt"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/browse"
	"github.com/sqlparity/sqlparity/internal/tablediff"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

type (
	// TableRequest asks how the rows of two tables or files differ.
	TableRequest = tablediff.Request
	// DataRequest asks how the rows of every table of two databases or folders differ.
	DataRequest = tablediff.DataRequest
	// DbtOptions find a dbt project, whose changed models are then the tables of a [DataRequest].
	DbtOptions = dbt.Options
	// SQLMeshOptions do the same for a SQLMesh project.
	SQLMeshOptions = sqlmesh.Options
	// TableSide is a table, a query or a data file.
	TableSide = workspace.TableSide
	// RowOptions say how rows pair, and what counts as a difference.
	RowOptions = rows.Options
	// TableBody is the JSON form of a [TableResult].
	TableBody = rowreport.TableDiffBody
	// DataBody is the JSON form of a [DataResult].
	DataBody = rowreport.DataDiffBody
	// Catalog is what a workspace offers for comparison.
	Catalog = tablediff.Catalog
	// Columns describes one table.
	Columns = tablediff.Columns
)

// TableDiff compares two tables, and writes the files that the request names.
func (w *Workspace) TableDiff(ctx context.Context, request TableRequest) (*TableResult, error) {
	request.Options.SampleCauses = request.Options.SampleCauses || request.HTMLPath != ""
	return inSession(w, func(s *workspace.Session) (*TableResult, error) {
		comparison, err := tablediff.Prepare(ctx, s, request)
		if err != nil {
			return nil, err
		}
		outputs := []output{{option.Export, request.ExportPath, ""}, {option.HTML, request.HTMLPath, HTML}, {option.Repair, request.Repair.Path, ""}}
		return produce(outputs, s.Inputs(), func(drafts []string) (*TableResult, error) {
			result, err := comparison.Repairing(drafts[2], func() (*rows.Result, error) { return comparison.Run(ctx, drafts[0]) })
			return &TableResult{result, request.ExportPath, s.Namer, comparison.Kept}, err
		})
	})
}

// TableResult is how two tables differ.
type TableResult struct {
	result   *rows.Result
	exported string
	namer    fault.Namer
	kept     *browse.Kept
}

// Differs reports whether any column or row was found to differ.
func (r *TableResult) Differs() bool { return r.result.Differs() }

// WithinMaxDiff reports whether no column differs, and no more rows than the request's MaxDiff allows.
func (r *TableResult) WithinMaxDiff() bool { return r.result.WithinMaxDiff() }

// Complete reports whether everything in scope was compared.
func (r *TableResult) Complete() bool { return r.result.Complete() }

// Warnings are not part of the Text format.
func (r *TableResult) Warnings() []string { return fault.Strings(r.result.Warnings) }

// Escaped counts the values that a CSV or TSV export altered, so that a spreadsheet would not run them.
func (r *TableResult) Escaped() int64 { return r.result.Escaped }

// Body has the counts and the samples.
func (r *TableResult) Body() TableBody { return rowreport.NewTableDiffBody(r.result) }

// View is the result as the served page draws it. Its fields may change.
func (r *TableResult) View() rowreport.TableDiffView { return rowreport.NewTableDiffView(r.result) }

// SQLMeshBody is the result in the form that SQLMesh's clients know. It fails for one that would pass for more than it shows.
func (r *TableResult) SQLMeshBody() (*rowreport.SQLMeshBody, error) {
	return rowreport.NewSQLMeshBody(r.result)
}

// Write renders the result as Text, JSON or HTML.
func (r *TableResult) Write(w io.Writer, with RenderOptions) error {
	return tableFormats.write(w, r, r.namer, with)
}

// Explain returns the SQL that TableDiff would run. It reads data files, to learn their types, and no other rows.
func (w *Workspace) Explain(ctx context.Context, request TableRequest) (*Explanation, error) {
	return inSession(w, func(s *workspace.Session) (*Explanation, error) {
		comparison, err := tablediff.Prepare(ctx, s, request)
		if err != nil {
			return nil, err
		}
		explanation, err := comparison.Explain(ctx)
		return &Explanation{explanation, s.Namer}, err
	})
}

// Explanation is the SQL of a comparison.
type Explanation struct {
	explanation *rows.Explanation
	namer       fault.Namer
}

// Warnings are not part of the Text format.
func (e *Explanation) Warnings() []string { return fault.Strings(e.explanation.Warnings) }

// Write renders the statements as Text or JSON.
func (e *Explanation) Write(w io.Writer, with RenderOptions) error {
	return explanationFormats.write(w, e, e.namer, with)
}

// DataDiff compares every table in scope, and writes the files that the request names. A table that fails is reported, and the rest go on.
func (w *Workspace) DataDiff(ctx context.Context, request DataRequest) (*DataResult, error) {
	request.Options.SampleCauses = request.HTMLPath != ""
	return inSession(w, func(s *workspace.Session) (*DataResult, error) {
		comparison, err := tablediff.PrepareData(ctx, s, request)
		if err != nil {
			return nil, err
		}
		outputs := []output{{option.Repair, request.Repair.Path, ""}, {option.Markdown, request.MarkdownPath, Markdown}, {option.HTML, request.HTMLPath, HTML}, {option.JUnit, request.JUnitPath, JUnit},
			{option.WriteConfig, request.ConfigPath, configFormat}}
		reports := len(outputs)
		for _, path := range comparison.Export.Paths {
			outputs = append(outputs, output{option.Export, path, ""})
		}
		if folder := comparison.Export.Folder; folder != "" {
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return nil, atomicfile.Unwritable(folder, err)
			}
		}
		return produce(outputs, s.Inputs(), func(drafts []string) (*DataResult, error) {
			result, err := comparison.Repairing(drafts[0], func() (*tablediff.DataResult, error) { return comparison.Run(ctx, drafts[reports:]) })
			return &DataResult{result, s.Namer}, err
		})
	})
}

// DataResult is how the tables of two databases differ.
type DataResult struct {
	result *tablediff.DataResult
	namer  fault.Namer
}

// Differs reports whether any table was found to differ, or is on one side only.
func (r *DataResult) Differs() bool { return r.result.Differs() }

// WithinMaxDiff reports whether every table is on both sides, and differs by no more than the request's MaxDiff allows.
func (r *DataResult) WithinMaxDiff() bool { return r.result.WithinMaxDiff() }

// Complete reports whether every table in scope was compared in full.
func (r *DataResult) Complete() bool { return r.result.Complete() }

// Tables counts those that were compared, and those that failed. A table on one side only is neither.
func (r *DataResult) Tables() (compared, failed int) {
	return r.result.Count(tablediff.TableIdentical, tablediff.TableDifferent, tablediff.TableIncomplete), r.result.Count(tablediff.TableFailed)
}

// Compared has the result of each table that was compared, by its name.
func (r *DataResult) Compared() map[string]*TableResult {
	tables := map[string]*TableResult{}
	for _, table := range r.result.Tables {
		if table.Result != nil {
			tables[table.Name()] = &TableResult{result: table.Result, namer: r.namer}
		}
	}
	return tables
}

// Warnings are those of the run and of its tables. They are not part of the Text format.
func (r *DataResult) Warnings() []string { return rowreport.DataWarnings(r.result) }

// Body has the result of each table.
func (r *DataResult) Body() DataBody { return rowreport.NewDataDiffBody(r.result) }

// View is the result as the served page draws it. Its fields may change.
func (r *DataResult) View() rowreport.DataView { return rowreport.NewDataView(r.result) }

// Write renders the result as Text, JSON, Markdown, HTML or JUnit.
func (r *DataResult) Write(w io.Writer, with RenderOptions) error {
	return dataFormats.write(w, r, r.namer, with)
}

// Catalog lists the tables, models and environments of the served databases, or else of the connections.
func (w *Workspace) Catalog(ctx context.Context) (*Catalog, error) {
	return inSession(w, func(s *workspace.Session) (*Catalog, error) { return tablediff.ListCatalog(ctx, s) })
}

// Columns describes a table, or with a model its table in the environment that side names.
func (w *Workspace) Columns(ctx context.Context, model string, side TableSide) (*Columns, error) {
	return inSession(w, func(s *workspace.Session) (*Columns, error) { return tablediff.ListColumns(ctx, s, model, side) })
}

// Check finds the mistakes in a served workspace, and drops the connections that it does not serve.
// It returns the names of the databases that are left. No request may run beside it.
func (w *Workspace) Check(ctx context.Context) (databases, warnings []string, err error) {
	if w.shared.Served == nil {
		return nil, nil, nil
	}
	session := w.shared.Session()
	defer session.Close()
	if databases, warnings, err = tablediff.CheckServed(ctx, session); err != nil {
		return nil, nil, session.Failure(err)
	}
	w.shared.Options, w.unchecked = session.Options, false
	return databases, warnings, nil
}

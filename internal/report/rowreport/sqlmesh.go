package rowreport

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/sqlmesh"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// SQLMeshBody is a row comparison in the form that SQLMesh's clients know.
type SQLMeshBody struct {
	SchemaDiff SQLMeshSchemaDiff `json:"schema_diff"`
	RowDiff    RowDiff           `json:"row_diff"`
	On         [][2]string       `json:"on"`
}

// SQLMeshSchemaDiff has a type, or two, for each column that it names.
type SQLMeshSchemaDiff struct {
	Source       string        `json:"source"`
	Target       string        `json:"target"`
	SourceSchema report.Object `json:"source_schema"`
	TargetSchema report.Object `json:"target_schema"`
	Added        report.Object `json:"added"`
	Removed      report.Object `json:"removed"`
	Modified     report.Object `json:"modified"`
}

// NewSQLMeshBody describes r. That form has no place for a warning, so a result
// which would pass for more than it shows is an error.
func NewSQLMeshBody(r *rows.Result) (*SQLMeshBody, error) {
	if r.Key == nil || r.KeyIsFound {
		return nil, fault.New(fault.KeyInvalid, "there is no key to pair rows by; give one with %s", option.Key)
	}
	// Counts of 0 show by themselves that nothing was compared.
	if len(r.Gaps) > 0 && r.Source.Rows+r.Target.Rows > 0 {
		return nil, fault.New(fault.TableUnreadable, "the result would be incomplete: %s", strings.Join(fault.Strings(r.Gaps), "; "))
	}
	for _, pair := range r.NotCompared {
		if !slices.Contains(r.Retyped, pair) {
			return nil, fault.New(fault.TableUnreadable, "column %q cannot be compared; leave it out with %s", r.Source.Columns[pair.Source].Name, option.IgnoreColumn)
		}
	}
	types := func(side rows.Side, columns []int) report.Object { return columnTypes(side, columns, sqlmesh.TypeName) }
	body := &SQLMeshBody{On: keyNames(r), RowDiff: jsonResult{r, sqlmeshValue, differsUnrounded(r)}.rowDiff(), SchemaDiff: SQLMeshSchemaDiff{
		Source: r.Source.Name, Target: r.Target.Name,
		SourceSchema: types(r.Source, keyFirst(r.Source, nil)), TargetSchema: types(r.Target, keyFirst(r.Target, nil)),
		Added: types(r.Target, r.Target.OnlyColumns), Removed: types(r.Source, r.Source.OnlyColumns),
	}}
	for _, pair := range r.Retyped {
		source, target := r.Source.Columns[pair.Source], r.Target.Columns[pair.Target]
		body.SchemaDiff.Modified.Add(source.Name, sqlmesh.TypeName(source.Type)+" → "+sqlmesh.TypeName(target.Type))
	}
	for i, stat := range body.RowDiff.Stats {
		body.RowDiff.Stats[i].Value = json.Number(fmt.Sprint(stat.Value, ".0"))
	}
	return body, nil
}

// differsUnrounded also lists a cell that matched only once it was rounded.
func differsUnrounded(r *rows.Result) func(rows.ChangedRow, rows.Pair) bool {
	return func(row rows.ChangedRow, column rows.Pair) bool {
		source, isSource := asFloat(row.Source[column.Source].Text, r.Source.Columns[column.Source])
		target, isTarget := asFloat(row.Target[column.Target].Text, r.Target.Columns[column.Target])
		return row.Differs(column) || isSource && isTarget && source != target
	}
}

func asFloat(text string, column rows.Column) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, column.Kind == rows.Number && err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

func sqlmeshValue(text string, column rows.Column) any {
	if number, finite := asFloat(text, column); finite && sqlmesh.IsFloat(column.Type) {
		return json.Number(sqlmesh.Float(number))
	}
	switch column.Type {
	case "INTERVAL":
		return sqlmesh.Duration(text)
	case "BLOB":
		return sqlmesh.Bytes(text)
	}
	return valueJSON(text, column)
}

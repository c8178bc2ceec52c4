//go:build cgo

package duckdb

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
	"github.com/sqlparity/sqlparity/internal/rows/remote"
)

// load copies a spool into a work table, with no guessing left to DuckDB.
func (in *instance) load(ctx context.Context, spool *datafile.Spool, typed []datafile.Typed, label string) (string, error) {
	selected := make([]string, len(typed))
	for i, column := range typed {
		value := fmt.Sprint("r.c", i)
		switch {
		case column.Quote:
			value = "to_json(" + value + ")"
		case column.Exponents && column.Kind == rows.Number && column.Type != "DOUBLE":
			value = call(numberFunction, value)
		}
		selected[i] = cast(value, column.Type) + " AS " + identifier(column.Name)
	}
	return in.loadSpool(ctx, spool, label, rows.List(selected))
}

// loadSpool selects from a spool, whose values are r.c0, r.c1 and so on, and then removes it.
func (in *instance) loadSpool(ctx context.Context, spool *datafile.Spool, label, selected string) (string, error) {
	fields, path, form := []string{"lead: 'VARCHAR'"}, spool.Path, `delim = ',', new_line = '\n'`
	if spool.Original != "" {
		fields, path = nil, in.plainPath(spool.Original)
		form = fmt.Sprintf("skip = 1, delim = %s, new_line = %s", literal(spool.Separator), literal(strings.NewReplacer("\r", `\r`, "\n", `\n`).Replace(spool.Ending)))
	}
	for i := range spool.Fields {
		fields = append(fields, fmt.Sprintf("c%d: 'VARCHAR'", i))
	}
	const minBuffer = 2 << 20
	relation, err := in.stage(ctx, fmt.Sprintf(`SELECT %s FROM read_csv(%s, columns = {%s}, auto_detect = false, header = false,
%s, quote = '"', escape = '"', allow_quoted_nulls = false, compression = 'none', hive_partitioning = false,
max_line_size = %d, buffer_size = %d, parallel = %t) r`,
		selected, pathLiteral(path), rows.List(fields), form,
		spool.LongestRow+minBuffer/2, 2*spool.LongestRow+minBuffer, !spool.Multiline))
	if err != nil {
		return "", classify(ctx, err, err)
	}
	_ = os.Remove(spool.Path)
	count, err := in.count(ctx, relation)
	if err == nil && count != spool.Rows {
		return "", fault.New(fault.Internal, "%s has %d rows, but %d were loaded; please report it", label, spool.Rows, count)
	}
	return relation, classify(ctx, err, err)
}

// receiver spools another engine's rows, since their types are known only after the last.
type receiver struct {
	*datafile.RowSpool
	engine *Engine
}

// Receive starts a work table.
func (e *Engine) Receive(values int) (remote.Receiver, error) {
	spool, err := datafile.NewRowSpool(filepath.Join(e.db.dir.Path, fmt.Sprint("fetched", len(e.received))), values)
	if err != nil {
		return nil, err
	}
	e.received = append(e.received, spool)
	return receiver{spool, e}, nil
}

func (r receiver) Load(ctx context.Context, columns []rows.Column, places []int) (string, error) {
	spool, err := r.Close()
	if err != nil {
		return "", err
	}
	selected := make([]string, len(columns))
	for i, column := range columns {
		value, own := fmt.Sprint("r.c", places[i]), parseType(column.LocalType)
		switch {
		case own.isNested():
			// By way of text, so that no number passes through a float.
			value = cast(cast(cast(value, "JSON"), own.stored("VARCHAR")), own.stored(""))
		case own.isNumberAsText():
			// A decimal that is held so for the sake of a NaN comes with the zeros of its scale.
			value = fmt.Sprintf("if(contains(%[1]s, '.'), rtrim(rtrim(%[1]s, '0'), '.'), %[1]s)", value)
		case !own.is(jsonText):
			// JSON stays text, since another engine may accept what this one would not.
			value = cast(value, own.stored(""))
		}
		selected[i] = value + " AS " + identifier(column.Name)
	}
	return r.engine.db.loadSpool(ctx, spool, "a fetched table", rows.List(selected))
}

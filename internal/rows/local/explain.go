package local

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Explain returns the statements of Run, for keys that do not repeat. It runs none.
func Explain(ctx context.Context, dialect Dialect, prepared *rows.Prepared) ([]rows.Statement, error) {
	recorder := &Recorder{Dialect: dialect}
	r := &run{Prepared: prepared, engine: recorder}
	r.Options.Progress = nil
	step := func(purpose string, do func(context.Context) error) error {
		recorder.purpose = purpose
		return do(ctx)
	}
	err := cmp.Or(r.start(ctx), step("count the keys", r.countKeys), step("keep the rows that differ", r.findDifferences), step("count the differences", r.countMatches))
	most := int64(r.Options.Limit) + 1
	r.Source.OnlyRows, r.Target.OnlyRows, r.Pairs = most, most, most
	err = cmp.Or(err, step("take a sample", r.sample))
	return recorder.statements, err
}

// Recorder is an Engine that holds no rows, and notes what it is asked.
type Recorder struct {
	Dialect
	purpose    string
	statements []rows.Statement
}

// Filter does not check the condition.
func (r *Recorder) Filter(_ context.Context, table rows.Table, condition rows.Condition) (string, error) {
	return fmt.Sprintf("(SELECT * FROM %s r WHERE (%s\n))", table.Relation, condition.Text), nil
}

// DropIdentical drops nothing.
func (r *Recorder) DropIdentical(context.Context, Prefiltering) (*Remainder, error) { return nil, nil }

// DropShared drops nothing.
func (r *Recorder) DropShared(context.Context, Prefiltering, [2]string) (*Remainder, error) {
	return nil, nil
}

// Stage only names the work table.
func (r *Recorder) Stage(ctx context.Context, query string) (string, error) {
	name := fmt.Sprint("work_", len(r.statements)+1)
	_, err := r.Query(ctx, "CREATE TEMP TABLE "+name+" AS "+query)
	return name, err
}

// Query gives no rows.
func (r *Recorder) Query(_ context.Context, query string) ([]rows.Row, error) {
	r.statements = append(r.statements, rows.Statement{On: rows.OnEmbedded, Purpose: r.purpose, SQL: query})
	return nil, nil
}

// Export writes nothing.
func (r *Recorder) Export(context.Context, rows.Export, []Field, string, []string) (int64, error) {
	return 0, nil
}

// Classify names no function, since causes are sought only in rows.
func (r *Recorder) Classify(Classifier) string { return "" }

// Watch tells nothing.
func (r *Recorder) Watch(context.Context, func(float64)) func() { return func() {} }

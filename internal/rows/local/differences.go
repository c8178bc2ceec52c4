package local

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Finder returns the differences of a comparison that has run. Unless all is set, a server may give a sample.
type Finder func(ctx context.Context, all bool) (*Differences, error)

// Differences is a relation in the embedded engine with a row for each difference.
// Each row meets one of OnlyInSource, OnlyInTarget and Paired.
type Differences struct {
	Engine Engine
	// Relation has both rows whole. For a great many it is a join that runs at each
	// use, and reads only the columns that are named, so stage what is read often.
	Relation string
	// Fields are each side's columns, in the order of the result's. A missing row has NULLs.
	Fields [2][]Field
	// Counts are those of the rows in Relation, which are the result's own unless Sampled is set.
	Counts  *rows.Result
	Sampled bool
	// SharedKeys is set if the rows were compared elsewhere. It gives a row of the source for each key that
	// both sides have in unequal numbers, or nil if they are too many.
	SharedKeys func() (*rows.Table, error)

	run  *run
	plan plan
}

func (r *run) differences(ctx context.Context, _ bool) (_ *Differences, err error) {
	if r.found != nil {
		return r.found, nil
	}
	p := r.plan
	if p.narrow {
		p.narrow, p.values = false, slices.Clone(p.values)
		for _, column := range r.Compared {
			if at := slices.Index(r.Values, column.Pair); at >= 0 && column.Matches == r.Pairs {
				p.values[at].Match = "true"
			}
		}
		query := p.differing(p.keyed(p.source), p.keyed(p.target), "")
		if p.differences = "(" + query + ")"; r.RowDifferences() <= manyRows {
			if p.differences, err = r.engine.Stage(ctx, query); err != nil {
				return nil, err
			}
		}
	}
	r.found = &Differences{Engine: r.engine, Relation: p.differences, Fields: [2][]Field{p.source.fields, p.target.fields}, Counts: r.Result, run: r, plan: p}
	return r.found, nil
}

// Match is a condition that a pair of rows matches in a compared column. It is never NULL.
func (d *Differences) Match(pair rows.Pair) string {
	if at := slices.IndexFunc(d.plan.values, func(c column) bool { return c.Pair == pair }); at >= 0 {
		return fmt.Sprint("m", at)
	}
	return "true"
}

// TargetRows is a relation with the target's Fields. It has at least those of the differences.
func (d *Differences) TargetRows() string { return d.plan.target.relation }

// Kind is an expression for source_only, target_only or changed.
const Kind = "CASE WHEN " + OnlyInSource + " THEN 'source_only' WHEN " + OnlyInTarget + " THEN 'target_only' ELSE 'changed' END"

// Order is a total order of the differences: by kind, then by key.
func (d *Differences) Order() []string {
	return slices.Concat([]string{Kind}, d.plan.byRow(d.plan.source), d.plan.byRow(d.plan.target))
}

// ChangedColumns is an expression for the names of the columns in which a pair differs.
func (d *Differences) ChangedColumns() string {
	changed := []string{"NULL"}
	for i, match := range d.plan.matchNames() {
		changed = append(changed, fmt.Sprintf("CASE WHEN NOT %s THEN %s END", match, d.Engine.Literal(d.Fields[0][d.plan.values[i].Source].Name)))
	}
	return fmt.Sprintf("CASE WHEN %s THEN concat_ws(',', %s) END", Paired, rows.List(changed))
}

// Export writes each difference: its kind, the columns that changed, and both rows whole.
// It returns how many values it altered, to keep them from being formulas.
func (d *Differences) Export(ctx context.Context, to rows.Export) (int64, error) {
	fields := []Field{
		{rows.Column{Name: "difference", Type: "VARCHAR", Kind: rows.Text}, Kind},
		{rows.Column{Name: "changed_columns", Type: "VARCHAR", Kind: rows.Text}, d.ChangedColumns()},
	}
	for _, s := range []side{d.plan.source, d.plan.target} {
		for _, field := range s.fields {
			field.Name = s.prefix + "__" + field.Name
			fields = append(fields, field)
		}
	}
	return d.Engine.Export(ctx, to, fields, d.Relation, d.Order())
}

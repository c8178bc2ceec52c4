package remote

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// Side is one table of a comparison.
type Side struct {
	// Table describes it. Its Relation is the embedded engine's only if the side is local.
	Table rows.Table

	// session is nil for a local side. party is the session, or the embedded engine.
	session     engine.Session
	checksummer Checksummer
	server      string
	source      engine.Table
	role        string
	// entry and stored are the table as it was found, before any filter.
	entry  engine.Entry
	stored engine.Table
	// userSQL lists the SQL of the user's that the relation holds, innermost first.
	userSQL   []userSQL
	hasSelect bool
	// counted is set once the rows have been counted.
	counted *int64
	fetched int64
}

// Local is a side that the embedded engine holds.
func Local(table rows.Table, role string) *Side { return &Side{Table: table, role: role} }

func (s *Side) field(column int) engine.Field { return s.fieldOf("r", column) }

func (s *Side) fieldOf(alias string, column int) engine.Field {
	return engine.Field{Column: s.source.Columns[column], SQL: alias + "." + s.checksummer.Identifier(s.source.Columns[column].Name)}
}

// enforces reports whether the side's columns of a key are those of a primary key that holds. Its number says which side it is.
func (s *Side) enforces(key []rows.Pair, number int) bool {
	outside := func(part rows.Pair) bool {
		return !slices.Contains(s.source.PrimaryKey, s.Table.Columns[part.Of(number)].Name)
	}
	return s.source.Enforced && len(s.source.PrimaryKey) == len(key) && !slices.ContainsFunc(key, outside)
}

// query runs a whole statement of ours.
func (s *Side) query(ctx context.Context, query string, types []engine.Type, each func(rows.Row) error) error {
	return s.findMistake(ctx, s.checksummer.Query(ctx, query, types, each))
}

// selectFrom is a whole statement that reads a relation of the side's. The condition may be empty.
func (s *Side) selectFrom(selected []string, relation, condition string) string {
	return fmt.Sprintf("%sSELECT %s FROM %s r%s", s.source.Prelude, rows.List(selected), relation, where(condition))
}

// columnCounts are aggregates that make the engine compute every column.
func (s *Side) columnCounts() []string {
	counts := s.selectList()
	for i, value := range counts {
		counts[i] = s.checksummer.Count(value)
	}
	return counts
}

// Probe finds out whether the login may read every column of a table, with a query that selects no row.
func (s *Side) Probe(ctx context.Context) error {
	counts := s.columnCounts()
	_, err := integers(ctx, s.checksummer, s.selectFrom(counts, s.source.Relation, "1 = 0"), len(counts))
	return s.explain(err)
}

func (s *Side) explain(err error) error {
	what := s.Table.Label
	if !strings.Contains(what, s.Table.Name) {
		// The label is that of a database or an environment.
		what = s.Table.Name
	}
	return engine.Explain(err, "the "+s.role, what)
}

func (s *Side) countQuery() string {
	return s.selectFrom([]string{s.checksummer.Count("*")}, s.source.Relation, "")
}

func (s *Side) count(ctx context.Context) (int64, error) {
	if s.counted != nil {
		return *s.counted, nil
	}
	counts, err := integers(ctx, s.checksummer, s.countQuery(), 1)
	if err != nil {
		return 0, s.explain(s.findMistake(ctx, err))
	}
	s.counted = &counts[0]
	return counts[0], nil
}

func (s *Side) countNullRows(ctx context.Context, columns []int) (int64, error) {
	tests := make([]string, len(columns))
	for i, column := range columns {
		tests[i] = s.field(column).SQL + " IS NULL"
	}
	counts, err := integers(ctx, s.checksummer, s.selectFrom([]string{s.checksummer.Count("*")}, s.source.Relation, strings.Join(tests, " AND ")), 1)
	if err != nil {
		return 0, s.explain(s.findMistake(ctx, err))
	}
	return counts[0], nil
}

func (s *Side) selectList() []string {
	selected := make([]string, len(s.source.Columns))
	for i := range selected {
		selected[i] = s.session.SelectExpr(s.field(i))
	}
	return selected
}

func (s *Side) types() []engine.Type {
	types := make([]engine.Type, len(s.source.Columns))
	for i, column := range s.source.Columns {
		types[i] = column.Type
	}
	return types
}

var integer = engine.Type{Class: engine.Integer}

// integers reads one row of counts, in which NULL is 0.
func integers(ctx context.Context, on engine.Querier, query string, columns int) (counts []int64, err error) {
	err = on.Query(ctx, query, slices.Repeat([]engine.Type{integer}, columns), func(row rows.Row) (err error) {
		counts, err = parseIntegers(row)
		return err
	})
	if err == nil && counts == nil {
		return nil, &engine.Failure{Cause: engine.Dropped}
	}
	return counts, err
}

func parseIntegers(row rows.Row) (counts []int64, err error) {
	counts = make([]int64, len(row))
	for i, value := range row {
		if !value.Null {
			if counts[i], err = strconv.ParseInt(engine.PlainDigits(value.Text), 10, 64); err != nil {
				return nil, err
			}
		}
	}
	return counts, nil
}

// Target describes the table for a repair script.
func (s *Side) Target(ctx context.Context) (*engine.Target, error) {
	target, err := s.session.Target(ctx, s.entry, s.stored)
	return target, engine.Explain(err, "the "+s.role, "the constraints of "+s.Table.Label)
}

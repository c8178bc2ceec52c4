package local

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// pick is a choice of differences, which have a row on the given sides.
type pick struct {
	sides []side
	// most bounds how many there are.
	most  int64
	query func(differences string) string
}

func (r *run) sample(ctx context.Context) error {
	if r.Options.Limit == 0 || r.RowDifferences() == 0 {
		return nil
	}
	r.Options.Report("taking samples")
	p := &r.plan
	sourceOnly, targetOnly := r.first(r.Source.OnlyRows, OnlyInSource, p.source), r.first(r.Target.OnlyRows, OnlyInTarget, p.target)
	changed := r.first(r.ChangedPairs(), Paired, p.source, p.target)
	if in := r.ChangedIn; in != nil {
		compared := r.Compared[slices.IndexFunc(r.Compared, func(column rows.ComparedColumn) bool { return column.Pair == *in })]
		changed = r.first(r.Pairs-compared.Matches, Paired+" AND NOT "+r.matchName(*in), p.source, p.target)
	}
	whole, err := r.widen(ctx, sourceOnly, targetOnly, changed)
	if err != nil {
		return err
	}
	for i, only := range []pick{sourceOnly, targetOnly} {
		if r.Sides()[i].Sample, err = r.read(ctx, whole, only, nil); err != nil {
			return err
		}
	}
	if r.Changed, err = r.readChanged(ctx, whole, changed); err != nil {
		return err
	}
	r.Changed, err = r.CoverColumns(r.Changed, func(missed []rows.Pair) ([]rows.ChangedRow, error) {
		firsts := r.firstInEach(missed)
		whole, err := r.widen(ctx, firsts)
		if err != nil {
			return nil, err
		}
		return r.readChanged(ctx, whole, firsts)
	})
	return err
}

// first picks the first differences that meet a condition, of which there are count in all.
func (r *run) first(count int64, condition string, sides ...side) pick {
	return pick{sides, count, func(differences string) string {
		query := fmt.Sprintf("SELECT * FROM %s r WHERE %s", differences, condition)
		if count > int64(r.Options.Limit) {
			query += fmt.Sprintf(" ORDER BY %s LIMIT %d", rows.List(r.plan.byRow(sides...)), r.Options.Limit)
		}
		return query
	}}
}

// firstInEach picks, for each of some columns, the first pair that differs in it.
func (r *run) firstInEach(columns []rows.Pair) pick {
	var differs, firsts []string
	sides := []side{r.plan.source, r.plan.target}
	for _, column := range columns {
		differ := "NOT " + r.matchName(column)
		differs, firsts = append(differs, differ), append(firsts, "min(CASE WHEN "+differ+" THEN place END)")
	}
	return pick{sides, int64(len(columns)), func(differences string) string {
		return fmt.Sprintf(`WITH placed AS MATERIALIZED (SELECT r.*, row_number() OVER (ORDER BY %s) AS place FROM %s r WHERE %s AND (%s))
SELECT * FROM placed WHERE place IN (SELECT unnest([%s]) FROM placed)`, rows.List(r.plan.byRow(sides...)), differences, Paired, strings.Join(differs, " OR "), rows.List(firsts))
	}}
}

// widen returns differences with whole rows, among which are those that the picks select.
func (r *run) widen(ctx context.Context, picks ...pick) (string, error) {
	p := r.plan
	if !p.narrow {
		return p.differences, nil
	}
	keys := p.sharedKeyNames()
	var picked []string
	for _, pick := range picks {
		picked = append(picked, fmt.Sprintf("SELECT %s FROM (%s) r", rows.List(aliased(p.keyNames(pick.sides[0]), keys)), pick.query(p.differences)))
	}
	sampled, err := r.engine.Stage(ctx, strings.Join(picked, " UNION ALL "))
	if err != nil {
		return "", err
	}
	only := func(s side) string {
		return fmt.Sprintf("(SELECT r.* FROM %s r JOIN %s c ON %s)", p.keyed(s), sampled, p.allSame(p.keyNames(s), keys))
	}
	p.narrow = false
	return r.engine.Stage(ctx, p.differing(only(p.source), only(p.target), ""))
}

// read returns the picked differences in order. Each row has the leading expressions, then the sides' values.
func (r *run) read(ctx context.Context, differences string, picked pick, leading []string) ([]rows.Row, error) {
	if picked.most == 0 {
		return nil, nil
	}
	selected := slices.Clone(leading)
	for _, s := range picked.sides {
		for _, field := range s.fields {
			selected = append(selected, r.engine.FormatValue(field))
		}
	}
	found, err := r.engine.Query(ctx, fmt.Sprintf("SELECT %s FROM (%s) r ORDER BY %s", rows.List(selected), picked.query(differences), rows.List(r.plan.byRow(picked.sides...))))
	return found[:min(int64(len(found)), picked.most)], err
}

func (r *run) readChanged(ctx context.Context, differences string, picked pick) (changed []rows.ChangedRow, err error) {
	var columns []rows.Pair
	var matches []string
	for _, column := range r.Compared {
		if !column.Pairing && column.Matches < r.Pairs {
			columns, matches = append(columns, column.Pair), append(matches, r.matchName(column.Pair))
		}
	}
	found, err := r.read(ctx, differences, picked, matches)
	for _, row := range found {
		both := row[len(columns):]
		sample := rows.ChangedRow{Source: both[:len(r.Source.Columns)], Target: both[len(r.Source.Columns):]}
		for i, column := range columns {
			if row[i].Text != "true" {
				sample.Differing = append(sample.Differing, column)
			}
		}
		changed = append(changed, sample)
	}
	return changed, err
}

func (r *run) matchName(column rows.Pair) string {
	return fmt.Sprint("m", slices.Index(r.Values, column))
}

package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/diagnose/unpaired"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// setRenumberedAside leaves the other causes only the differences that new keys do not account for.
func (d *diagnosis) setRenumberedAside(ctx context.Context) (*rows.Cause, error) {
	cause, err := unpaired.Renumbered(ctx, d.diff, d.Differences)
	if cause == nil || err != nil {
		return nil, err
	}
	rest, counts := *d.Differences, *d.Counts
	if rest.Relation, err = d.Engine.Stage(ctx, fmt.Sprintf("SELECT * FROM %s r WHERE NOT %s", d.Relation, cause.Condition)); err != nil {
		return nil, err
	}
	counts.Compared, counts.Source.Sample, counts.Target.Sample = slices.Clone(counts.Compared), nil, nil
	conditions, into := []string{local.OnlyInSource, local.OnlyInTarget, local.Paired}, []*int64{&counts.Source.OnlyRows, &counts.Target.OnlyRows, &counts.Pairs}
	for i, column := range counts.Compared {
		conditions, into = append(conditions, local.Paired+" AND "+d.Match(column.Pair)), append(into, &counts.Compared[i].Matches)
	}
	for i, condition := range conditions {
		conditions[i] = "count(CASE WHEN " + condition + " THEN 1 END)"
	}
	answer, err := d.Engine.Query(ctx, fmt.Sprintf("SELECT %s FROM %s r", rows.List(conditions), rest.Relation))
	for i := 0; i < len(into) && err == nil; i++ {
		*into[i], err = strconv.ParseInt(answer[0][i].Text, 10, 64)
	}
	if err != nil {
		return nil, err
	}
	rest.Counts, counts.FullMatches = &counts, 0
	d.Differences = &rest
	return cause, nil
}

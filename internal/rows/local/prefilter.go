package local

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// prefilter leaves the plan only the rows that may differ. If most do, it leaves it only the columns that may.
func (r *run) prefilter(ctx context.Context) error {
	p := &r.plan
	job := r.prefiltering(p.values)
	if err := r.dropShared(ctx, &job); err != nil {
		return err
	}
	left, err := r.engine.DropIdentical(ctx, job)
	if errors.Is(err, ErrMuchDiffers) {
		return r.prefilterColumns(ctx)
	}
	if left != nil {
		p.source.relation, p.target.relation, r.dropped = left.Relations[0], left.Relations[1], r.dropped+left.Dropped
		r.empty = left.Empty
	}
	return err
}

func (r *run) prefiltering(values []column) Prefiltering {
	p := &r.plan
	job := Prefiltering{Relations: [2]string{p.source.relation, p.target.relation}, Keyed: r.Key != nil}
	job.Meter = func(count int64) *rows.Meter { return r.Options.Meter("setting identical rows aside", count) }
	for _, key := range p.keys {
		job.Keys = append(job.Keys, key.Forms)
	}
	for _, value := range values {
		job.Values = append(job.Values, [2]Field{p.source.fields[value.Source], p.target.fields[value.Target]})
	}
	return job
}

// prefilterColumns runs the prefilter without the columns that differ in some first rows. What that leaves
// gives the counts of keys, and shows which of the other columns differ nowhere and need not be joined.
func (r *run) prefilterColumns(ctx context.Context) error {
	const firstRows = 2000
	if r.Key == nil || len(r.plan.values) == 0 {
		return nil
	}
	p, probe := &r.plan, r.plan
	// Leaving out NULL keys lets the target's scan skip blocks.
	probe.fullKeys = true
	probe.source.relation = fmt.Sprintf("(SELECT * FROM %s r LIMIT %d)", p.source.relation, firstRows)
	quiet, err := r.quietColumns(ctx, probe, p.values, firstRows)
	if len(quiet) == 0 || len(quiet) == len(p.values) {
		return err
	}
	left, err := r.engine.DropIdentical(ctx, r.prefiltering(quiet))
	if errors.Is(err, ErrMuchDiffers) {
		return nil
	} else if left == nil {
		return err
	}
	rest := *p
	rest.source.relation, rest.target.relation = left.Relations[0], left.Relations[1]
	if err = r.countKeysOf(ctx, &rest, left.Dropped); err != nil {
		return err
	}
	p.keyCounts, p.repeatedKeys, p.fullKeys = rest.keyCounts, rest.repeatedKeys, rest.fullKeys
	if p.repeatedKeys {
		return nil
	}
	quiet, err = r.quietColumns(ctx, rest, quiet, r.Pairs)
	for i, value := range p.values {
		if slices.Contains(quiet, value) {
			p.values[i].Match = "true"
		}
	}
	return err
}

// quietColumns are those in which each pair of a plan's rows, up to a limit, has the very same values.
func (r *run) quietColumns(ctx context.Context, p plan, among []column, limit int64) (quiet []column, err error) {
	var selected []string
	for _, value := range among {
		match := r.engine.Compare(p.source.fields[value.Source], p.target.fields[value.Target], rows.NumericMatch{}).Match
		selected = append(selected, "count(NOT "+match+" OR NULL)")
	}
	counts, err := r.counts(ctx, fmt.Sprintf("SELECT %s FROM (SELECT * FROM %s s JOIN %s t ON %s LIMIT %d) r",
		rows.List(selected), p.keyed(p.source), p.keyed(p.target), p.allSame(p.keyNames(p.source), p.keyNames(p.target)), limit))
	if err != nil {
		return nil, err
	}
	for i, value := range among {
		if counts[0][i] == 0 {
			quiet = append(quiet, value)
		}
	}
	return quiet, nil
}

//go:build cgo

package duckdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/prefilter"
)

// errNotPrefiltered leaves all the rows to the plan.
var errNotPrefiltered = errors.New("the rows were not prefiltered")

// DropIdentical drops the pairs that are identical and alone under their key. It gives nil if that would not pay, or cannot be done.
func (e *Engine) DropIdentical(ctx context.Context, job local.Prefiltering) (*local.Remainder, error) {
	left, err := e.dropIdentical(ctx, job)
	if err != nil && !errors.Is(err, local.ErrMuchDiffers) {
		// If a side is at fault, the plan will find that out and say so.
		return nil, ctx.Err()
	}
	return left, err
}

// PrefilterSmall makes DropIdentical work even on tables too small to gain by it. That changes no result.
func (e *Engine) PrefilterSmall(small bool) { e.prefilterSmall = small }

func (e *Engine) dropIdentical(ctx context.Context, job local.Prefiltering) (*local.Remainder, error) {
	s, count, release, err := e.beginPrefilter(ctx, job, job.Relations[0])
	if err != nil {
		return nil, err
	}
	defer release()
	if s.targetRows, err = e.db.count(ctx, job.Relations[1]); err != nil {
		return nil, err
	}
	if s.small && count != s.targetRows {
		return nil, errNotPrefiltered
	}
	if job.Meter != nil {
		s.Done = job.Meter(count + s.targetRows).Add
	}
	return s.run(ctx, job.Relations)
}

// beginPrefilter makes room for the rows that are to be entered, and counts them.
func (e *Engine) beginPrefilter(ctx context.Context, job local.Prefiltering, entered string) (s *prefiltering, count int64, release func(), err error) {
	const leastRows = 20_000
	count, err = e.db.count(ctx, entered)
	// Most tables of a database are identical, and for those it pays at any size.
	small := count < leastRows && !e.prefilterSmall
	if err != nil || small && !e.cleared {
		return nil, 0, nil, cmp.Or(err, errNotPrefiltered)
	}
	arguments, err := e.db.prefilterArguments(ctx, job)
	if err != nil {
		return nil, 0, nil, err
	}
	entries, giveBack, err := e.db.borrow(ctx, prefilter.Size(count))
	if err != nil {
		return nil, 0, nil, err
	}
	s = &prefiltering{
		db: e.db, arguments: arguments, keys: len(job.Keys), small: small,
		Pass: prefilter.NewPass(entries, len(job.Keys), job.Keyed, count),
	}
	if e.prefilterSmall {
		s.Few = 50
	}
	e.db.pass.Store(s.Pass)
	return s, count, func() {
		e.db.pass.Store(nil)
		giveBack()
	}, nil
}

// prefiltering is the passes of one DropIdentical.
type prefiltering struct {
	*prefilter.Pass
	db *instance
	// arguments has each side's keys, and then its values.
	arguments [2][]string
	keys      int
	// small is set if only identical tables gain.
	small      bool
	targetRows int64
}

func (s *prefiltering) run(ctx context.Context, relations [2]string) (*local.Remainder, error) {
	var all [2]prefilter.Tally
	var kept [2]string
	var err error
	if all[0], err = s.scan(ctx, prefilter.Enter, 0, relations[0]); err != nil {
		return nil, err
	}
	switch kept[1], all[1], err = s.claim(ctx, relations[1]); {
	case s.GaveUp.Load():
		return nil, local.ErrMuchDiffers
	case err != nil:
		return nil, err
	case all[0] == all[1] && s.Claimed.Load() == all[0].Rows:
		return &local.Remainder{Relations: [2]string{noRows(relations[0]), kept[1]}, Dropped: all[0].Rows, Empty: true}, nil
	case s.small:
		return nil, errNotPrefiltered
	}
	if s.Revoked.Load() {
		if kept[1], err = s.unclaimed(ctx, 1, relations[1]); err != nil {
			return nil, err
		}
	} else if s.Claimed.Load() == all[0].Rows {
		relations[0] = noRows(relations[0])
	}
	s.Shortlist()
	if kept[0], err = s.unclaimed(ctx, 0, relations[0]); err != nil {
		return nil, err
	}
	// What was dropped must be the same on both sides, by its count and by the sum of its whole hashes.
	for side := range all {
		left, err := s.scan(ctx, prefilter.Sum, side, kept[side])
		if err != nil {
			return nil, err
		}
		all[side] = prefilter.Tally{Rows: all[side].Rows - left.Rows, Sum: all[side].Sum - left.Sum}
	}
	if all[0] != all[1] {
		return nil, errNotPrefiltered
	}
	return &local.Remainder{Relations: kept, Dropped: all[0].Rows}, nil
}

func noRows(relation string) string { return "(SELECT * FROM " + relation + " r LIMIT 0)" }

// marked adds the column keep. The function must see each row once, so it stands in a select list:
// DuckDB would move a filter into a view, below a join that drops or repeats rows.
func (s *prefiltering) marked(stage prefilter.Stage, side int, relation string) string {
	s.Begin(stage)
	return fmt.Sprintf("(SELECT *, %s AS keep FROM %s r)", call(prefilterFunction, s.arguments[side]...), relation)
}

// tallied ends the prefiltering unless the function saw as many rows as there are.
func (s *prefiltering) tallied(count int64) (prefilter.Tally, error) {
	if seen := s.Tally(); seen.Rows == count {
		return seen, nil
	}
	return prefilter.Tally{}, errNotPrefiltered
}

func (s *prefiltering) scan(ctx context.Context, stage prefilter.Stage, side int, relation string) (prefilter.Tally, error) {
	count, err := s.db.integer(ctx, "SELECT count(keep) FROM "+s.marked(stage, side, relation)+" r")
	if err != nil {
		return prefilter.Tally{}, err
	}
	return s.tallied(count)
}

// claim returns the target's rows that found no twin.
func (s *prefiltering) claim(ctx context.Context, relation string) (kept string, all prefilter.Tally, err error) {
	if kept, err = s.db.stage(ctx, "SELECT * EXCLUDE (keep) FROM "+s.marked(prefilter.Claim, 1, relation)+" r WHERE keep"); err == nil {
		all, err = s.tallied(s.targetRows)
	}
	return kept, all, err
}

// unclaimed may be a filter, since its answer for a key is the same however often it is asked.
func (s *prefiltering) unclaimed(ctx context.Context, side int, relation string) (string, error) {
	s.Begin(prefilter.Unclaimed)
	return s.db.stage(ctx, fmt.Sprintf("SELECT * FROM %s r WHERE %s", relation, call(prefilterFunction, s.arguments[side][:s.keys]...)))
}

// prefilterArguments gives each column one flat type on both sides, in which equal bytes mean equal values.
func (in *instance) prefilterArguments(ctx context.Context, job local.Prefiltering) (arguments [2][]string, err error) {
	for _, key := range job.Keys {
		arguments[0], arguments[1] = append(arguments[0], key[0]), append(arguments[1], key[1])
	}
	for _, fields := range job.Values {
		s, t := operandOf(fields[0]), operandOf(fields[1])
		source, target, _ := formWriter{}.forms(s, t)
		switch {
		case s.is(jsonText) && t.is(jsonText):
			// The same text is the same document, and costs no parsing.
			source, target = asText(s.value), asText(t.value)
		case s.name == t.name && s.is(text, float) && t.is(text, float) && slices.Contains([]string{"VARCHAR", "FLOAT", "DOUBLE"}, s.name):
			// The hashes know no collation and no negative zero, so these need no copy in another form.
			source, target = s.value, t.value
		}
		arguments[0], arguments[1] = append(arguments[0], source), append(arguments[1], target)
	}
	types, err := in.query(ctx, fmt.Sprintf("SELECT column_type FROM (DESCRIBE SELECT %s FROM %s s, %s t)",
		rows.List(arguments[:]...), job.Relations[0], job.Relations[1]))
	if err != nil {
		return arguments, err
	}
	for i := range arguments[0] {
		own := types[i][0].Text
		if own != types[len(arguments[0])+i][0].Text || strings.Contains(own, "VARIANT") {
			return arguments, errNotPrefiltered
		}
		for side := range arguments {
			if parseType(own).isNested() {
				arguments[side][i] = unlessNull(operand{value: arguments[side][i]}, call("create_sort_key", arguments[side][i], "'ASC NULLS LAST'"))
			}
		}
	}
	return arguments, nil
}

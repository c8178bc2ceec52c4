package unpaired

import (
	"context"
	"fmt"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// findDuplicated takes the surplus rows of a key that both sides have, or with no key the surplus copies of a row.
func (s *search) findDuplicated(ctx context.Context) (err error) {
	var conditions [2]string
	var found [2]int64
	for side := range found {
		if conditions[side], found[side], err = s.surplus(ctx, side); err != nil {
			return err
		}
	}
	for side, count := range found {
		// Where the other side repeats keys too, some rows that are missing at random share theirs.
		other := s.diff.Sides()[1-side]
		share := 2 * float64(repeats(other)-found[1-side]) / float64(other.Rows)
		if count == 0 || share > 0 && !unlikely(logAtLeast(count, min(share, 1)*float64(s.left[side])), other.Rows) {
			continue
		}
		cause, what := rows.Cause{Kind: rows.Duplicated, Rows: count}, "row"
		if s.diff.Key != nil {
			cause.Column, what = s.name(s.diff.Key[0]), "key"
		}
		cause.Sentence = fmt.Sprintf("%s in %s %s a %s more often than %s has it", s.amount(count), s.label(side),
			plural(count, "repeats", "repeat"), what, other.Label)
		s.take(cause, forSide(side, conditions[side]))
	}
	return nil
}

// repeats counts a side's rows beyond the first of each key.
func repeats(side *rows.Side) int64 {
	if side.NullKeyRows > 0 && side.RepeatedKeys == 0 {
		return 0
	}
	return side.Rows - side.DistinctKeys
}

func (s *search) surplus(ctx context.Context, side int) (condition string, count int64, err error) {
	own, other := s.diff.Sides()[side], s.diff.Sides()[1-side]
	switch {
	case s.left[side] == 0 || repeats(own) == 0:
		return "", 0, nil
	case repeats(other) == 0 && own.NullKeyRows == 0 && own.OnlyRows == repeats(own):
		// Every key of the side has its pair.
		return "true", s.left[side], nil
	}
	if condition, err = s.diff.KeyIsShared(&s.Differences, side); condition == "" {
		return "", 0, err
	}
	counts, err := s.count(ctx, only[side]+" AND "+condition)
	if err != nil {
		return "", 0, err
	}
	return condition, counts[0], nil
}

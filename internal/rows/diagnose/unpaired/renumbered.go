package unpaired

import (
	"context"
	"fmt"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Renumbered finds keys that were given out anew, as by an identity column, so that the pairs are of unrelated rows.
// Its cause, if there is one, takes those pairs as well as rows with no partner.
func Renumbered(ctx context.Context, diff *compare.Diff, differences *local.Differences) (*rows.Cause, error) {
	s := &search{Differences: *differences, diff: diff}
	if likely, err := s.pairsLookUnrelated(ctx); !likely {
		return nil, err
	}
	present := [2]string{"NOT (" + local.OnlyInTarget + ")", "NOT (" + local.OnlyInSource + ")"}
	found, err := s.findTwins(ctx, present)
	if err != nil || 10*found.contents < 9*max(found.rows, diff.ChangedPairs()) {
		return nil, err
	}
	cause, err := s.describeKeys(ctx, found)
	cause.Sentence += ", so the key pairs unrelated rows"
	cause.Condition = fmt.Sprintf("(%s AND %s OR %s AND %s)", present[0], found.conditions[0], present[1], found.conditions[1])
	return &cause, err
}

// pairsLookUnrelated spares other tables the search. With one changed column, a step along its values would pass for a new key.
func (s *search) pairsLookUnrelated(ctx context.Context) (bool, error) {
	const fewestPairs, probes = 5, 20
	pairs, changed, mostly := s.diff.ChangedPairs(), 0, 0
	for _, column := range s.diff.Compared {
		if changes := s.diff.Pairs - column.Matches; changes > 0 {
			if changed++; 2*changes >= pairs {
				mostly++
			}
		}
	}
	if s.Sampled || pairs < fewestPairs || mostly < 2 || 2*changed <= len(s.diff.Values) || repeats(&s.diff.Source)+repeats(&s.diff.Target) > 0 {
		return false, nil
	}
	if pairs <= sampleRows {
		return true, nil
	}
	counts, err := s.count(ctx, fmt.Sprintf("hash(%s) IN (SELECT hash(%s) FROM %s r WHERE %s LIMIT %d)", s.content(1), s.content(0), s.Relation, local.Paired, probes))
	return err == nil && 2*counts[0] >= probes, err
}

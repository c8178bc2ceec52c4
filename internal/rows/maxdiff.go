package rows

import (
	"cmp"
	"math/big"
	"regexp"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
)

var maxDiffForm = regexp.MustCompile(`^(\d{1,18})$|^(\d{1,3}(?:\.\d{1,18})?|\.\d{1,18}) ?%$`)

// MaxDiff is how many rows of a table may differ: "10", or "0.5%" of all its rows. Empty allows none.
type MaxDiff string

// of is the number that it allows among so many rows.
func (m MaxDiff) of(count int64) (*big.Rat, bool) {
	parts := maxDiffForm.FindStringSubmatch(cmp.Or(strings.TrimSpace(string(m)), "0"))
	if parts == nil {
		return nil, false
	}
	amount, _ := new(big.Rat).SetString(parts[1] + parts[2])
	if parts[2] == "" {
		return amount, true
	}
	isShare := amount.Cmp(big.NewRat(100, 1)) <= 0
	return amount.Mul(amount, big.NewRat(count, 100)), isShare
}

func (m MaxDiff) validate() error {
	if _, ok := m.of(0); !ok {
		return fault.New(fault.Usage, "%s is neither a number of rows nor a share of them; write it like 10 or 0.5%%", option.MaxDiff)
	}
	return nil
}

// WithinMaxDiff reports whether no column differs, and no more rows than MaxDiff allows. A pair counts as one row.
func (r *Result) WithinMaxDiff() bool {
	allowed, ok := r.MaxDiff.of(r.Pairs + r.Source.OnlyRows + r.Target.OnlyRows)
	return ok && r.ColumnDifferences() == 0 && big.NewRat(r.RowDifferences(), 1).Cmp(allowed) <= 0
}

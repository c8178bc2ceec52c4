package local

import (
	"context"
	"fmt"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Unpaired returns differences that are cheap to read. They have every row with no partner, and the pairs too unless those are a great many.
func (d *Differences) Unpaired(ctx context.Context) (_ *Differences, err error) {
	r, lone := d.run, *d
	// Only a join that was not staged is in parentheses.
	if !r.plan.narrow || !strings.HasPrefix(d.Relation, "(") || d.Counts.Source.OnlyRows+d.Counts.Target.OnlyRows == 0 {
		return d, nil
	}
	all := func(condition string, s side) pick {
		return pick{sides: []side{s}, query: func(differences string) string { return "SELECT * FROM " + differences + " r WHERE " + condition }}
	}
	lone.Relation, err = r.widen(ctx, all(OnlyInSource, r.plan.source), all(OnlyInTarget, r.plan.target))
	return &lone, err
}

// KeyIsShared returns a condition that the other side has the key of a side's row too, or with no key that same row.
// It is meant for rows with no partner, and is empty if it cannot be known.
func (d *Differences) KeyIsShared(number int) (string, error) {
	p := d.plan
	shared := fmt.Sprintf("SELECT %s FROM %s r WHERE repeated = 1 AND sn > 0 AND tn > 0", rows.List(p.sharedKeyNames()), p.keyCounts)
	if d.SharedKeys != nil {
		table, err := d.SharedKeys()
		if table == nil {
			return "", err
		}
		shared = fmt.Sprintf("SELECT %s FROM %s r", rows.List(aliased(p.source.forms(p.keys), p.sharedKeyNames())), newSide(p.dialect, 0, *table).relation)
	}
	forms := []side{p.source, p.target}[number].forms(p.keys)
	return fmt.Sprintf("EXISTS (SELECT 1 FROM (%s) c WHERE %s)", shared, p.allSame(forms, p.sharedKeyNames())), nil
}

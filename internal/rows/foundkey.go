package rows

import (
	"errors"
	"slices"
	"strings"
)

// ErrFalseKey ends a comparison early, once its counts refute a key that was guessed.
var ErrFalseKey = errors.New("the guessed key does not hold")

// SeeksKey reports whether there is no key, and whole rows were not asked for.
func (p *Prepared) SeeksKey() bool { return p.Key == nil && !p.Options.NoKey }

// KeyCandidates are the columns from which a key may be made. Like a primary key, it need not be among Options.Columns.
func (p *Prepared) KeyCandidates() (candidates []Pair) {
	if !p.SeeksKey() {
		return nil
	}
	simple := func(column Column) bool { return column.Kind != JSON && column.Kind != Nested }
	for _, slot := range p.scope.slots {
		if slot.shared() && !slices.Contains(p.scope.excluded, slot) && p.obstacle(slot) == "" && simple(p.Source.Columns[slot.Source]) && simple(p.Target.Columns[slot.Target]) {
			candidates = append(candidates, slot)
		}
	}
	return candidates
}

// WithFoundKey is the same comparison by a key that KeyHolds has yet to confirm.
func (p *Prepared) WithFoundKey(key []Pair) (*Prepared, error) {
	options, terms := p.Options, make([]string, len(key))
	for i, part := range key {
		terms[i] = "s." + QuoteName(p.Source.Columns[part.Source].Name) + " = t." + QuoteName(p.Target.Columns[part.Target].Name)
	}
	options.On = strings.Join(terms, " AND ")
	found, err := Prepare(p.types, p.Tables, options)
	if err == nil {
		found.KeyIsFound = true
	}
	return found, err
}

// KeyRepeats reports whether two rows of a side share a key.
func (r *Result) KeyRepeats() bool { return r.Source.RepeatedKeys+r.Target.RepeatedKeys > 0 }

// KeyHolds reports whether the key is unique on both sides, and pairs most rows of the smaller. So many pairs are not yet in the counts.
func (r *Result) KeyHolds(uncounted int64) bool {
	return !r.KeyRepeats() && r.Pairs+uncounted > min(r.Source.OnlyRows, r.Target.OnlyRows)
}

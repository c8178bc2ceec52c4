package discover

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Bounds on the search: the columns that are sampled, those that are combined, the parts of a key, and the unique sets that are weighed.
const mostSampled, mostCombined, mostParts, mostWeighed = 48, 12, 4, 12

// Keys offers the likely keys of a comparison that has none, best first.
type Keys struct {
	// Columns are those to sample.
	Columns []rows.Pair
	Samples [2]Sample

	// sets hold positions in Columns, and are cheapest first.
	sets [][]int
	// unique caches what the samples show, and what Repeats was told.
	unique map[string]bool
	tried  map[string]bool
	last   []int
}

type candidate struct {
	rows.Pair
	cost int
}

// NewKeys chooses the columns that could be in a key. It has none if no key is to be sought.
func NewKeys(p *rows.Prepared) *Keys {
	var candidates []candidate
	for _, pair := range p.KeyCandidates() {
		source, sourceUsable := cost(p.Source.Columns[pair.Source])
		target, targetUsable := cost(p.Target.Columns[pair.Target])
		// Keys pair exactly, so a measure in one would lose its tolerance.
		if cost := min(source, target); sourceUsable && targetUsable && (cost <= identifier || !p.Tolerates(pair)) {
			candidates = append(candidates, candidate{pair, cost})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.cost - b.cost })
	candidates = candidates[:min(len(candidates), mostSampled)]
	k := &Keys{unique: map[string]bool{}, tried: map[string]bool{}}
	for _, c := range candidates {
		k.Columns = append(k.Columns, c.Pair)
	}
	costs := map[string]int{}
	for _, set := range combinations(len(candidates)) {
		key, total := k.pairs(set), 0
		for _, at := range set {
			total += candidates[at].cost
		}
		// With nothing left to compare it is the whole row, which is a key only in a table of links.
		if total > identifier*len(set) && !slices.ContainsFunc(p.Keys, func(pair rows.Pair) bool { return !slices.Contains(key, pair) }) {
			continue
		}
		// Most tables start with their key.
		if key[len(key)-1].Source == len(key)-1 {
			total = total/2 + 1
		}
		k.sets, costs[fmt.Sprint(set)] = append(k.sets, set), total
	}
	slices.SortStableFunc(k.sets, func(a, b []int) int { return costs[fmt.Sprint(a)] - costs[fmt.Sprint(b)] })
	return k
}

// combinations lists each of so many columns, and then the small sets of the first ones.
func combinations(columns int) (sets [][]int) {
	for i := range columns {
		sets = append(sets, []int{i})
	}
	for i := 0; i < len(sets); i++ {
		for next := slices.Max(sets[i]) + 1; next < min(columns, mostCombined) && len(sets[i]) < mostParts; next++ {
			sets = append(sets, append(slices.Clone(sets[i]), next))
		}
	}
	return sets
}

// Any reports whether a sample could lead to a key.
func (k *Keys) Any() bool { return len(k.sets) > 0 }

func (k *Keys) pairs(set []int) (key []rows.Pair) {
	for _, at := range set {
		key = append(key, k.Columns[at])
	}
	slices.SortFunc(key, func(a, b rows.Pair) int { return a.Source - b.Source })
	return key
}

// Next returns the best set that is unique in both samples and has not been offered, or nil.
func (k *Keys) Next() []rows.Pair {
	var weighed []evidence
	best := 0
	for _, set := range k.sets {
		if len(weighed) < mostWeighed && !k.tried[fmt.Sprint(set)] && k.isUnique(set) && k.isMinimal(set) {
			weighed = append(weighed, k.weigh(set))
			best = max(best, weighed[len(weighed)-1].alike)
		}
	}
	if weighed == nil || slices.ContainsFunc(k.Samples[:], func(s Sample) bool { return s != nil && s.rows() == 0 }) {
		return nil
	}
	fewest, most := min(k.Samples[0].rows(), k.Samples[1].rows()), max(k.Samples[0].rows(), k.Samples[1].rows())
	doubts := func(e evidence) int {
		switch {
		case most < SampleRows && e.pairs*2 <= fewest:
			return 3
		// Rows that were numbered anew pair with strangers. Samples of different rows show nothing either way.
		case best*10 > fewest && e.alike*2 < best:
			return 2
		case e.nulls:
			return 1
		}
		return 0
	}
	k.last = slices.MinFunc(weighed, func(a, b evidence) int { return cmp.Compare(doubts(a), doubts(b)) }).set
	k.tried[fmt.Sprint(k.last)] = true
	return k.pairs(k.last)
}

// Repeats records that the last set repeats beyond the samples, so that sets which contain it are offered.
func (k *Keys) Repeats() { k.unique[fmt.Sprint(k.last)] = false }

func (k *Keys) isUnique(set []int) bool {
	unique, known := k.unique[fmt.Sprint(set)]
	if !known {
		unique = k.Samples[0].index(set) != nil && k.Samples[1].index(set) != nil
		k.unique[fmt.Sprint(set)] = unique
	}
	return unique
}

func (k *Keys) isMinimal(set []int) bool {
	for i := range set {
		if len(set) > 1 && k.isUnique(slices.Delete(slices.Clone(set), i, i+1)) {
			return false
		}
	}
	return true
}

// evidence is how the samples pair by a unique set.
type evidence struct {
	set []int
	// alike counts the pairs that agree in most columns.
	pairs, alike int
	nulls        bool
}

func (k *Keys) weigh(set []int) evidence {
	source, target := k.Samples[0], k.Samples[1]
	e, index := evidence{set: set}, target.index(set)
	for row := range source.rows() {
		e.nulls = e.nulls || slices.ContainsFunc(set, func(at int) bool { return source[at][row] == Null })
		partner, paired := index[source.hash(row, set)]
		if !paired {
			continue
		}
		equal := 0
		for at := range source {
			if source[at][row] == target[at][partner] {
				equal++
			}
		}
		if e.pairs++; equal*2 > len(source) {
			e.alike++
		}
	}
	return e
}

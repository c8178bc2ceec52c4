package discover

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// Renames finds the leftover columns whose values agree, by their positions among the leftovers.
// Each sample has so many columns by which rows pair, and then its side's leftovers.
// A column that agrees with several says too little.
func Renames(samples [2]Sample, keys int) (renames []rows.Pair) {
	paired := pairRows(samples, keys)
	if len(paired) == 0 {
		return nil
	}
	partners := [2]map[int]int{{}, {}}
	for s, source := range samples[0][keys:] {
		usual := mostCommon(source)
		for t, target := range samples[1][keys:] {
			if agree(paired, source, target, usual) {
				renames = append(renames, rows.Pair{Source: s, Target: t})
				partners[0][s]++
				partners[1][t]++
			}
		}
	}
	return slices.DeleteFunc(renames, func(pair rows.Pair) bool { return partners[0][pair.Source] > 1 || partners[1][pair.Target] > 1 })
}

// pairRows groups the rows of both samples by key, and keeps the keys that both have.
func pairRows(samples [2]Sample, keys int) (paired [][2][]int) {
	columns := make([]int, keys)
	for i := range columns {
		columns[i] = i
	}
	groups := map[uint64][2][]int{}
	for side, sample := range samples {
		for row := range sample.rows() {
			key := sample.hash(row, columns)
			group := groups[key]
			group[side] = append(group[side], row)
			groups[key] = group
		}
	}
	for _, group := range groups {
		if group[0] != nil && group[1] != nil {
			paired = append(paired, group)
		}
	}
	return paired
}

func mostCommon(values []uint64) (common uint64) {
	counts := map[uint64]int{}
	for _, value := range values {
		if counts[value]++; counts[value] > counts[common] {
			common = value
		}
	}
	return common
}

// agree reports whether three in four paired values are equal. The usual value is no evidence:
// two columns that are mostly NULL or 0 would agree by it alone.
func agree(paired [][2][]int, source, target []uint64, usual uint64) bool {
	equal, all := 0, 0
	waiting := map[uint64]int{}
	for _, group := range paired {
		clear(waiting)
		var unusual [2]int
		for _, row := range group[0] {
			if source[row] != usual {
				waiting[source[row]]++
				unusual[0]++
			}
		}
		for _, row := range group[1] {
			if target[row] != usual {
				unusual[1]++
			}
			if waiting[target[row]] > 0 {
				waiting[target[row]]--
				equal++
			}
		}
		// Most columns are unlike, and show it early.
		if all += min(max(unusual[0], unusual[1]), len(group[0]), len(group[1])); (all-equal)*4 > len(source) {
			return false
		}
	}
	return equal > 0 && equal*4 >= all*3
}

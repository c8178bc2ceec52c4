//go:build cgo && unix

package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// planted is what a comparison of two such tables must find.
func planted(count int, changed string, keyed bool) string {
	alone := count / rowUnit
	pairs := count - 2*alone
	differing := map[string]int{fewChanged: count / 1000, allChanged: pairs}[changed]
	if !keyed {
		return tally(pairs-differing, pairs-differing, alone+differing, alone+differing)
	}
	return tally(pairs, pairs-differing, alone, alone)
}

func tally[N int | float64](pairs, matching, sourceOnly, targetOnly N) string {
	return fmt.Sprintf("%d pairs, %d matching, %d and %d alone", int(pairs), int(matching), int(sourceOnly), int(targetOnly))
}

// jsonCounts reads an answer of sqlparity's, or of SQLMesh's API.
func jsonCounts(output []byte) (string, error) {
	var body struct {
		RowDiff struct{ Stats map[string]float64 } `json:"row_diff"`
	}
	err := json.Unmarshal(output, &body)
	stats := body.RowDiff.Stats
	return tally(stats["join_count"], stats["full_match_count"], stats["s_only_count"], stats["t_only_count"]), err
}

// fourCounts reads the pairs, the matching ones, and the rows of each side alone.
func fourCounts(output []byte) (string, error) {
	var n [4]int
	// A progress bar may come before them.
	words := strings.Fields(string(output))
	_, err := fmt.Sscan(strings.Join(words[max(len(words)-len(n), 0):], " "), &n[0], &n[1], &n[2], &n[3])
	return tally(n[0], n[1], n[2], n[3]), err
}

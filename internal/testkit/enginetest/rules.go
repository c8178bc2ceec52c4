//go:build cgo

package enginetest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/naive"
)

// ruleTrials give, for some rules, what each value of the random tables then counts as.
var ruleTrials = []struct {
	rules    []string
	keyWidth int
	// unique ones leave no choice of partner, and streamed ones leave a server nothing to settle.
	unique, streamed bool
	countsAs         [naive.Width]map[string]string
	sourceOnly       bool
}{
	{rules: []string{"trim", "b=ignore-case", "empty-is-null"}, keyWidth: 1, countsAs: tidied},
	{rules: []string{"trim", "ignore-case", "empty-is-null"}, keyWidth: 2, streamed: true, countsAs: tidied},
	{rules: []string{"d=map:NULL=1,-7=100", "b=map:A=á"}, keyWidth: 1, unique: true, countsAs: [naive.Width]map[string]string{1: {"A": "á"}, 3: {Null: "1", "-7": "100"}}},
	{rules: []string{"b=trim", "b=ignore-case", "b=empty-is-null"}, keyWidth: naive.Width, streamed: true, countsAs: tidied},
	{rules: []string{"d=map:1=100,100=1"}, keyWidth: 2, unique: true, streamed: true, sourceOnly: true, countsAs: [naive.Width]map[string]string{3: {"1": "100", "100": "1"}}},
	{rules: []string{"round:0"}, keyWidth: 3, streamed: true, countsAs: [naive.Width]map[string]string{2: {"9.5": "10.0"}}},
}

var tidied = [naive.Width]map[string]string{1: {"": Null, "A": "a", "B": "b", "a ": "a"}} //nolint:gocritic // The space is what the rule trims.

// ruleCases are as the pitfalls, with rules.
var ruleCases = []struct {
	pitfall
	rules []string
}{
	{pitfall{
		name: "zone", on: "id", columns: keyed(Int32, Timestamp), targetColumns: keyed(Int32, Zoned), want: "4/3/0/0",
		source: "1,2025-10-26 02:30:00;2,2025-10-26 02:30:00;3,2025-01-05 12:00:00;4,2025-01-05 12:00:00",
		target: "1,2025-10-26 00:30:00+00:00;2,2025-10-26 01:30:00+00:00;3,2025-01-05 11:00:00+00:00;4,2025-01-05 12:00:00+00:00",
	}, []string{"zone:Europe/Berlin"}},
	{pitfall{
		name: "times and flags", on: "id", columns: keyed(Int32, Timestamp, Timestamp, Text), targetColumns: keyed(Int32, Millis, Millis, Boolean), want: "4/1/0/0",
		source: "1,2025-03-01 08:00:00.1209,2025-03-01 08:00:00,Y;2,2025-03-01 08:00:00.1209,NULL,N;3,NULL,2025-03-01 08:00:00,N;4,NULL,NULL,N",
		target: "1,2025-03-01 08:00:00.12,2025-03-01 08:00:02,true;2,2025-03-01 08:00:00.121,NULL,false;3,NULL,2025-03-01 08:00:02.001,false;4,NULL,NULL,true",
	}, []string{"v0=truncate:1ms", "v1=within:2s", "v2=map:Y=true,N=false"}},
}

func (p pair) testRules(t *testing.T) {
	seeds := len(ruleTrials)
	if Thorough {
		seeds *= 4
	} else if p[0].DB != p[1].DB {
		seeds = 2
	}
	for seed := range min(seeds, cmp.Or(p[0].Seeds, seeds)) {
		p.each(t, fmt.Sprint("seed ", seed), func(t *testing.T) { p.testRuleSeed(t, seed) })
	}
	for _, c := range ruleCases {
		p.each(t, c.name, func(t *testing.T) {
			r := p.request(p[0].createListed(t, newName(), c.columns, c.source), p[1].createListed(t, newName(), c.targetColumns, c.target), c.on)
			r.Options.Rules = c.rules
			for _, r.Options.Method = range p.byFirstMethod().methods() {
				ExpectOnce(t, r, c.want)
			}
		})
	}
}

func (p pair) testRuleSeed(t *testing.T, seed int) {
	c := ruleTrials[seed%len(ruleTrials)]
	source, target := domains.RandomTables(rand.New(rand.NewPCG(uint64(seed), 5)))
	if c.unique {
		source, target = naive.Unique(source, c.keyWidth), naive.Unique(target, c.keyWidth)
	}
	want := naive.Comparer{Domains: domains, KeyWidth: c.keyWidth, Rule: func(side, column int, value string) string {
		if to, changed := c.countsAs[column][value]; changed && (side == 0 || !c.sourceOnly) {
			return to
		}
		return value
	}}.Compare(source, target).Counts()
	r := p.request(p[0].createRandom(t, source, Int32, Float64), p[1].createRandom(t, target, Int64, Float32), keys[c.keyWidth-1])
	r.Options.Rules, r.PrefilterSmall = c.rules, true
	for _, r.Options.Method = range p.methods() {
		result := Diff(t, r)
		if got := naive.OutcomeOf(result).Counts(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q by %s:\n got %+v\nwant %+v", c.rules, result.Method, got, want)
		}
		if c.streamed && result.Method == rows.Stream && !Thorough {
			break
		}
		if result.Method != r.Options.Method && !c.streamed || result.Method != rows.Stream && c.streamed {
			t.Errorf("%q: asked for %s, and %s ran", c.rules, r.Options.Method, result.Method)
		}
	}
}

//go:build cgo

package enginetest

import (
	"os"
	"strings"
	"testing"
)

// Thorough asks for more seeds, and for every case by every method and in both directions.
var Thorough = os.Getenv("SQLPARITY_TEST_THOROUGH") != ""

// Run holds an engine to the row rules, in place and against DuckDB, and to the contract of a session.
func Run(t *testing.T, e Engine) {
	local := DuckDB(t)
	e.each(t, "session", func(t *testing.T) { testSession(t, e) })
	e.each(t, "in itself", func(t *testing.T) {
		itself := pair{e, e}
		itself.byFirstMethod().runValues(t, 0, 12)
		itself.byFirstMethod().runRest(t)
		e.each(t, "every kind", itself.testEveryKind)
		e.each(t, "impact", itself.byFirstMethod().testImpact)
	})
	// The two directions get seeds that between them meet every variation.
	e.each(t, "to DuckDB", func(t *testing.T) {
		pair{e, local}.runValues(t, 1405, 4)
		pair{e, local}.runRest(t)
		e.each(t, "impact", pair{e, local}.testImpact)
		e.each(t, "every kind", pair{e, local}.testEveryKind)
	})
	e.each(t, "from DuckDB", func(t *testing.T) {
		e.each(t, "random", func(t *testing.T) { pair{local, e}.testRandom(t, 702, 3) })
		if Thorough {
			e.each(t, "kin", pair{local, e}.testKin)
		}
	})
	e.each(t, "safety", func(t *testing.T) { testSafety(t, pair{e, local}) })
}

// Between holds two engines to the row rules, one against the other.
func Between(t *testing.T, source, target Engine) {
	p := pair{source, target}
	p.runValues(t, 0, len(variations))
	p.each(t, "every kind", p.testEveryKind)
	if Thorough {
		p.runRest(t)
	}
}

// pair is the engines of the source and of the target.
type pair [2]Engine

func (p pair) runValues(t *testing.T, firstSeed, seeds int) {
	p.each(t, "random", func(t *testing.T) { p.testRandom(t, firstSeed, seeds) })
	p.each(t, "kin", p.testKin)
}

func (p pair) runRest(t *testing.T) {
	p.each(t, "pitfalls", p.byFirstMethod().testPitfalls)
	p.each(t, "rules", p.testRules)
	p.each(t, "rare change", p.testRareChange)
	p.each(t, "export", p.testExport)
	p.each(t, "few fetched", p.testFewFetched)
}

// each runs a subtest, unless an engine says why it cannot pass it.
func (p pair) each(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		for _, e := range p {
			for part, reason := range e.Skip {
				if strings.Contains(t.Name(), strings.ReplaceAll(part, " ", "_")) {
					t.Skip(reason)
				}
			}
		}
		test(t)
	})
}

func (e Engine) each(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	pair{e}.each(t, name, test)
}

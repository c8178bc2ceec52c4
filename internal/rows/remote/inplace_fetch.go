package remote

import (
	"context"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// mostFetched is the number of differences beyond which a sample of about as many may stand for them.
const mostFetched = 100_000

// unmatched returns the condition on the pairs for which the server found no match, and how many meet it.
func (p *inPlaceRun) unmatched() (string, int64) {
	if p.repeatedKeys && len(p.values) > 0 {
		// A pair that is only near enough may have taken a row from another.
		return "1 = 1", p.leftover
	}
	return p.anyVerdict(notAMatch), p.changed
}

// unmatchedRows is those pairs and the unpaired rows, as differences.
func (p *inPlaceRun) unmatchedRows(joined bool) string {
	if joined {
		return p.joinedDifferences()
	}
	condition, _ := p.unmatched()
	return p.differences(condition, true)
}

// intake loads differences into the embedded engine.
type intake struct {
	embedded Embedded
	loaders  [2]*loader
}

func (p *inPlaceRun) newIntake(ctx context.Context) (*intake, error) {
	embedded, loaders, err := p.loaders(ctx)
	if err != nil {
		return nil, err
	}
	return &intake{embedded, loaders}, nil
}

func (in *intake) add(kind int64, wire [2]rows.Row) (err error) {
	for i, loader := range in.loaders {
		if hasSide(kind, i) && err == nil {
			err = loader.add(wire[i])
		}
	}
	return err
}

// mostHeld is how many differences may all come with the samples, which spares their causes a pass.
func (p *inPlaceRun) mostHeld() int64 {
	if p.NoEngine {
		return 0
	}
	return mostFetched
}

// hold gets ready to take every difference. The counts and samples do not depend on the embedded engine's starting.
func (p *inPlaceRun) hold(ctx context.Context) {
	p.firsts = make([]placedRow, len(p.values))
	p.held, _ = p.newIntake(ctx)
}

// receive reads every nth difference, unless all are held.
func (p *inPlaceRun) receive(ctx context.Context, nth int64, expected [2]int64) (in *intake, err error) {
	if in, p.held = p.held, nil; in != nil {
		return in, nil
	}
	if in, err = p.newIntake(ctx); err != nil {
		return nil, err
	}
	p.Sides[0].fetched, p.Sides[1].fetched = 0, 0
	meter := p.Options.Meter("fetching", expected[0]+expected[1])
	return in, p.eachSlice("fetching the differences", func() error {
		return p.Sides[0].session.Query(ctx, p.differencesQuery(p.unmatchedRows(p.joined), nth), p.rowTypes(1), func(row rows.Row) error {
			kind, err := parseIntegers(row[:1])
			if err != nil {
				return err
			}
			if done := in.loaders[0].count + in.loaders[1].count; done%reportEvery < 2 {
				meter.Set(done, expected[0]+expected[1])
			}
			return in.add(kind[0], p.split(row[1:]))
		})
	})
}

// fetch has the embedded engine compare the rows of every nth difference.
func (p *inPlaceRun) fetch(ctx context.Context, nth int64) (*rows.Prepared, error) {
	_, pairs := p.unmatched()
	expected := [2]int64{(p.Prepared.Source.OnlyRows + pairs) / nth, (p.Prepared.Target.OnlyRows + pairs) / nth}
	in, err := p.receive(ctx, nth, expected)
	if err != nil {
		return nil, err
	}
	var tables [2]rows.Table
	for i, loader := range in.loaders {
		if nth == 1 && loader.count != expected[i] {
			return nil, rows.ErrUnsteady
		}
		if tables[i], err = loader.load(ctx); err != nil {
			return nil, err
		}
	}
	prepared, err := p.compareLocally(ctx, in.embedded, tables)
	find := p.find
	p.find = func(ctx context.Context, all bool) (*local.Differences, error) {
		found, err := find(ctx, all)
		if err == nil {
			found.SharedKeys = sync.OnceValues(func() (*rows.Table, error) { return p.fetchSharedKeys(ctx, in.embedded) })
		}
		return found, err
	}
	return prepared, err
}

// fetchSharedKeys tells which rows are surplus, since the identical rows of their keys stayed on the server.
func (p *inPlaceRun) fetchSharedKeys(ctx context.Context, embedded Embedded) (*rows.Table, error) {
	source := p.Sides[0]
	if !p.repeatedKeys || min(p.repeats, p.Prepared.Source.OnlyRows+p.Prepared.Target.OnlyRows) > mostFetched {
		return nil, nil
	}
	loader, err := newLoader(embedded, source)
	if err != nil {
		return nil, err
	}
	err = p.eachSlice("fetching the repeated keys", func() error {
		byKey := p.grouping
		byKey.repeatedKeys = false
		query := fmt.Sprintf("SELECT %s FROM %s r WHERE sn <> tn AND sn > 0 AND tn > 0", rows.List(byKey.rowNames()[:len(source.source.Columns)]), byKey.pairs(true))
		return source.explain(source.session.Query(ctx, query, source.types(), loader.add))
	})
	if err != nil {
		return nil, err
	}
	table, err := loader.load(ctx)
	if err != nil {
		return nil, err
	}
	return &table, nil
}

// judgeLocally has the embedded engine judge every row that the server did not find a match for.
func (p *inPlaceRun) judgeLocally(ctx context.Context, unsure string) (*rows.Prepared, error) {
	prepared, err := p.fetch(ctx, 1)
	if err != nil {
		return nil, err
	}
	_, pairs := p.unmatched()
	prepared.AddMatches(p.Prepared.Pairs - pairs)
	for i, side := range prepared.Sides() {
		counted := p.Prepared.Sides()[i]
		side.DistinctKeys, side.RepeatedKeys, side.NullKeyRows = counted.DistinctKeys, counted.RepeatedKeys, counted.NullKeyRows
	}
	if unsure != "" {
		p.warnings = append(p.warnings, fault.Text("the server alone could not judge %s exactly, so the %s rows that might differ were fetched",
			unsure, humanize.Comma(p.Sides[0].fetched+p.Sides[1].fetched)))
	}
	return prepared, nil
}

// fetchLater leaves the differences where they are until they are asked for.
func (p *inPlaceRun) fetchLater() local.Finder {
	var found *local.Differences
	var later local.Finder
	later = func(ctx context.Context, all bool) (*local.Differences, error) {
		if found != nil && (!all || !found.Sampled) {
			return found, nil
		}
		defer func() { p.find = later }()
		nth := int64(1)
		if count := p.Prepared.RowDifferences(); !all && count > mostFetched {
			// A prime, so that a round period in the data is not skipped over.
			nth = primeFrom(count/mostFetched + 1)
		}
		p.Options.Limit = 0
		_, err := p.fetch(ctx, nth)
		if err == nil {
			found, err = p.find(ctx, all)
		}
		if err != nil {
			return nil, engine.Explain(err, "the server", p.Sides[0].Table.Label+" and "+p.Sides[1].Table.Label)
		}
		found.Sampled = nth > 1
		return found, nil
	}
	return later
}

package remote

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// stream fetches every row of the sides that are not local.
func (c *Comparison) stream(ctx context.Context) (*rows.Prepared, error) {
	var counts [2]int64
	c.Options.Report("counting rows")
	err := c.onBoth(ctx, func(ctx context.Context, i int) (err error) {
		if c.Sides[i].session != nil {
			counts[i], err = c.Sides[i].count(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return c.fetchAndCompare(ctx, [2][]string{{""}, {""}}, counts)
}

// fetchQuery reads the rows that meet a condition, or all if it is empty.
func (s *Side) fetchQuery(condition string) string {
	return s.selectFrom(s.selectList(), s.source.Relation, condition)
}

// fetchAndCompare compares the rows that meet any of a side's conditions. There must be as many as expected.
func (c *Comparison) fetchAndCompare(ctx context.Context, conditions [2][]string, expected [2]int64) (*rows.Prepared, error) {
	embedded, loaders, err := c.loaders(ctx)
	if err != nil {
		return nil, err
	}
	var total int64
	for i, side := range c.Sides {
		if side.session != nil {
			total += expected[i]
		}
	}
	meter := c.Options.Meter("fetching", total)
	err = c.onBoth(ctx, func(ctx context.Context, i int) error {
		side, loader := c.Sides[i], loaders[i]
		if loader == nil {
			return nil
		}
		for _, condition := range conditions[i] {
			err := side.query(ctx, side.fetchQuery(condition), side.types(), func(row rows.Row) error {
				if loader.count%reportEvery == reportEvery-1 {
					meter.Add(reportEvery)
				}
				return loader.add(row)
			})
			if err != nil {
				return side.explain(err)
			}
		}
		if loader.count != expected[i] {
			return rows.ErrUnsteady
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var tables [2]rows.Table
	for i, side := range c.Sides {
		if loaders[i] == nil {
			tables[i], err = side.localRows(ctx, embedded, conditions[i])
		} else {
			tables[i], err = loaders[i].load(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return c.compareLocally(ctx, embedded, tables)
}

func (s *Side) localRows(ctx context.Context, embedded Embedded, conditions []string) (table rows.Table, err error) {
	table = s.Table
	if condition := strings.Join(append(slices.Clone(conditions), "1 = 0"), " OR "); !slices.Contains(conditions, "") {
		table.Relation, err = embedded.Stage(ctx, "SELECT * FROM "+table.Relation+" r WHERE "+condition)
	}
	return table, err
}

// loaders has none for a local side.
func (c *Comparison) loaders(ctx context.Context) (embedded Embedded, loaders [2]*loader, err error) {
	if embedded, err = c.Embedded.Start(ctx); err != nil {
		return nil, loaders, err
	}
	for i, side := range c.Sides {
		if side.session != nil {
			if loaders[i], err = newLoader(embedded, side); err != nil {
				return nil, loaders, err
			}
		}
	}
	return embedded, loaders, nil
}

// loader formats a side's rows as they arrive, and learns which types can hold them.
type loader struct {
	side     *Side
	receiver Receiver
	// formatted has a value for each column, and then a second form of each nested one.
	formatted       rows.Row
	misfit, invalid []bool
	count           int64
}

func newLoader(embedded Embedded, side *Side) (*loader, error) {
	columns := len(side.source.Columns)
	values := columns
	for _, column := range side.source.Columns {
		if column.IsNested() {
			values++
		}
	}
	receiver, err := embedded.Receive(values)
	return &loader{side: side, receiver: receiver, formatted: make(rows.Row, values), misfit: make([]bool, columns), invalid: make([]bool, columns)}, err
}

func (in *loader) add(row rows.Row) error {
	second := len(row)
	for i, value := range row {
		of := &in.side.source.Columns[i].Type
		if !value.Null && !utf8.ValidString(value.Text) {
			in.invalid[i] = true
		}
		in.formatted[i] = of.Value(value)
		fits := value.Null
		if of.IsNested() {
			in.formatted[second] = rows.Value{Null: true}
			if !value.Null {
				in.formatted[second].Text, fits = of.FormatNested(value.Text, true)
				in.formatted[second].Null = !fits
			}
			second++
		} else {
			fits = fits || of.FitsLocalType(in.formatted[i].Text)
		}
		in.misfit[i] = in.misfit[i] || !fits
	}
	in.count++
	in.side.fetched++
	return in.receiver.Add(in.formatted)
}

func (in *loader) load(ctx context.Context) (table rows.Table, err error) {
	table = in.side.Table
	table.Columns = slices.Clone(table.Columns)
	places, second := make([]int, len(table.Columns)), len(table.Columns)
	for i, described := range in.side.source.Columns {
		column := &table.Columns[i]
		places[i] = i
		switch {
		case in.misfit[i] && described.IsNested():
			column.LocalType, column.Kind = described.FallbackType(), rows.JSON
		case in.misfit[i]:
			column.LocalType = described.FallbackType()
		case described.IsNested():
			places[i] = second
		}
		if described.IsNested() {
			second++
		}
		if in.invalid[i] && column.Lossy == "" {
			column.Lossy = "some of its text in " + table.Label + " is not valid Unicode"
		}
	}
	table.Relation, err = in.receiver.Load(ctx, table.Columns, places)
	return table, err
}

const reportEvery = 1024

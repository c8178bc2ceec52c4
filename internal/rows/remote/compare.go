// Package remote compares rows that are held by an engine other than the embedded one:
// in place, by checksum or by stream. It writes every statement, and asks the engine for its expressions.
package remote

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Embedded is the engine into which rows are fetched.
type Embedded interface {
	local.Engine
	// Checksummer lets a table of its own take part in a checksum.
	Checksummer(table rows.Table) (Checksummer, engine.Table)
	// Receive starts a work table whose rows have so many values. Receivers can be filled at the same time.
	Receive(values int) (Receiver, error)
}

// Checksummer is an engine that can sum the hashes of its rows.
type Checksummer interface {
	engine.Hasher
	engine.Querier
}

// Receiver collects formatted rows.
type Receiver interface {
	Add(row rows.Row) error
	// Load returns a relation whose columns, in their local types, are the values at those places of each row.
	Load(ctx context.Context, columns []rows.Column, places []int) (string, error)
}

// Starter starts the embedded engine on first use, since two tables on one server may need none.
type Starter interface {
	Start(ctx context.Context) (Embedded, error)
}

// Comparison is two sides, of which at least one is held by another engine than the embedded one.
type Comparison struct {
	Sides    [2]*Side
	Options  rows.Options
	Prepared *rows.Prepared
	Embedded Starter
	// Dialect is the embedded engine's.
	Dialect local.Dialect
	// Untrusted is set when the filters come from a request.
	Untrusted bool
	// Small lets tests reach with few rows what a checksum does with many.
	Small bool
	// NoEngine is set in a build whose Embedded never starts.
	NoEngine bool

	warnings, gaps []fault.Message
	// find is set by the method that finishes.
	find local.Finder
}

// FallbackError ends a method that leaves the work to the next one. It holds the reason, for a warning.
type FallbackError string

func (e FallbackError) Error() string { return string(e) }

// Filter narrows each side to the rows that meet its condition. With explaining, it reads none.
func (c *Comparison) Filter(ctx context.Context, explaining bool) error {
	for i := range c.Sides {
		if err := c.filter(ctx, i, explaining); err != nil {
			return err
		}
	}
	if explaining {
		return nil
	}
	return c.findTruncated(ctx)
}

// Run compares the sides by one method.
func (c *Comparison) Run(ctx context.Context, method rows.Method) (*rows.Prepared, error) {
	return map[rows.Method]func(context.Context) (*rows.Prepared, error){rows.InPlace: c.inPlace, rows.Checksum: c.checksum, rows.Stream: c.stream}[method](ctx)
}

// Restart forgets an earlier run, for one by another key.
func (c *Comparison) Restart(prepared *rows.Prepared) {
	c.Prepared, c.Options, c.warnings = prepared, prepared.Options, nil
}

// Together reports whether the source's session can read the target.
func (c *Comparison) Together() bool {
	source, target := c.Sides[0], c.Sides[1]
	if source.session == nil || target.session == nil || c.HasPrelude() {
		return false
	}
	// A user's own SELECT may name tables briefly, which only its own session resolves rightly.
	return source.session == target.session || source.server == target.server && !target.hasSelect
}

// HasPrelude reports whether a side defines names that could clash with the other's, or hide its tables.
func (c *Comparison) HasPrelude() bool {
	return c.Sides[0].source.Prelude+c.Sides[1].source.Prelude != ""
}

// OneTable reports whether both sides name the same rows.
func (c *Comparison) OneTable() bool {
	return c.Together() && c.Sides[0].source.Relation == c.Sides[1].source.Relation
}

// Annotate adds to a result what was learned of the sides while they were read.
func (c *Comparison) Annotate(result *rows.Result) {
	for i, side := range c.Sides {
		if noter, ok := side.session.(engine.Noter); ok && (i == 0 || side.session != c.Sides[0].session) {
			warnings, gaps := noter.Notes()
			c.warnings, c.gaps = append(c.warnings, labelled("", warnings)...), append(c.gaps, labelled("", gaps)...)
		}
	}
	result.Warnings, result.Gaps = append(result.Warnings, c.warnings...), append(result.Gaps, c.gaps...)
}

// WhyEveryRow says why the rules leave a server nothing that it could settle, if that is so.
// It proves rows identical, and so can neither pair keys that a rule makes equal, nor tell that a side was not converted.
func (c *Comparison) WhyEveryRow() string {
	for i, pair := range slices.Concat(c.Prepared.Keys, c.Prepared.Values) {
		f := columnPair{fields: [2]engine.Field{c.Sides[0].field(pair.Source), c.Sides[1].field(pair.Target)}, numbers: c.Prepared.NumericMatch(pair)}
		switch name := c.Sides[0].Table.Columns[pair.Source].Name; {
		case f.numbers.OneSided():
			return fmt.Sprintf("a rule converts column %q on one side", name)
		case i >= len(c.Prepared.Keys):
		case f.numbers.Rewrites() || f.isRounded() && f.numbers.Decimals != c.Options.Decimals:
			return fmt.Sprintf("rows pair by column %q, which is under a rule", name)
		}
	}
	return ""
}

// obstacle says why neither a server nor a hash can pair the rows, if that is so.
func (c *Comparison) obstacle(keys []rows.Pair) string {
	if len(keys) == 0 {
		return "the sides have no comparable column in common"
	}
	for _, key := range keys {
		source, target := c.Sides[0].Table.Columns[key.Source], c.Sides[1].Table.Columns[key.Target]
		rounded := func(column rows.Column) bool { return column.Kind == rows.Number || column.Kind == rows.Nested }
		if c.Prepared.Key == nil && c.Options.Decimals != nil && (rounded(source) || rounded(target)) {
			return "with no key, rows pair by their rounded numbers"
		}
	}
	return ""
}

func (c *Comparison) describePair(pair rows.Pair) string {
	source, target := c.Sides[0].Table.Columns[pair.Source], c.Sides[1].Table.Columns[pair.Target]
	if source.Type == target.Type {
		return fmt.Sprintf("column %q (%s)", source.Name, source.Type)
	}
	return fmt.Sprintf("column %q (%s against %s)", source.Name, source.Type, target.Type)
}

// onBoth does a job for each side, at once unless they share a session.
func (c *Comparison) onBoth(ctx context.Context, job func(ctx context.Context, side int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	if c.Sides[0].session == c.Sides[1].session {
		group.SetLimit(1)
	}
	for i := range c.Sides {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return job(ctx, i)
		})
	}
	return group.Wait()
}

// compareLocally runs the plan in the embedded engine, on what the sides now hold there.
func (c *Comparison) compareLocally(ctx context.Context, embedded Embedded, tables [2]rows.Table) (*rows.Prepared, error) {
	prepared, err := rows.Prepare(embedded, tables, c.Options)
	if err != nil {
		return nil, err
	}
	c.find, err = local.Run(ctx, embedded, prepared)
	return prepared, err
}

// Differences is the [local.Finder] of a comparison that has run.
func (c *Comparison) Differences(ctx context.Context, all bool) (*local.Differences, error) {
	return c.find(ctx, all)
}

// Fetched counts the rows that each side has sent so far.
func (c *Comparison) Fetched() [2]int64 { return [2]int64{c.Sides[0].fetched, c.Sides[1].fetched} }

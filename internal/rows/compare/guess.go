package compare

import (
	"context"
	"errors"
	"slices"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/discover"
)

// mostGuesses bounds the keys that are tried, since each false one costs a comparison.
const mostGuesses = 3

// runByBestKey compares by a guessed key if there is no other, and the comparison's own counts confirm it.
func (c *comparison) runByBestKey(ctx context.Context) (*rows.Prepared, error) {
	given, methods := c.prepared, c.methods
	keys := discover.NewKeys(given)
	if !keys.Any() {
		return c.run(ctx)
	}
	given.Options.Report("looking for a key")
	var err error
	if keys.Samples, err = c.Heads(ctx, columnsOf(keys.Columns), 0); err != nil {
		return nil, err
	}
	for range mostGuesses {
		key := keys.Next()
		if key == nil {
			break
		}
		guess, err := given.WithFoundKey(key)
		if err != nil {
			// An option needs one of its columns outside the key.
			continue
		}
		c.restart(guess, methods)
		done, err := c.run(ctx)
		switch {
		case errors.Is(err, rows.ErrFalseKey):
			done = guess
		case fault.Is(err, fault.KeyInvalid):
			// The fetched values showed that a column cannot be compared.
			continue
		case err != nil:
			return nil, err
		case done.KeyHolds(0):
			done.KeyIsFound = true
			return done, nil
		}
		if done.KeyRepeats() {
			keys.Repeats()
		}
	}
	c.restart(given, methods)
	return c.run(ctx)
}

func (c *comparison) run(ctx context.Context) (done *rows.Prepared, err error) {
	err = c.tryMethods(func(method rows.Method) (err error) {
		done, err = c.Run(ctx, method)
		return err
	})
	return done, err
}

func (c *comparison) restart(prepared *rows.Prepared, methods []rows.Method) {
	c.prepared, c.methods, c.fallbacks = prepared, methods, nil
	c.Restart(prepared)
}

func columnsOf(pairs []rows.Pair) (columns [2][]int) {
	for _, pair := range pairs {
		columns[0], columns[1] = append(columns[0], pair.Source), append(columns[1], pair.Target)
	}
	return columns
}

// suggestRenames looks among the columns that are on one side only, in the first rows by key.
func (c *comparison) suggestRenames(ctx context.Context, done *rows.Prepared) error {
	const mostKeys, mostLeftovers = 8, 200
	left := [2][]int{done.Source.OnlyColumns, done.Target.OnlyColumns}
	if len(left[0]) == 0 || len(left[1]) == 0 || min(done.Source.Rows, done.Target.Rows) == 0 {
		return nil
	}
	done.Options.Report("looking for renamed columns")
	keys := done.Keys[:min(len(done.Keys), mostKeys)]
	columns := columnsOf(keys)
	for i := range columns {
		columns[i] = slices.Concat(columns[i], left[i][:min(len(left[i]), mostLeftovers)])
	}
	samples, err := c.Heads(ctx, columns, len(keys))
	for _, pair := range discover.Renames(samples, len(keys)) {
		done.SuggestRename(rows.Pair{Source: left[0][pair.Source], Target: left[1][pair.Target]})
	}
	return err
}

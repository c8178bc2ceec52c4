package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

// filter narrows a side's relation to the rows that meet its condition.
func (c *Comparison) filter(ctx context.Context, i int, explaining bool) error {
	side, given := c.Sides[i], c.Options.Condition(i)
	if side.session == nil {
		return c.openLocal(ctx, i, explaining)
	}
	if given.Text == "" {
		return nil
	}
	named, owners := side.Table, slices.Clone(side.Table.Columns)
	for _, alias := range c.Prepared.Aliases(i) {
		named.Columns, owners = append(slices.Clip(named.Columns), alias.Other), append(owners, alias.Own)
	}
	checked, err := usersql.Filter{Option: given.Option, Text: given.Text, Table: named, Syntax: side.session.Syntax(), Untrusted: c.Untrusted}.ForServer()
	if err != nil {
		return err
	}
	var aliases []string
	for _, used := range checked.Columns {
		owner := owners[used.Index]
		if used.Name != owner.Name {
			aliases = append(aliases, "r."+side.checksummer.Identifier(owner.Name)+" AS "+side.checksummer.Identifier(used.Name))
		}
		if owner.Lossy != "" {
			c.addGap(side, fault.Text("the filter may have left out rows, since it uses the column %q and %s", owner.Name, owner.Lossy))
		}
	}
	relation := side.source.Relation
	if aliases != nil {
		relation = fmt.Sprintf("(SELECT %s FROM %s r)", rows.List(side.selectAll("r"), aliases), relation)
	}
	relation = fmt.Sprintf("(SELECT %s FROM %s %s WHERE %s)", rows.List(side.selectAll(usersql.SideAlias)), relation, usersql.SideAlias, engine.Enclosed(checked.SQL))
	own := userSQL{given.Option, relation, fault.WhereInvalid}
	side.source.Relation, side.userSQL, side.hasSelect = relation, append(side.userSQL, own), side.hasSelect || checked.HasSubquery
	if explaining {
		return nil
	}
	trial := side.selectFrom([]string{"1 AS one"}, relation, "1 = 0")
	if checked.HasSubquery {
		// Rows may be hidden in the other tables that it reads.
		var described engine.Table
		described, err = side.session.DescribeQuery(ctx, trial)
		for _, gap := range described.Gaps {
			c.addGap(side, fault.Text("%s", gap))
		}
	} else {
		err = side.checksummer.Query(ctx, trial, []engine.Type{integer}, func(rows.Row) error { return nil })
	}
	return side.explain(own.mistake(err, side.Table.Label))
}

// selectAll names each column, since a star leaves out the hidden ones.
func (s *Side) selectAll(alias string) []string {
	selected := make([]string, len(s.source.Columns))
	for i := range selected {
		selected[i] = s.fieldOf(alias, i).SQL
	}
	return selected
}

func (c *Comparison) openLocal(ctx context.Context, i int, explaining bool) error {
	side := c.Sides[i]
	embedded, err := c.Embedded.Start(ctx)
	if err != nil {
		return err
	}
	var filterer local.Engine = embedded
	if explaining {
		filterer = &local.Recorder{Dialect: embedded}
	}
	if side.Table, err = local.Filter(ctx, filterer, c.Prepared, i); err != nil {
		return err
	}
	side.checksummer, side.source = embedded.Checksummer(side.Table)
	return nil
}

// userSQL is SQL that the user wrote, and the relation that it gives.
type userSQL struct {
	option   any
	relation string
	state    fault.State
}

// mistake quotes the engine if it refused the SQL. A refusal with no sentence is a fault of the engine's own.
func (w userSQL) mistake(err error, label string) error {
	if f, ok := errors.AsType[*engine.Failure](err); ok && f.Cause == engine.Refused && f.Sentence != "" {
		return fault.New(w.state, "%s fails on %s: %s%s; correct it", w.option, label, strings.ReplaceAll(f.Sentence, usersql.SideAlias+".", ""), f.CodeSuffix())
	}
	return err
}

// findMistake tries the user's own SQL alone after a refusal, and gives its error if the fault is there.
func (s *Side) findMistake(ctx context.Context, err error) error {
	if f, ok := errors.AsType[*engine.Failure](err); !ok || f.Cause != engine.Refused {
		return err
	}
	for _, own := range s.userSQL {
		counts := []string{s.checksummer.Count("*")}
		if own.state == fault.QueryInvalid {
			counts = append(counts, s.columnCounts()...)
		}
		if _, err := integers(ctx, s.checksummer, s.selectFrom(counts, own.relation, ""), len(counts)); err != nil {
			return own.mistake(err, s.Table.Label)
		}
	}
	return err
}

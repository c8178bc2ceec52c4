package tablediff

import (
	"cmp"
	"context"

	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/browse"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/xlsx"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// keep saves the rows that a report or the served page will show, if the request asks. A result stands without them.
func (c *Comparison) keep(ctx context.Context, diff *compare.Diff) error {
	if diff.Options.SampleCauses && diff.Causes != nil {
		if found, err := diff.Differences(ctx, false); err != nil || browse.SampleCauses(ctx, found, diff.Result, diff.Options.Limit) != nil {
			diff.Warn("the report lacks the rows of some causes, which could not be read again")
		}
	}
	path, all := diff.Options.KeepPath, diff.RowDifferences()
	if path == "" || all == 0 {
		return ctx.Err()
	}
	found, err := diff.Differences(ctx, all <= browse.Room(diff.Result))
	var engine compare.Engine
	if err == nil {
		engine, err = c.session.Engine.Start(ctx)
	}
	if err == nil {
		c.Kept, err = browse.Keep(ctx, engine, diff.Result, found, path)
	}
	switch {
	case err != nil:
		c.Kept = nil
		diff.Warn("only a sample of the differing rows is shown, as the rest could not be kept: %s", fault.From(err).Message)
	case c.Kept.Rows < all:
		diff.Warn("%s of the %s differing rows were kept to scroll through and download; to reach the others, narrow the comparison with %s",
			humanize.Comma(c.Kept.Rows), humanize.Comma(all), option.Where)
	}
	return ctx.Err()
}

// ReadKept returns a page of the rows that a comparison kept.
func ReadKept(ctx context.Context, session *workspace.Session, kept *browse.Kept, query browse.Query) (browse.Page, error) {
	engine, err := session.Engine.Start(ctx)
	if err != nil {
		return browse.Page{}, err
	}
	return kept.Read(ctx, engine, query)
}

// DigestKept tells whether two comparisons kept the same rows. It is empty for none.
func DigestKept(ctx context.Context, session *workspace.Session, kept *browse.Kept) (string, error) {
	engine, err := session.Engine.Start(ctx)
	if kept == nil || err != nil {
		return "", err
	}
	return kept.Digest(ctx, engine)
}

// ExportKept writes the kept rows as an export would. It returns how many values it altered, to keep them from being formulas.
func ExportKept(ctx context.Context, session *workspace.Session, kept *browse.Kept, path string) (escaped int64, err error) {
	format, formatErr := exportFormat(path)
	engine, err := session.Engine.Start(ctx)
	if err := cmp.Or(formatErr, err); err != nil {
		return 0, err
	}
	found, err := kept.Open(ctx, engine)
	if err != nil {
		return 0, err
	}
	to := rows.Export{Path: path, Format: format}
	err = inBook(to, []string{"Differences"}, func(book *xlsx.Book) (err error) {
		if book == nil {
			escaped, err = found.Export(ctx, to)
		} else if err = xlsx.Check(kept.Result); err == nil {
			_, err = book.Fill(ctx, 0, found)
		}
		return err
	})
	return escaped, err
}

// Table returns the comparison of one of the tables, by the name that its outcome has.
func (d *DataComparison) Table(ctx context.Context, session *workspace.Session, name string) (*Comparison, error) {
	// Alone, a model would lose its keys, and what is known against its build.
	if d.models != nil {
		return nil, fault.New(fault.Usage, "a project's model is not compared as a lone table; choose it with %s", option.Select)
	}
	for i, pair := range d.pairs {
		if d.result.Tables[i].Name() == name && !pair.oneSided() {
			return d.comparisonOf(ctx, session, pair)
		}
	}
	return nil, fault.New(fault.TableMissing, "the two sides have no pair of tables by that name; compare them again")
}

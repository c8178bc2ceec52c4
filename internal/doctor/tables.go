package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// mostProbed keeps doctor quick, since a table can take several round trips, and a file a whole reading.
const mostProbed = 50

func (d *doctor) checkTables(ctx context.Context, set *workspace.TableSet) {
	if len(set.Tables) == 0 {
		d.add("tables", Doubtful, "no table or view can be seen; if there are some, grant the login SELECT on them")
		return
	}
	tried := set.Tables[:min(len(set.Tables), mostProbed)]
	var unreadable, cautions []string
	for _, table := range tried {
		side, err := set.Side(ctx, d.Session, table)
		var described rows.Table
		if side.Label = table.String(); err == nil {
			described, err = d.probe(ctx, side)
		}
		if err != nil {
			unreadable = append(unreadable, d.cause(err))
		}
		cautions = append(cautions, d.cautionsOf(described)...)
	}
	message := fmt.Sprintf("listed %s; %d can be read", english.Plural(len(set.Tables), "table", ""), len(tried)-len(unreadable))
	if len(tried) < len(set.Tables) {
		message += fmt.Sprintf(", of the first %d, which were tried", len(tried))
	}
	if len(unreadable) == len(tried) {
		d.failed("tables", fault.New(fault.TableUnreadable, "%s", message), slices.Compact(unreadable)...)
		return
	}
	problems := slices.Concat(unreadable, cautions)
	d.add("tables", healthyUnless(problems), message, problems...)
}

func (d *doctor) checkDataFile(ctx context.Context, path string) {
	side, err := d.Side(ctx, "file", workspace.TableSide{Name: path})
	if d.failed("file", err) {
		return
	}
	if table, err := d.probe(ctx, side); !d.failed("file", err) {
		cautions := d.cautionsOf(table)
		d.add("file", healthyUnless(cautions), "it can be read, and has "+english.Plural(len(table.Columns), "column", ""), cautions...)
	}
}

func (d *doctor) probe(ctx context.Context, side workspace.Side) (rows.Table, error) {
	input, err := side.Input(ctx, "server")
	if err == nil && input.Remote != nil {
		err = input.Remote.Probe(ctx)
	}
	if err != nil {
		return rows.Table{}, err
	}
	return compare.Describe(ctx, d.Engine, input)
}

func (d *doctor) cautionsOf(table rows.Table) (cautions []string) {
	for _, message := range slices.Concat(table.Gaps, table.Warnings) {
		cautions = append(cautions, d.Sentence(message))
	}
	for _, column := range table.Columns {
		if column.Lossy != "" {
			cautions = append(cautions, fmt.Sprintf("%s: the column %s would not be compared: %s", table.Label, rows.QuoteName(column.Name), column.Lossy))
		}
	}
	return cautions
}

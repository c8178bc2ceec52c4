package compare

import (
	"context"
	"fmt"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
	"github.com/sqlparity/sqlparity/internal/rows/totals"
)

// Totals lets all the rows of a side be asked for counts and sums, where they are. Its columns are in the order of the result's.
func (d *Diff) Totals(ctx context.Context, side int) (*totals.Side, error) {
	count, server := d.Sides()[side].Rows, d.inputs[side].Remote
	switch {
	case server != nil && d.Method == rows.Stream:
		return d.embedded.engine.Totals(d.Tables[side], count), nil
	case server != nil:
		return server.Totals(count), nil
	}
	table, err := local.Filter(ctx, d.embedded.engine, d.whole, side)
	return d.embedded.engine.Totals(table, count), err
}

// TotalsAmong is Totals for a side's rows in the differences that meet a condition. Its conditions are SQL over those.
func (d *Diff) TotalsAmong(differences *local.Differences, side int, condition string) *totals.Side {
	table := rows.Table{Relation: fmt.Sprintf("(SELECT * FROM %s r WHERE %s)", differences.Relation, condition)}
	for _, field := range differences.Fields[side] {
		field.Name = field.SQL
		table.Columns = append(table.Columns, field.Column)
	}
	return d.embedded.engine.Totals(table, d.Sides()[side].Rows)
}

// KeyIsShared is that of the differences, for which a server may have to send keys.
func (d *Diff) KeyIsShared(differences *local.Differences, side int) (string, error) {
	defer d.countFetched()
	return differences.KeyIsShared(side)
}

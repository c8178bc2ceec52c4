package remote

import (
	"context"
	"fmt"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/discover"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// Heads hashes some columns in the first rows of each side, which are sorted by so many of those columns.
// No value leaves a server. A side that cannot do it gives no sample.
func (c *Comparison) Heads(ctx context.Context, columns [2][]int, sorted int) (samples [2]discover.Sample, err error) {
	err = c.onBoth(ctx, func(ctx context.Context, i int) error {
		side, sample := c.Sides[i], make(discover.Sample, len(columns[i]))
		err := side.checksummer.Query(ctx, side.headQuery(columns[i], sorted), slices.Repeat([]engine.Type{integer}, len(sample)), func(row rows.Row) error {
			hashes, err := parseIntegers(row)
			for at, hash := range hashes {
				sample[at] = append(sample[at], uint64(hash))
			}
			return err
		})
		if isRefusal(err) {
			return nil
		}
		samples[i] = sample
		return side.explain(err)
	})
	return samples, err
}

// headQuery limits the rows before it hashes them.
func (s *Side) headQuery(columns []int, sorted int) string {
	var selected, order, hashes []string
	for i, column := range columns {
		field, hash := s.field(column), fmt.Sprint(discover.Null)
		if !slices.Contains(selected, field.SQL) {
			selected = append(selected, field.SQL)
		}
		if text, ok := s.checksummer.Encode(field); ok {
			hash = s.checksummer.Hash(text)
			if i < sorted && field.Class != engine.JSON && !field.IsNested() {
				order = append(order, field.SQL)
			}
		}
		hashes = append(hashes, fmt.Sprint(hash, " AS h", i))
	}
	rest := rows.List(selected) + " FROM " + s.source.Relation + " r"
	if order != nil {
		rest += " ORDER BY " + rows.List(order)
	}
	return s.selectFrom(hashes, "("+engine.First(s.checksummer, discover.SampleRows, rest)+")", "")
}

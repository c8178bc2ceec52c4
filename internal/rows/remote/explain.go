package remote

import (
	"context"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Explain returns the statements of one method. It reads no rows.
func (c *Comparison) Explain(ctx context.Context, method rows.Method) ([]rows.Statement, error) {
	return map[rows.Method]func(context.Context, *Comparison) ([]rows.Statement, error){rows.InPlace: explainInPlace, rows.Checksum: explainChecksum, rows.Stream: explainStream}[method](ctx, c)
}

func explainInPlace(_ context.Context, c *Comparison) (statements []rows.Statement, _ error) {
	p, err := c.newInPlaceRun()
	if err != nil {
		return nil, err
	}
	add := func(purpose, sql string) {
		statements = append(statements, rows.Statement{On: c.Sides[0].role, Purpose: purpose, SQL: sql})
	}
	condition, _ := p.changedToSample()
	enforced, unless := c.Sides[0].enforces(c.Prepared.Key, 0) && c.Sides[1].enforces(c.Prepared.Key, 1), ""
	if p.mayJoin() {
		add("count the source's rows and keys", p.keysQuery(0))
		add("count the target's rows and keys", p.keysQuery(1))
		add("count the differences and take the samples", p.joinQuery())
		unless = "if a key repeats or has a NULL, "
	}
	if !enforced || !p.mayJoin() {
		add(unless+"count the keys and the differences", p.totalsQuery(append(p.keyTotals(), p.matchTotals()...)))
		add(unless+"take the samples of any that differ", p.samplesQuery(condition, c.Options.Limit))
	}
	add("unless they came already, fetch the rows that may differ, for their causes, an export or a verdict in doubt", p.differencesQuery(p.unmatchedRows(enforced && p.mayJoin()), 1))
	if p.repeatedKeys = true; !enforced {
		if len(p.values) > 0 {
			add("if a key repeats, count the differences again", p.totalsQuery(p.matchTotals()))
		}
		add("if a key repeats, take the samples so instead", p.samplesQuery(condition, c.Options.Limit))
	}
	return statements, nil
}

func (s *Side) statement(purpose, sql string) rows.Statement {
	if s.session == nil {
		return rows.Statement{On: rows.OnEmbedded, Purpose: purpose, SQL: sql}
	}
	return rows.Statement{On: s.role, Purpose: purpose, SQL: sql}
}

func explainChecksum(ctx context.Context, c *Comparison) (statements []rows.Statement, _ error) {
	s, err := c.newChecksumRun()
	if err != nil {
		return nil, err
	}
	for i, side := range s.sides {
		statements = append(statements,
			side.statement("check the hashes of some constants", side.check.query),
			side.statement("count the rows", side.countQuery()),
			side.statement("sum each bucket; a larger table has more buckets, a probe of a few comes first, and those that lack rows are summed again in finer ones", side.sumsQuery(cut{probeBuckets, 1}, "", i == s.countsKeys)))
		if side.session != nil {
			statements = append(statements, side.statement("fetch the buckets that differ, here 0 and 1", side.fetchQuery(side.inBuckets(cut{probeBuckets, 1}, []int64{0, 1}))))
		}
	}
	return explainLocalRun(ctx, c, statements)
}

func explainStream(ctx context.Context, c *Comparison) (statements []rows.Statement, _ error) {
	for _, side := range c.Sides {
		if side.session != nil {
			statements = append(statements, side.statement("count the rows", side.countQuery()), side.statement("fetch every row", side.fetchQuery("")))
		}
	}
	return explainLocalRun(ctx, c, statements)
}

func explainLocalRun(ctx context.Context, c *Comparison, statements []rows.Statement) ([]rows.Statement, error) {
	var tables [2]rows.Table
	for i, side := range c.Sides {
		if tables[i] = side.Table; side.session != nil {
			tables[i].Relation = "fetched_" + side.role
		}
	}
	prepared, err := rows.Prepare(c.Dialect, tables, c.Options)
	if err != nil {
		return nil, err
	}
	last, err := local.Explain(ctx, c.Dialect, prepared)
	return append(statements, last...), err
}

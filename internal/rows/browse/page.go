package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/local"
)

// Query chooses among kept differences. Empty fields admit all.
type Query struct {
	// Kind is changed, source_only or target_only, and ChangedIn a column in which a pair must differ.
	Kind, ChangedIn string
	// Cause is a position in the result's causes.
	Cause *int
	// Search is text that some value must hold, in any letter case.
	Search string
	// Sort is a column. A pair goes by its source's value, and NULLs come last.
	Sort       string
	Descending bool

	Offset, Limit int
}

// Page is some of the Total rows that meet a Query.
type Page struct {
	Total int64
	// Rows have nil for a side that lacks the row.
	Rows []rows.ChangedRow
}

// Read returns one page.
func (k *Kept) Read(ctx context.Context, engine Engine, query Query) (page Page, err error) {
	found, err := k.Open(ctx, engine)
	if err != nil {
		return page, err
	}
	condition, conditionErr := k.condition(found, query)
	order, orderErr := k.order(found, query)
	if err := cmp.Or(conditionErr, orderErr); err != nil {
		return page, err
	}
	// A search formats every value, so it runs once.
	places, err := engine.Stage(ctx, fmt.Sprintf("SELECT place FROM %s r WHERE %s", found.Relation, condition))
	if err != nil {
		return page, err
	}
	count, err := engine.Query(ctx, "SELECT count(*) FROM "+places)
	if err != nil {
		return page, err
	}
	page.Total, _ = strconv.ParseInt(count[0][0].Text, 10, 64)
	chosen := fmt.Sprintf("SELECT place FROM %s r WHERE place IN (FROM %s) ORDER BY %s LIMIT %d OFFSET %d", found.Relation, places, order, query.Limit, query.Offset)
	page.Rows, err = read(ctx, found, k.Result, fmt.Sprintf("%s r WHERE place IN (%s) ORDER BY %s", found.Relation, chosen, order))
	return page, err
}

func (k *Kept) condition(found *local.Differences, query Query) (string, error) {
	engine, conditions := found.Engine, []string{"true"}
	if query.Kind != "" {
		conditions = append(conditions, local.Kind+" = "+engine.Literal(query.Kind))
	}
	if query.Cause != nil {
		conditions = append(conditions, hasCause(*query.Cause))
	}
	if query.ChangedIn != "" {
		at := slices.IndexFunc(k.Result.Compared, func(column rows.ComparedColumn) bool {
			return k.Result.Source.Columns[column.Source].Name == query.ChangedIn
		})
		if at < 0 {
			return "", fault.New(fault.ColumnMissing, "%s names no compared column; give the source's name for one", option.ChangedIn)
		}
		conditions = append(conditions, local.Paired+" AND NOT "+found.Match(k.Result.Compared[at].Pair))
	}
	if query.Search != "" {
		// The separator keeps a match within one value.
		conditions = append(conditions, fmt.Sprintf("contains(lower(concat_ws(chr(31), %s)), lower(%s))", k.shownTexts(found), engine.Literal(query.Search)))
	}
	return strings.Join(conditions, " AND "), nil
}

// shownTexts lists the values as the page shows them. The round trip through bytes sheds any collation.
func (k *Kept) shownTexts(found *local.Differences) string {
	var texts []string
	for _, field := range k.shownFields(found) {
		texts = append(texts, "decode(encode("+found.Engine.FormatValue(field)+"))")
	}
	return rows.List(texts)
}

// shownFields leaves out the ignored columns, whose values a search must not give away.
func (k *Kept) shownFields(found *local.Differences) (fields []local.Field) {
	for i, side := range k.Result.Sides() {
		for at, field := range found.Fields[i] {
			if !slices.Contains(side.Ignored, at) || slices.ContainsFunc(k.Result.Key, func(key rows.Pair) bool { return at == key.Of(i) }) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func hasCause(position int) string { return fmt.Sprintf("contains(causes, ',%d,')", position) }

func (k *Kept) order(found *local.Differences, query Query) (string, error) {
	if query.Sort == "" {
		return "place", nil
	}
	fields := k.fieldsNamed(found, query.Sort)
	var terms []string
	for _, field := range fields {
		terms = append(terms, found.Engine.Sortable(field))
	}
	// Rows that only the target has go among the others, where the two types allow.
	switch {
	case len(fields) == 0:
		return "", fault.New(fault.ColumnMissing, "the rows have no such column to sort by; give the source's name for one")
	case len(fields) == 1:
	case fields[0].EffectiveType() == fields[1].EffectiveType():
		terms = []string{"coalesce(" + rows.List(terms) + ")"}
	case fields[0].Kind == rows.Number && fields[1].Kind == rows.Number:
		terms = slices.Insert(terms, 0, fmt.Sprintf("coalesce(TRY_CAST(%s AS DOUBLE), TRY_CAST(%s AS DOUBLE))", fields[0].SQL, fields[1].SQL))
	}
	direction := " NULLS LAST, "
	if query.Descending {
		direction = " DESC" + direction
	}
	return strings.Join(terms, direction) + direction + "place", nil
}

// fieldsNamed finds a column on the source and its partner, or else one that only the target has.
func (k *Kept) fieldsNamed(found *local.Differences, name string) []local.Field {
	pairs := slices.Concat(k.Result.Key, k.Result.NotCompared)
	for _, column := range k.Result.Compared {
		pairs = append(pairs, column.Pair)
	}
	for _, pair := range pairs {
		if found.Fields[0][pair.Source].Name == name {
			return []local.Field{found.Fields[0][pair.Source], found.Fields[1][pair.Target]}
		}
	}
	for _, field := range k.shownFields(found) {
		if field.Name == name {
			return []local.Field{field}
		}
	}
	return nil
}

// SampleCauses gives each of a result's causes its first rows.
func SampleCauses(ctx context.Context, found *local.Differences, result *rows.Result, limit int) (err error) {
	const mostCauses, mostRows = 30, 10
	for i := 0; i < min(len(result.Causes), mostCauses) && err == nil; i++ {
		cause := &result.Causes[i]
		cause.Sample, err = read(ctx, found, result, fmt.Sprintf("%s r WHERE %s ORDER BY %s LIMIT %d", found.Relation, cause.Condition, rows.List(found.Order()), min(limit, mostRows)))
	}
	return err
}

// Digest is equal for two files only if they show the same differences.
func (k *Kept) Digest(ctx context.Context, engine Engine) (string, error) {
	found, err := k.Open(ctx, engine)
	if err != nil {
		return "", err
	}
	answer, err := engine.Query(ctx, fmt.Sprintf("SELECT CAST(bit_xor(md5_number(CAST([CAST(place AS VARCHAR), %s, %s] AS VARCHAR))) AS VARCHAR) FROM %s r", local.Kind, k.shownTexts(found), found.Relation))
	if err != nil {
		return "", err
	}
	return fmt.Sprint(k.Result.RowDifferences(), " ", answer[0][0].Text), nil
}

// read takes what follows FROM in a query of differences.
func read(ctx context.Context, found *local.Differences, result *rows.Result, from string) ([]rows.ChangedRow, error) {
	selected := []string{local.Kind}
	changed := slices.DeleteFunc(slices.Clone(result.Compared), func(column rows.ComparedColumn) bool { return column.Matches == result.Pairs })
	for _, column := range changed {
		selected = append(selected, local.Paired+" AND NOT "+found.Match(column.Pair))
	}
	valuesAt := len(selected)
	for _, field := range slices.Concat(found.Fields[:]...) {
		selected = append(selected, found.Engine.FormatValue(field))
	}
	answer, err := found.Engine.Query(ctx, "SELECT "+rows.List(selected)+" FROM "+from)
	differences := make([]rows.ChangedRow, len(answer))
	for i, row := range answer {
		kind, values, difference := row[0].Text, row[valuesAt:], &differences[i]
		if kind != "target_only" {
			difference.Source = values[:len(found.Fields[0])]
		}
		if kind != "source_only" {
			difference.Target = values[len(found.Fields[0]):]
		}
		for at, column := range changed {
			if row[1+at].Text == "true" {
				difference.Differing = append(difference.Differing, column.Pair)
			}
		}
	}
	return differences, err
}

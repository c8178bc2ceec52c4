//go:build cgo

package tdstest

import (
	"cmp"
	"database/sql/driver"
	"math/big"
	"strconv"
	"strings"

	duckdb "github.com/duckdb/duckdb-go/v2"

	"github.com/sqlparity/sqlparity/internal/schema"
)

func (l *loader) table(o *loaded, shipped bool) {
	o.id = l.addObject(o.Name, "U", 0, shipped)
	l.columns(o)
}

// tableRow waits until the history table has an id.
func (l *loader) tableRow(o *loaded) {
	if o.Kind != schema.KindTable || o.Table == nil {
		return
	}
	options := tokenize(o.Table.Options).after("WITH").group()
	var history, period, unit driver.Value
	temporal, durability := 0, 0
	if options.has("SYSTEM_VERSIONING", "=", "ON") {
		temporal, period, unit = 2, -1, "INFINITE"
	}
	if kept := l.objects[l.casing.Key(o.Table.History)]; kept != nil {
		history = kept.id
	}
	if retention := options.after("SYSTEM_VERSIONING").group().after("HISTORY_RETENTION_PERIOD", "="); len(retention) > 1 && !retention.at(0, "INFINITE") {
		period, unit = number(retention[0].text), strings.TrimSuffix(strings.ToUpper(retention[1].text), "S")
	}
	if options.has("SCHEMA_ONLY") {
		durability = 1
	}
	l.add("tables", o.id, o.Name.Name, l.schemaID(o.Name.Schema), temporal, history, options.has("MEMORY_OPTIMIZED", "=", "ON"), o.Table.External, period, unit, durability)
	for i, item := range options.after("CLUSTER", "BY").items() {
		l.add("index_columns", o.id, 0, i+1, l.columnID(o, item[0].name()), 0, false, false, i+1)
	}
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func (l *loader) columns(o *loaded) {
	table := cmp.Or(o.Table, &schema.Table{})
	for i, column := range table.Columns {
		// Every third id is skipped, as if its column had been dropped.
		l.column(o, 1+i+i/2, column)
	}
}

func (l *loader) column(o *loaded, id int, c schema.Column) {
	o.columns[l.casing.Fold(c.Name)] = id
	t := l.columnType(c.Type)
	var collation driver.Value
	if t.collated() {
		collation = l.config.Collation
		if c.Collation != "" && !strings.EqualFold(c.Collation, "database_default") {
			collation = c.Collation
		}
	}
	var encryption driver.Value
	if c.Has("ENCRYPTED") {
		encryption = 1
	}
	l.add("columns", o.id, id, c.Name, t.systemID(), t.userID, t.bytes, t.precision, t.scale, c.Nullability != schema.NotNull,
		collation, c.Has("IDENTITY"), c.Computed != "", c.Has("SPARSE"), c.Has("ROWGUIDCOL"),
		map[string]int{"ROW START": 1, "ROW END": 2}[c.Generated], c.Hidden, min(1, len(c.Type.XMLSchema)), encryption, c.Has("FILESTREAM"), c.Has("COLUMN_SET"), c.Has("MASKED"), 0)
	if c.Computed != "" {
		l.add("computed_columns", o.id, id, l.definition(stored(tokenize(c.Computed))), c.Has("PERSISTED"))
	}
	for _, attribute := range c.Attributes() {
		switch clause := tokenize(attribute.Text); attribute.Keyword {
		case "IDENTITY":
			l.add("identity_columns", o.id, id, l.identityPart(clause, 0), l.identityPart(clause, 1), clause.has("REPLICATION"))
		case "MASKED":
			literal := strings.TrimLeft(clause.group().after("=").String(), "Nn")
			l.add("masked_columns", o.id, id, strings.ReplaceAll(strings.Trim(literal, "'"), "''", "'"))
		}
	}
}

func (l *loader) identityPart(clause tokens, i int) driver.Value {
	if l.warehouse {
		return nil
	}
	if items := clause.items(); i < len(items) {
		return l.decimal(items[i].String())
	}
	return l.decimal("1")
}

func (l *loader) decimal(text string) driver.Value {
	value := new(big.Int)
	if _, ok := value.SetString(strings.ReplaceAll(text, " ", ""), 10); !ok {
		l.fail("cannot read the number %s", text)
	}
	return duckdb.Decimal{Width: 38, Value: value}
}

// stored puts an expression in one pair of parentheses, and a number in two.
// The engine's other rewrites are undocumented, and are not imitated.
func stored(expression tokens) string {
	for expression.at(0, "(") && len(expression.group()) == len(expression)-2 {
		expression = expression.group()
	}
	text := expression.String()
	switch {
	case text == "":
		return ""
	case strings.Trim(strings.TrimPrefix(text, "-"), "0123456789.") == "":
		return "((" + text + "))"
	default:
		return "(" + text + ")"
	}
}

func (l *loader) columnID(o *loaded, name string) int {
	id, known := o.columns[l.casing.Fold(name)]
	if !known && o.Table != nil {
		l.fail("%s has no column %s", o.Name, name)
	}
	if !known {
		// A view has the columns that its indexes name.
		id = len(o.columns) + 1
		l.column(o, id, schema.Column{Name: name})
	}
	return id
}

package trino

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

func (s *session) Target(ctx context.Context, entry engine.Entry, table engine.Table) (*engine.Target, error) {
	inSchema := s.Identifier(entry.Catalog) + "." + s.Identifier(entry.Schema) + "."
	// Connectors take no transaction of several writes, and there are no temporary tables.
	script := engine.StandardScript()
	script.Client, script.Work, script.Literal = "trino --server SERVER -f FILE", inSchema+"{name}", valueLiteral
	script.Expect = "SELECT IF(found = {count}, true, fail('{message}')) AS checked FROM ({query}) AS r (found);"
	script.Create = func(work, query string, _ [][]engine.Field) string {
		return "DROP TABLE IF EXISTS " + work + ";\nCREATE TABLE " + work + " AS " + query + ";"
	}
	script.Same = func(column engine.TargetColumn, a, b string, nullable bool) string {
		return engine.Equals(a, b, nullable || column.Is(engine.Float) || column.IsNested(), "IS NOT DISTINCT FROM")
	}
	script.UseMerge()
	return engine.TargetQueries{
		Columns: fmt.Sprintf("SELECT column_name, IF(is_nullable = 'NO', '1', '0'), IF(column_default IS NULL, '0', '1'), '', '', '', '' FROM %s.information_schema.columns WHERE table_schema = %s AND table_name = %s",
			s.Identifier(entry.Catalog), engine.Literal(entry.Schema), engine.Literal(entry.Name)),
		Relation: func(_, name string) string { return inSchema + s.Identifier(name) },
		Ask: func(ctx context.Context, query string) (found [][]string, err error) {
			err = s.Query(ctx, query, make([]engine.Type, 7), func(row rows.Row) error {
				found = append(found, row.Texts())
				return nil
			})
			return found, err
		},
	}.Read(ctx, script, entry, table)
}

var integerBits = map[string]int{"tinyint": 8, "smallint": 16, "integer": 32, "bigint": 64}

func valueLiteral(column engine.TargetColumn, value engine.Value) (string, bool) {
	return typeOf(column.Column).literal(value)
}

// literal has the type's own parameters, since an INSERT converts few types, and VALUES gives its rows a common one.
func (t dataType) literal(value engine.Value) (string, bool) {
	text, fits := value.Text, value.Fraction() <= t.fraction
	switch {
	case value.Null:
		return "NULL", true
	case t.Is(engine.Boolean):
		return strconv.FormatBool(text == "1"), true
	case t.Is(engine.Integer):
		return text, engine.FitsBits(text, integerBits[t.name], false)
	case t.Is(engine.Binary):
		return "X'" + text + "'", true
	case t.Is(engine.JSON):
		return "JSON " + quoted(text), true
	case t.IsNested():
		return t.nestedLiteral(value)
	case t.Is(engine.Text):
		// A cast cuts.
		size := unbounded
		_, _ = fmt.Sscanf(strings.TrimPrefix(t.declared, "VAR"), "CHAR(%d)", &size)
		if fits = utf8.RuneCountInString(text) <= size && (t.name != "char" || !strings.HasSuffix(text, " ")); t.name == "varchar" {
			return quoted(text), fits
		}
	case t.IsNumber():
		fits = value.IsFinite() || t.Is(engine.Float)
	case t.IsMoment():
		if fits = fits && value.IsFinite() && !strings.Contains(text, "BC"); t.Is(engine.ZonedTimestamp) {
			text += " UTC"
		}
	case t.Is(engine.ZonedTime):
		if text[len(text)-3] != ':' {
			text += ":00"
		}
	case t.Is(engine.Interval):
		fits = false
	}
	return cast(quoted(text), t.declared), fits
}

func (t dataType) nestedLiteral(value engine.Value) (string, bool) {
	var items [2][]string
	for i, item := range value.Items {
		text, ok := t.members[i%len(t.members)].literal(item)
		if !ok {
			return "", false
		}
		if t.Is(engine.Map) && i%2 == 1 {
			items[1] = append(items[1], text)
		} else {
			items[0] = append(items[0], text)
		}
	}
	switch t.Class {
	case engine.Map:
		return cast(call("MAP", array(items[0]...), array(items[1]...)), t.declared), true
	case engine.Struct:
		return cast(call("ROW", items[0]...), t.declared), true
	default:
		return cast(array(items[0]...), t.declared), true
	}
}

// quoted stays on one line.
func quoted(text string) string {
	if !strings.ContainsFunc(text, engine.IsAwkward) {
		return engine.Literal(text)
	}
	var escaped strings.Builder
	for _, r := range text {
		if r == '\\' || engine.IsAwkward(r) {
			fmt.Fprintf(&escaped, `\%04X`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return "U&" + engine.Literal(escaped.String())
}

package postgres

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

const (
	targetColumns = `SELECT attname, attnotnull, atthasdef OR attidentity <> '', attgenerated <> '',
  pg_get_serial_sequence(attrelid::regclass::text, attname) IS NOT NULL, attidentity = 'a', pg_get_serial_sequence(attrelid::regclass::text, attname)
FROM pg_catalog.pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped`

	// An index on expressions counts as one on the columns that they read.
	targetUniques = `SELECT i.indexrelid, a.attname FROM pg_catalog.pg_index i JOIN pg_catalog.pg_attribute a ON a.attrelid = i.indrelid
WHERE i.indrelid = %s::regclass AND i.indisunique AND (a.attnum = ANY (i.indkey[0:i.indnkeyatts - 1]) OR i.indexprs IS NOT NULL AND a.attnum IN (
  SELECT refobjsubid FROM pg_catalog.pg_depend WHERE classid = 'pg_catalog.pg_class'::regclass AND objid = i.indexrelid)) ORDER BY 1`

	foreignKeys = `SELECT k.oid, cn.nspname, c.relname, ca.attname, pn.nspname, p.relname, pa.attname
FROM pg_catalog.pg_constraint k CROSS JOIN unnest(k.conkey, k.confkey) part (child, parent)
JOIN pg_catalog.pg_class c ON c.oid = k.conrelid JOIN pg_catalog.pg_namespace cn ON cn.oid = c.relnamespace
JOIN pg_catalog.pg_class p ON p.oid = k.confrelid JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
JOIN pg_catalog.pg_attribute ca ON ca.attrelid = c.oid AND ca.attnum = part.child
JOIN pg_catalog.pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = part.parent
WHERE k.contype = 'f' AND c.relpersistence <> 't' AND (k.conparentid = 0 OR p.oid = %s::regclass) ORDER BY 2, 3, 1, 4`

	targetTriggers = `SELECT tgname, tgtype & 4 > 0 FROM pg_catalog.pg_trigger WHERE tgrelid = %[1]s::regclass AND NOT tgisinternal AND tgenabled <> 'D'
UNION ALL SELECT rulename, ev_type = '3' FROM pg_catalog.pg_rewrite WHERE ev_class = %[1]s::regclass ORDER BY 1`

	isForeign = `SELECT 1 FROM pg_catalog.pg_class WHERE oid = $1::regclass AND relkind = 'f'`

	// A sequence only ever moves on, so it does no harm that a rollback leaves it there.
	reseed = "SELECT setval(%[1]s, max(%[2]s)) FROM %[3]s\nHAVING max(%[2]s) > (SELECT last_value - (NOT is_called)::int FROM %[4]s) AND (SELECT seqincrement > 0 FROM pg_catalog.pg_sequence WHERE seqrelid = %[1]s::regclass);\n"
)

func (s *session) Target(ctx context.Context, entry engine.Entry, table engine.Table) (*engine.Target, error) {
	relation := func(schema, name string) string { return s.Identifier(schema) + "." + s.Identifier(name) }
	own := relation(entry.Schema, entry.Name)
	about := func(query string) string { return fmt.Sprintf(query, engine.Literal(own)) }
	target, err := engine.TargetQueries{
		Columns: about(targetColumns), Uniques: about(targetUniques), ForeignKeys: about(foreignKeys), Triggers: about(targetTriggers),
		Ask: s.texts, Relation: relation,
	}.Read(ctx, s.script(), entry, table)
	if err != nil {
		return nil, err
	}
	for _, column := range target.Columns {
		if column.Identity {
			target.Reseed += fmt.Sprintf(reseed, quoted(column.Detail), s.Identifier(column.Name), own, column.Detail)
		}
	}
	foreign, err := s.all(ctx, isForeign, own)
	if len(foreign) > 0 {
		target.Obstacle = "it is a foreign table, whose changes a rollback may not undo"
	}
	return target, err
}

func (s *session) texts(ctx context.Context, query string) (found [][]string, err error) {
	all, err := s.all(ctx, query)
	for _, row := range all {
		found = append(found, row.Texts())
	}
	return found, err
}

func (d dialect) script() *engine.Script {
	s := engine.StandardScript()
	s.Client = "psql -v ON_ERROR_STOP=1 -d DATABASE -f FILE"
	s.Begin = `BEGIN;
SET LOCAL client_encoding = 'UTF8'; SET LOCAL standard_conforming_strings = on; SET LOCAL row_security = off; SET LOCAL jit = off;
SET LOCAL timezone = 'UTC'; SET LOCAL datestyle = 'ISO'; SET LOCAL intervalstyle = 'postgres'; SET LOCAL extra_float_digits = 3;
SET CONSTRAINTS ALL DEFERRED;
-- The commit fails unless each check that began has passed, even in a client that goes on after an error.
CREATE TEMPORARY TABLE sqlparity_passed (id text PRIMARY KEY) ON COMMIT DROP;
CREATE TEMPORARY TABLE sqlparity_begun (id text REFERENCES sqlparity_passed DEFERRABLE INITIALLY DEFERRED) ON COMMIT DROP;`
	s.Commit, s.Drop, s.Unsafe = "COMMIT;", "", "$sqlparity$"
	s.Create = func(work, query string, _ [][]engine.Field) string {
		return "CREATE TEMPORARY TABLE " + work + " ON COMMIT DROP AS " + query + ";"
	}
	s.Insert = "INSERT INTO {table} ({columns}) OVERRIDING SYSTEM VALUE\n{query};"
	const (
		start = "INSERT INTO sqlparity_begun VALUES ('{id}');\nDO $sqlparity$ DECLARE sqlparity_rows bigint; BEGIN\n"
		end   = "\nIF sqlparity_rows <> {count} THEN RAISE '{message}'; END IF;\nINSERT INTO sqlparity_passed VALUES ('{id}');\nEND $sqlparity$;"
	)
	s.Expect, s.Change = start+"sqlparity_rows := ({query});"+end, start+"{statement}\nGET DIAGNOSTICS sqlparity_rows = ROW_COUNT;"+end
	s.Same = d.sameValue
	s.Literal = func(column engine.TargetColumn, value engine.Value) (string, bool) {
		text, ok := input(column.Column, value)
		if column.IsNumber() && value.IsFinite() && !column.Is(engine.Float) {
			return text, ok
		}
		return quoted(text), ok
	}
	return s
}

// sameValue compares arrays of one form where there are NULLs, since IS NOT DISTINCT FROM makes a join a nested loop.
func (d dialect) sameValue(column engine.TargetColumn, a, b string, nullable bool) string {
	exact := column.IsNumeric() || column.IsMoment() || column.Is(engine.Time, engine.UUID, engine.Binary)
	form := func(value string) string {
		if field := (engine.Field{Column: column.Column, SQL: value}); !exact {
			var ok bool
			if value, ok = d.Comparable(field, column.Column); !ok || column.Is(engine.JSON) {
				value = d.SelectExpr(field)
			}
		}
		if nullable {
			return "ARRAY[" + value + "]"
		}
		return value
	}
	same := form(a) + " = " + form(b)
	switch {
	case nullable && !exact && !column.Is(engine.Text):
		// An array of a NULL array is empty.
		return same + " AND num_nulls(" + a + ") = num_nulls(" + b + ")"
	case column.Indexed && !nullable && column.Is(engine.Text) && column.Encoding == "" && nativeOf(column.Column).name != "xml":
		return a + " = " + b + " AND " + same
	}
	return same
}

// quoted stays on one line, and means the same under any setting.
func quoted(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || engine.IsAwkward(r) }) {
		return engine.Literal(text)
	}
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			escaped.WriteString(`\n`)
		case r == '\\':
			escaped.WriteString(`\\`)
		case engine.IsAwkward(r):
			fmt.Fprintf(&escaped, `\u%04X`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return "E" + engine.Literal(escaped.String())
}

var (
	declaredSize = regexp.MustCompile(`\((\d+)\)`)
	integerBits  = map[string]int{"int2": 16, "int4": 32, "int8": 64, "oid": 32}
	inQuotes     = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// input is the text from which the column's type reads a value.
func input(column engine.Column, value engine.Value) (string, bool) {
	name, text, size := nativeOf(column).name, value.Text, -1
	if match := declaredSize.FindStringSubmatch(column.Declared); match != nil {
		size, _ = strconv.Atoi(match[1])
	}
	switch value.Class {
	case engine.Integer:
		return text, engine.FitsBits(text, integerBits[name], name == "oid")
	case engine.Decimal:
		return text, value.IsFinite() || name == "numeric" && (text == "NaN" || column.Digits == 0)
	case engine.Text, engine.JSON:
		// The server cuts spaces beyond the length without an error.
		bounded := size >= 0 && (name == "varchar" || name == "bpchar")
		return text, !strings.Contains(text, "\x00") && (name != "bpchar" || !strings.HasSuffix(text, " ")) && (!bounded || utf8.RuneCountInString(text) <= size)
	case engine.Binary:
		return `\x` + text, true
	case engine.Date, engine.Timestamp, engine.ZonedTimestamp, engine.Time, engine.ZonedTime, engine.Interval:
		if day, clock, before := strings.Cut(text, " (BC)"); before {
			text = day + clock + " BC"
		}
		return text, !strings.Contains(text, "-00-") && (value.Fraction() <= size || size < 0 && value.Fraction() <= 6)
	case engine.List, engine.Struct:
		return nestedInput(column, value)
	default:
		return text, true
	}
}

func nestedInput(column engine.Column, value engine.Value) (string, bool) {
	members, items := nativeOf(column).members, make([]string, len(value.Items))
	for i, item := range value.Items {
		member, null, ok := members[0], "NULL", true
		if value.Class == engine.Struct {
			member, null = members[i], ""
		}
		switch {
		case item.Null:
			items[i] = null
		case item.Class == engine.List && member.Class != engine.List:
			// A further dimension.
			items[i], ok = nestedInput(column, item)
		default:
			items[i], ok = input(member, item)
			items[i] = `"` + inQuotes.Replace(items[i]) + `"`
		}
		if !ok {
			return "", false
		}
	}
	if value.Class == engine.Struct {
		return "(" + strings.Join(items, ",") + ")", true
	}
	return "{" + strings.Join(items, ",") + "}", true
}

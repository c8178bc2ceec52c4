package sqlite

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

const (
	// An INTEGER PRIMARY KEY is the row's id.
	targetColumns = `SELECT name, "notnull" OR id, dflt_value IS NOT NULL OR id, hidden > 1, id, 0, type FROM (
	SELECT *, pk = 1 AND upper(type) = 'INTEGER' AND max(pk) OVER () = 1 AS id FROM pragma_table_xinfo(%s))`
	targetUniques = `SELECT i.name, c.name FROM pragma_index_list(%s) i, pragma_index_info(i.name) c WHERE i."unique" ORDER BY 1`
	// A reference may spell its parent in any case, and leave out the columns of its primary key.
	foreignKeys = `SELECT t.name || '/' || k.id, '', t.name, k."from", '', p.name, c.name
FROM sqlite_schema t, pragma_foreign_key_list(t.name) k, sqlite_schema p, pragma_table_xinfo(p.name) c
WHERE t.type = 'table' AND p.type = 'table' AND p.name = k."table" COLLATE NOCASE AND coalesce(c.name = k."to" COLLATE NOCASE, c.pk = k.seq + 1) ORDER BY 1, k.seq`
	targetTriggers = `SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = %s COLLATE NOCASE ORDER BY 1`
)

var triggerEvent = regexp.MustCompile(`(?i)\b(INSERT|UPDATE|DELETE)\s+(ON|OF)\b`)

func (s *session) Target(ctx context.Context, entry engine.Entry, table engine.Table) (*engine.Target, error) {
	about := func(query string) string { return fmt.Sprintf(query, engine.Literal(entry.Name)) }
	target, err := engine.TargetQueries{
		Columns: about(targetColumns), Uniques: about(targetUniques), ForeignKeys: foreignKeys,
		Ask: s.all, Relation: func(_, name string) string { return s.Identifier(name) },
	}.Read(ctx, s.script(), entry, table)
	if err != nil {
		return nil, err
	}
	target.Name = entry.Name
	for i, column := range target.Columns {
		if target.Columns[i].AnyType = column.Native == mixed; column.Inferred && column.Native != mixed {
			// A column with no declared type and no value has only been taken for text.
			some, err := s.all(ctx, "SELECT 1 FROM "+table.Relation+" WHERE "+s.Identifier(column.Name)+" IS NOT NULL LIMIT 1")
			if target.Columns[i].AnyType = len(some) == 0; err != nil {
				return nil, err
			}
		}
	}
	triggers, err := s.all(ctx, about(targetTriggers))
	for _, row := range triggers {
		event := triggerEvent.FindStringSubmatch(row[1])
		target.Triggers, target.FiresOnInsert = append(target.Triggers, row[0]), target.FiresOnInsert || event == nil || strings.EqualFold(event[1], "INSERT")
	}
	return target, err
}

func (d dialect) script() *engine.Script {
	s := engine.StandardScript()
	s.Client = "sqlite3 -bail DATABASE < FILE"
	s.Begin = `PRAGMA foreign_keys = ON;
BEGIN;
PRAGMA defer_foreign_keys = ON;
-- A check that fails rolls back, which removes this table. Every step needs it, so none runs in a client that goes on after an error.
CREATE TEMPORARY TABLE sqlparity_failed (cause CONSTRAINT "a row has changed since the comparison, or others refer to it; see the message in this line" CHECK (cause IS NULL));`
	s.Commit = "DROP TABLE sqlparity_failed;\nCOMMIT;"
	// A statement that cannot be parsed leaves changes() as it was, so that is cleared first.
	const clearCount, fail = "INSERT INTO sqlparity_failed SELECT NULL WHERE 0;\n", "\nINSERT OR ROLLBACK INTO sqlparity_failed SELECT '{message}' WHERE changes() <> "
	s.Expect = clearCount + "INSERT INTO sqlparity_failed SELECT NULL WHERE ({query}) = {count};" + fail + "1;"
	s.Change = clearCount + "{statement}" + fail + "{count};"
	// OR ABORT overrides a table's ON CONFLICT REPLACE, which would delete rows.
	s.Insert = strings.Replace(s.Insert, "INSERT", "INSERT OR ABORT", 1)
	s.Update = strings.Replace(s.Update, "UPDATE", "UPDATE OR ABORT", 1)
	s.Delete = "DELETE FROM {table} AS t WHERE EXISTS (SELECT 1 FROM {work} AS s\nWHERE {match});"
	s.Create = func(work, query string, indexes [][]engine.Field) string {
		statements := []string{"CREATE TEMPORARY TABLE " + work + " AS SELECT * FROM (" + query + ") WHERE EXISTS (SELECT count(*) FROM sqlparity_failed);"}
		for i, index := range indexes {
			parts := make([]string, len(index))
			for j, field := range index {
				parts[j] = storedForm(field.Column, field.SQL)
			}
			statements = append(statements, fmt.Sprintf("CREATE INDEX %s_index%d ON %[1]s (%[3]s);", work, i+1, strings.Join(parts, ", ")))
		}
		return strings.Join(statements, "\n")
	}
	s.Same = func(column engine.TargetColumn, a, b string, nullable bool) string {
		// The collation is that of the left side, and a work table's is exact.
		return engine.Equals(storedForm(column.Column, b), storedForm(column.Column, a), nullable, "IS")
	}
	s.Literal, s.Loose = valueLiteral, true
	return s
}

// storedForm is equal for all the spellings that are read as one value. It uses only what every SQLite has.
func storedForm(column engine.Column, value string) string {
	switch column.Class {
	case engine.Boolean:
		return fmt.Sprintf("(CASE lower(%[1]s) WHEN 'true' THEN 1 WHEN 't' THEN 1 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN 'f' THEN 0 WHEN '0' THEN 0 ELSE %[1]s END)", value)
	case engine.UUID:
		return "lower(" + value + ")"
	case engine.Time:
		return fmt.Sprintf("(substr(%[1]s || ':00', 1, 8) || rtrim(substr(%[1]s, 9), '.0'))", value)
	case engine.Timestamp, engine.ZonedTimestamp:
		// The date functions keep only milliseconds, and know only offsets such as +02:00.
		zone := fmt.Sprintf("ltrim(substr(%s, 17), ':.0123456789')", value)
		return fmt.Sprintf("coalesce(datetime(substr(%[1]s, 1, min(19, length(%[1]s) - length(%[2]s))) || CASE WHEN length(%[2]s) > 1 THEN substr(%[2]s, 1, 3) || ':' || substr(replace(%[2]s, ':', '') || '00', 4, 2) ELSE '' END)"+
			" || rtrim(substr(substr(%[1]s, 1, length(%[1]s) - length(%[2]s)), 20), '.0'), %[1]s)", value, zone)
	default:
		return value
	}
}

var keepsText = regexp.MustCompile(`(?i)^$|^ANY$|CHAR|CLOB|TEXT|BLOB`)

func valueLiteral(column engine.TargetColumn, value engine.Value) (string, bool) {
	text := value.Text
	switch value.Class {
	case engine.Boolean, engine.Integer, engine.Decimal, engine.Float:
		return numberLiteral(value)
	case engine.Binary:
		return "x'" + text + "'", true
	case engine.Text:
		if digits, isBlob := strings.CutSuffix(text, blobMark); isBlob {
			_, err := hex.DecodeString(digits)
			return "x'" + digits + "'", err == nil
		}
		number, isNumber := exact.ParseNumber(text)
		if column.Native == mixed && (isNumber && number.String() == text || strings.TrimPrefix(text, "-") == "Infinity") {
			return numberLiteral(engine.Value{Class: engine.Decimal, Text: text})
		}
		text = strings.TrimSuffix(text, textMark)
		// Most declared types turn text that looks like a number into one.
		if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && !strings.ContainsAny(text, "nNxX_") && !keepsText.MatchString(column.Detail) {
			return "", false
		}
	default:
	}
	return engine.Joined(text, engine.IsAwkward, engine.Literal, func(r rune) string { return fmt.Sprintf("char(%d)", r) }, " || "), true
}

func numberLiteral(value engine.Value) (string, bool) {
	if value.Class != engine.Float && engine.FitsBits(value.Text, 64, false) {
		return value.Text, true
	}
	x, _ := strconv.ParseFloat(value.Text, 64)
	plain := digits(x)
	fits := !math.IsNaN(x) && (value.Class == engine.Float || plain == value.Text)
	// SQLite reads few digits exactly, and the quotient of two exact numbers is the nearest.
	switch whole, fraction, _ := strings.Cut(plain, "."); {
	case len(whole+fraction) > engine.DoubleDigits || !value.IsFinite():
		return realLiteral(x), fits
	case len(fraction) > 4:
		return fmt.Sprintf("(%s / 1%s.0)", engine.PlainDigits(whole+fraction), strings.Repeat("0", len(fraction))), fits
	default:
		return whole + "." + cmp.Or(fraction, "0"), fits
	}
}

package mysql

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

const (
	targetColumns = `SELECT COLUMN_NAME, IS_NULLABLE = 'NO', COLUMN_DEFAULT IS NOT NULL OR EXTRA LIKE '%auto_increment%', COALESCE(GENERATION_EXPRESSION, '') <> '',
	EXTRA LIKE '%auto_increment%', 0, EXTRA FROM information_schema.COLUMNS WHERE `
	foreignKeys = `SELECT HEX(CONCAT_WS('/', TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME)), TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME,
	REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME
FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL ORDER BY 1, ORDINAL_POSITION`
)

func (s *session) Target(ctx context.Context, entry engine.Entry, table engine.Table) (*engine.Target, error) {
	target, err := engine.TargetQueries{
		Columns:     targetColumns + about(entry),
		Uniques:     "SELECT INDEX_NAME, COLUMN_NAME FROM information_schema.STATISTICS WHERE NON_UNIQUE = 0 AND " + about(entry) + " ORDER BY 1",
		ForeignKeys: foreignKeys,
		Triggers: "SELECT TRIGGER_NAME, EVENT_MANIPULATION = 'INSERT' FROM information_schema.TRIGGERS WHERE " +
			named("EVENT_OBJECT_SCHEMA", entry.Schema) + " AND " + named("EVENT_OBJECT_TABLE", entry.Name) + " ORDER BY 1",
		Ask: s.all,
		// The connection's own database is not named, so that a script that is tried on a copy leaves the original alone.
		Relation: func(schema, name string) string {
			if schema == s.config.DBName || entry.Default && schema == entry.Schema {
				return s.Identifier(name)
			}
			return s.Identifier(schema) + "." + s.Identifier(name)
		},
	}.Read(ctx, s.script(), entry, table)
	if err != nil || target.Obstacle != "" {
		return target, err
	}
	if entry.Default {
		target.Name = entry.Name
	}
	for i, column := range target.Columns {
		target.Columns[i].Stamped = strings.Contains(strings.ToLower(column.Detail), "on update")
	}
	engines, err := s.all(ctx, "SELECT ENGINE FROM information_schema.TABLES WHERE "+about(entry))
	if len(engines) > 0 && !slices.Contains(transactional, engines[0][0]) {
		target.Obstacle = "it is stored by " + engines[0][0] + ", which cannot roll back"
	}
	return target, err
}

func (d dialect) script() *engine.Script {
	s := engine.StandardScript()
	s.Client = "mysql DATABASE < FILE"
	s.Begin = `SET NAMES utf8mb4;
SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', time_zone = '+00:00', sql_safe_updates = 0, foreign_key_checks = 1, unique_checks = 1;
-- A check that fails clears @sqlparity_ok, and then nothing is committed, even by a client that goes on after an error.
SET autocommit = 0, @sqlparity_ok = 1;
START TRANSACTION;`
	s.Commit = `SET @sqlparity_end = IF(@sqlparity_ok, 'COMMIT', 'DO 0');
PREPARE sqlparity_end FROM @sqlparity_end;
EXECUTE sqlparity_end;
ROLLBACK;
SET autocommit = 1;`
	// Only a stored program can SIGNAL, and a mode that does not exist is an error that shows its text.
	const check = "\nSET @sqlparity_ok = @sqlparity_ok AND @sqlparity_rows <=> {count};\nSET sql_mode = IF(@sqlparity_rows <=> {count}, @@sql_mode, '{message}');"
	s.Expect = "SET @sqlparity_rows = NULL;\nSET @sqlparity_rows = ({query});" + check
	s.Change = "{statement}\nSET @sqlparity_rows = ROW_COUNT();" + check
	s.Update = "UPDATE {table} AS t JOIN {work} AS s\nON {match}\nSET {set};"
	s.Delete = "DELETE FROM t USING {table} AS t JOIN {work} AS s\nON {match};"
	s.Drop, s.Assigned, s.Unsafe, s.ChecksEachRow = "DROP TEMPORARY TABLE {work};", "t.{column}", `\`, true
	s.Identifier, s.Create, s.Literal = d.Identifier, createWork, valueLiteral
	s.Same = func(column engine.TargetColumn, a, b string, nullable bool) string {
		var tests []string
		if isSearchable(column.Column) {
			tests = append(tests, engine.Equals(a, b, nullable, "<=>"))
		}
		if tests == nil || column.Is(engine.Text) {
			tests = append(tests, engine.Equals(asBytes(a), asBytes(b), nullable, "<=>"))
		}
		return strings.Join(tests, " AND ")
	}
	return s
}

func isSearchable(column engine.Column) bool { return column.Encoding == "" && !column.Is(engine.JSON) }

// createWork adds indexes, since a statement that changes rows gets no hash join.
func createWork(work, query string, indexes [][]engine.Field) string {
	const mostParts, prefix = 10, 64
	var keys []string
	for _, index := range indexes {
		var parts []string
		for _, field := range index {
			d, _ := field.Native.(declaration)
			switch {
			case !isSearchable(field.Column) || len(parts) == mostParts:
			case field.Is(engine.Text, engine.Binary) && d.length > prefix && d.base != "enum" && d.base != "set":
				parts = append(parts, fmt.Sprintf("%s(%d)", field.SQL, prefix))
			default:
				parts = append(parts, field.SQL)
			}
		}
		if parts != nil {
			keys = append(keys, "KEY ("+strings.Join(parts, ", ")+")")
		}
	}
	if keys != nil {
		work += " (" + strings.Join(keys, ", ") + ")"
	}
	return "CREATE TEMPORARY TABLE " + work + " ENGINE = InnoDB AS " + query + ";"
}

var integerBits = map[string]int{"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}

func valueLiteral(column engine.TargetColumn, value engine.Value) (string, bool) {
	d, _ := column.Native.(declaration)
	text, unsigned := value.Text, strings.Contains(d.full, "unsigned")
	switch {
	case d.base == "bit":
		return text, engine.FitsBits(text, d.digits, true)
	case d.base == "year":
		return text, text == "0" || len(text) == 4 && text > "1900" && text <= "2155"
	case column.Is(engine.Integer):
		return text, engine.FitsBits(text, integerBits[d.base], unsigned)
	case column.IsNumber():
		if column.Is(engine.Float) && !strings.Contains(text, "e") {
			text += "e0"
		}
		// A DOUBLE(10,2) rounds.
		rounds := d.base == "double" && strings.Contains(d.full, ",") && value.Fraction() > d.scale
		return text, value.IsFinite() && !rounds && (!unsigned || text[0] != '-')
	case column.Is(engine.Binary):
		return "x'" + text + "'", (d.length == 0 || len(text) <= 2*d.length) && (d.base != "binary" || len(text) == 2*d.length)
	case column.IsMoment() || column.Is(engine.Time):
		inRange := d.base == "time" || len(text) >= 10 && text[4] == '-' && !strings.Contains(text, "BC")
		return textLiteral(text), inRange && value.Fraction() <= d.scale
	}
	return textLiteral(text), !column.Is(engine.Text) || d.holds(text)
}

// holds finds the text that the server would change with no error, and the usual kinds that it would refuse.
func (d declaration) holds(text string) bool {
	switch {
	case d.base == "enum":
		label := engine.Literal(strings.NewReplacer(`\`, `\\`, "\n", `\n`).Replace(text))
		return strings.Contains(d.full, label) || strings.Contains(d.full, "?")
	case d.base == "char" && strings.HasSuffix(text, " "), d.length > 0 && utf8.RuneCountInString(text) > d.length:
		return false
	case d.charset == "latin1":
		return !strings.ContainsFunc(text, func(r rune) bool {
			_, ok := charmap.Windows1252.EncodeRune(r)
			return !ok && !strings.ContainsRune("\u0081\u008d\u008f\u0090\u009d", r)
		})
	}
	last := cmp.Or(map[string]rune{"ascii": unicode.MaxASCII, "utf8": 0xFFFF, "utf8mb3": 0xFFFF, "ucs2": 0xFFFF}[d.charset], unicode.MaxRune)
	return !strings.ContainsFunc(text, func(r rune) bool { return r > last })
}

// textLiteral has no backslash, whose meaning depends on the mode and on the client's character set.
func textLiteral(text string) string {
	awkward := func(r rune) bool { return r == '\\' || engine.IsAwkward(r) }
	return engine.Joined(text, awkward, engine.Literal, func(r rune) string { return fmt.Sprintf("_utf8mb4 x'%x'", string(r)) }, "CONCAT()")
}

package sqlserver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

const (
	// The type 189 is rowversion.
	targetColumnsQuery = `SELECT c.name, CASE WHEN c.is_nullable = 1 THEN 0 ELSE 1 END, CASE WHEN c.default_object_id <> 0 OR c.is_identity = 1 THEN 1 ELSE 0 END,
	CASE WHEN c.is_computed = 1 OR c.generated_always_type > 0 OR c.is_column_set = 1 OR c.system_type_id = 189 THEN 1 ELSE 0 END,
	c.is_identity, c.is_identity, CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int)
FROM %[1]s.columns AS c WHERE c.object_id = %[2]s`
	uniquesQuery = `SELECT i.index_id, c.name FROM %[1]s.indexes AS i
JOIN %[1]s.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
JOIN %[1]s.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE i.object_id = %[2]s AND i.is_unique = 1 AND i.is_disabled = 0 AND k.key_ordinal > 0 ORDER BY i.index_id`
	foreignKeysQuery = `SELECT f.object_id, cs.name, ct.name, cc.name, ps.name, pt.name, pc.name FROM %[1]s.foreign_keys AS f
JOIN %[1]s.foreign_key_columns AS k ON k.constraint_object_id = f.object_id
JOIN %[1]s.objects AS ct ON ct.object_id = k.parent_object_id JOIN %[1]s.schemas AS cs ON cs.schema_id = ct.schema_id
JOIN %[1]s.objects AS pt ON pt.object_id = k.referenced_object_id JOIN %[1]s.schemas AS ps ON ps.schema_id = pt.schema_id
JOIN %[1]s.columns AS cc ON cc.object_id = ct.object_id AND cc.column_id = k.parent_column_id
JOIN %[1]s.columns AS pc ON pc.object_id = pt.object_id AND pc.column_id = k.referenced_column_id
WHERE f.is_disabled = 0 ORDER BY f.object_id, k.constraint_column_id`
	triggersQuery = `SELECT t.name, CASE WHEN e.type_desc = 'INSERT' THEN 1 ELSE 0 END FROM %[1]s.triggers AS t
JOIN %[1]s.trigger_events AS e ON e.object_id = t.object_id WHERE t.parent_id = %[2]s AND t.is_disabled = 0 ORDER BY t.name`
)

func (s *session) Target(ctx context.Context, entry engine.Entry, table engine.Table) (*engine.Target, error) {
	catalog := cmp.Or(entry.Catalog, s.catalog)
	id := fmt.Sprintf(objectID, s.sys(catalog), tsql.QuoteString(entry.Schema), tsql.QuoteString(entry.Name))
	about := func(query string) string { return fmt.Sprintf(query, s.sys(catalog), id) }
	queries := engine.TargetQueries{
		Columns: about(targetColumnsQuery),
		Ask:     func(ctx context.Context, query string) ([][]string, error) { return s.ask(ctx, query, 7) },
		Relation: func(schema, name string) string {
			if catalog != s.catalog {
				return tsql.QuoteName(catalog) + "." + tsql.QuoteName(schema) + "." + tsql.QuoteName(name)
			}
			return tsql.QuoteName(schema) + "." + tsql.QuoteName(name)
		},
	}
	if !s.warehouse {
		queries.Uniques, queries.ForeignKeys, queries.Triggers = about(uniquesQuery), about(foreignKeysQuery), about(triggersQuery)
	}
	target, err := queries.Read(ctx, s.script(entry.Schema), entry, table)
	switch {
	case err != nil:
		return nil, err
	case s.platform == schema.FabricLakehouse:
		target.Obstacle = "a SQL analytics endpoint can only be read"
	case s.warehouse && catalog != s.catalog:
		target.Obstacle = "it is in another item than the connection's, which a Warehouse can only read"
	}
	if slices.ContainsFunc(target.Columns, func(c engine.TargetColumn) bool { return c.Identity }) {
		target.IdentityInsert = [2]string{"SET IDENTITY_INSERT " + target.Relation + " ON;", "SET IDENTITY_INSERT " + target.Relation + " OFF;"}
		// Elsewhere the insert itself moves the counter on.
		if s.warehouse {
			target.Reseed = "DBCC CHECKIDENT (" + engine.Literal(target.Relation) + ", RESEED);"
		}
	}
	return target, nil
}

// script is one batch, so that an editor has none to go on to after an error.
func (d dialect) script(schemaName string) *engine.Script {
	s := engine.StandardScript()
	const encoding = "IF UNICODE(N'é') <> 233 THROW 50000, N'This file is UTF-8, and was read as something else. Give sqlcmd -f 65001.', 1;\n"
	s.Client, s.Commit, s.Unsafe = "sqlcmd -b -S SERVER -d DATABASE -i FILE", "END TRY\nBEGIN CATCH\n    IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;\n    THROW;\nEND CATCH;\nCOMMIT TRANSACTION;", "$("
	s.Begin = "SET XACT_ABORT, NOCOUNT, QUOTED_IDENTIFIER, ANSI_NULLS, ANSI_WARNINGS ON;\n" + encoding + "BEGIN TRY\nBEGIN TRANSACTION;"
	s.Work, s.Identifier, s.OneNull = "#{name}", tsql.QuoteName, true
	s.Update = "UPDATE t\nSET {set}\nFROM {table} AS t JOIN {work} AS s\nON {match};"
	s.Delete = "DELETE FROM t FROM {table} AS t JOIN {work} AS s\nON {match};"
	s.Expect = "IF ({query}) <> {count} THROW 50000, N'{message}', 1;"
	s.Change = "{statement}\nIF @@ROWCOUNT <> {count} THROW 50000, N'{message}', 1;"
	// A join keeps the work table from taking on an identity.
	s.Create = func(work, query string, _ [][]engine.Field) string {
		return "SELECT q.* INTO " + work + " FROM (" + query + ") AS q CROSS JOIN (SELECT 1 AS one) AS j;"
	}
	if d.warehouse {
		// There a transaction can create tables, and its rollback removes them.
		s.Begin, s.Work, s.ReseedsLast = encoding+"BEGIN TRY\nBEGIN TRANSACTION;", tsql.QuoteName(schemaName)+".{name}", true
		s.Client = strings.Replace(s.Client, "-b", "-b -G", 1)
		s.UseMerge()
	}
	s.Same, s.Literal = d.sameValue, valueLiteral
	return s
}

func (d dialect) sameValue(column engine.TargetColumn, a, b string, nullable bool) string {
	same := a + " = " + b
	if column.Is(engine.Text, engine.JSON, engine.Binary) {
		field := engine.Field{Column: column.Column}
		if field.Is(engine.JSON) {
			field.Class = engine.Text
		}
		form := func(value string) string {
			field.SQL = value
			sql, _ := d.Comparable(field, field.Column)
			return sql
		}
		exact := form(a) + " = " + form(b)
		if column.Indexed {
			exact = same + " AND " + exact
		}
		same = exact
	}
	if nullable {
		return fmt.Sprintf("(%s OR %s IS NULL AND %s IS NULL)", same, a, b)
	}
	return same
}

var integerBits = map[string]int{"bit": 2, "tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}

func valueLiteral(column engine.TargetColumn, value engine.Value) (string, bool) {
	n, text := nativeOf(column.Column), value.Text
	switch column.Class {
	case engine.Boolean, engine.Integer:
		return text, engine.FitsBits(text, integerBits[n.name], n.name == "tinyint")
	case engine.Decimal:
		// The rows of one VALUES get a common type, for which a wide number could be rounded.
		if column.Digits > mostDigits-plainTypes["int"].Digits {
			text = cast(text, strings.ToLower(column.Declared))
		}
		return text, value.IsFinite()
	case engine.Float:
		// A literal below the normal range is read as 0.
		x, _ := strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(x, 'e', -1, 64), value.IsFinite() && (x == 0 || math.Abs(x) >= map[int]float64{32: 0x1p-126, 64: 0x1p-1022}[column.Bits])
	case engine.Binary:
		return "0x" + text, (n.length > longest || len(text) <= 2*n.length) && (n.name != "binary" || len(text) == 2*n.length)
	case engine.Text, engine.JSON:
		return textLiteral(text), n.holds(text, column.Detail)
	case engine.UUID:
		return engine.Literal(text), true
	default:
		return n.momentLiteral(value)
	}
}

// momentLiteral has a T, since a datetime would otherwise be read by the login's language.
func (n native) momentLiteral(value engine.Value) (string, bool) {
	text := value.Text
	_, fits := exact.ParseMoment(text)
	switch n.name {
	case "time":
		fits = text >= "00" && text < "24" && text[2] == ':'
	case "datetime":
		// It counts in 1/300 s.
		fits = fits && text >= "1753" && (value.Fraction() < 3 || strings.ContainsAny(text[len(text)-1:], "37"))
	case "smalldatetime":
		fits = fits && text >= "1900" && text < "2079-06-07" && strings.HasSuffix(text, ":00")
	case "datetimeoffset":
		text += "+00:00"
	}
	return engine.Literal(strings.Replace(text, " ", "T", 1)), fits && value.Fraction() <= n.scale
}

// codePages are those whose names are not windows-N.
var codePages = map[string]string{"437": "IBM437", "850": "IBM850", "932": "Shift_JIS", "936": "GBK", "949": "EUC-KR", "950": "Big5", "65001": "UTF-8"}

// holds reports whether text fits the length and the code page, outside which the server stores a question mark.
func (n native) holds(text, codePage string) bool {
	size := len(utf16.Encode([]rune(text)))
	if !n.isWide() && size != len(text) {
		known, _ := ianaindex.IANA.Encoding(cmp.Or(codePages[codePage], "windows-"+codePage))
		if known == nil {
			return false
		}
		stored, err := known.NewEncoder().String(text)
		if size = len(stored); err != nil {
			return false
		}
	}
	padded := n.name == "char" || n.name == "nchar"
	return (n.length > longest || size <= n.length) && (!padded || !strings.HasSuffix(text, " "))
}

// textLiteral hides $ from sqlcmd, which would fill in $(NAME). Without (max), a sum of strings is cut.
func textLiteral(text string) string {
	piece := func(sql string) string {
		if len(text) > longest/2 {
			return cast(sql, "nvarchar(max)")
		}
		return sql
	}
	variable := strings.Contains(text, "$(")
	return engine.Joined(text, func(r rune) bool { return engine.IsAwkward(r) || variable && r == '$' },
		func(run string) string { return piece("N" + engine.Literal(run)) }, func(r rune) string { return piece(fmt.Sprintf("NCHAR(%d)", r)) }, " + ")
}

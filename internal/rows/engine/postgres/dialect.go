package postgres

import (
	"fmt"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
)

type dialect struct {
	engine.Standard
	// version is the server's major one, and encoding the database's.
	version  int
	encoding string
}

// Syntax names the functions that act even in a transaction that is read-only.
func (dialect) Syntax() usersql.Syntax {
	return usersql.Syntax{EStrings: true, Dollars: true, NestedComments: true, FoldsToLower: true, Forbidden: strings.Fields(`
		INTO SET_CONFIG QUERY_TO_XML QUERY_TO_XML_AND_XMLSCHEMA TS_STAT TS_REWRITE DBLINK DBLINK_EXEC DBLINK_SEND_QUERY DBLINK_OPEN
		LO_EXPORT LO_IMPORT LO_UNLINK LO_CREATE LO_CREAT LO_PUT LO_FROM_BYTEA LO_TRUNCATE LOWRITE PG_FILE_WRITE PG_FILE_RENAME PG_FILE_UNLINK
		PG_TERMINATE_BACKEND PG_CANCEL_BACKEND PG_RELOAD_CONF PG_ROTATE_LOGFILE PG_PROMOTE PG_SWITCH_WAL PG_WAL_REPLAY_PAUSE PG_WAL_REPLAY_RESUME
		PG_CREATE_RESTORE_POINT PG_BACKUP_START PG_START_BACKUP PG_STOP_BACKUP PG_STAT_RESET PG_STAT_RESET_SHARED PG_STAT_STATEMENTS_RESET
		PG_CREATE_PHYSICAL_REPLICATION_SLOT PG_CREATE_LOGICAL_REPLICATION_SLOT PG_DROP_REPLICATION_SLOT PG_REPLICATION_SLOT_ADVANCE
		PG_LOGICAL_SLOT_GET_CHANGES PG_LOGICAL_SLOT_GET_BINARY_CHANGES PG_LOGICAL_EMIT_MESSAGE`)}
}

// bytewise sheds a column's collation, which could ignore case or clash with another's.
func bytewise(text string) string { return "(" + text + ` COLLATE "C")` }

// unlessNull counts NULLs, since IS NULL is also true of a composite whose fields are.
func unlessNull(value, then string) string {
	return fmt.Sprintf("CASE WHEN num_nulls(%s) = 0 THEN %s END", value, then)
}

// plain is a value in the usual type of its class.
func plain(field engine.Field) string {
	switch name := nativeOf(field.Column).name; {
	case name == "money":
		return field.SQL + "::numeric"
	case name == "oid":
		return field.SQL + "::int8"
	case field.Class == engine.Boolean:
		return field.SQL + "::int4"
	case field.Class == engine.ZonedTimestamp:
		return "(" + field.SQL + " AT TIME ZONE 'UTC')"
	case name == "inet":
		// A cast would add /32.
		return unlessNull(field.SQL, "concat("+field.SQL+")")
	}
	return field.SQL
}

func (d dialect) SelectExpr(field engine.Field) string {
	switch x := field.SQL; field.Class {
	case engine.Binary:
		return bytewise("encode(" + x + ", 'hex')")
	case engine.Interval:
		return bytewise(fmt.Sprintf("CASE WHEN isfinite(%[1]s) THEN (date_part('year', %[1]s) * 12 + date_part('month', %[1]s))::int8 || ' ' || date_part('day', %[1]s)::int8 || ' ' || "+
			"(date_part('hour', %[1]s)::int8 * 3600000000 + date_part('minute', %[1]s)::int8 * 60000000 + date_part('microseconds', %[1]s)::int8) ELSE %[1]s::text END", x))
	case engine.List:
		return bytewise(d.list(field))
	case engine.Struct:
		var fields []string
		for _, member := range nativeOf(field.Column).members {
			fields = append(fields, d.SelectExpr(engine.Field{Column: member, SQL: "(" + x + ")." + d.Identifier(member.Name)}))
		}
		return bytewise(unlessNull(x, "to_json(ARRAY["+strings.Join(fields, ", ")+"])::text"))
	default:
		return bytewise(plain(field) + "::text")
	}
}

// list gives an array that JSON would change, such as one that counts from 0, as a string of PostgreSQL's text for it.
func (d dialect) list(field engine.Field) string {
	x, element := field.SQL, nativeOf(field.Column).members[0]
	elements, usual := x, fmt.Sprintf(`replace(array_dims(%s), '[1:', '') !~ '\['`, x)
	switch name := nativeOf(element).name; {
	case element.IsNested() || element.Class == engine.Interval || name == "bit" && element.Class == engine.Boolean:
		// Each level has an index of its own name.
		index := fmt.Sprint("i", len(x))
		each := d.SelectExpr(engine.Field{Column: element, SQL: "(" + x + ")[" + index + "]"})
		elements = fmt.Sprintf("ARRAY(SELECT %s FROM generate_subscripts(%s, 1) %s ORDER BY %[3]s)", each, x, index)
		usual += " AND array_ndims(" + x + ") = 1"
	case name == "money" || name == "oid":
		elements += map[string]string{"money": "::numeric[]", "oid": "::int8[]"}[name]
	case element.Class == engine.JSON || element.Class == engine.Text && name != "inet":
		// to_json would keep a CHAR's padding, and use a type's own cast to json, which for a geometry rounds.
		elements += "::text[]"
	}
	return fmt.Sprintf("CASE WHEN cardinality(%s) = 0 THEN '[]' WHEN %s THEN to_json(%s)::text ELSE to_json(%[1]s::text)::text END", x, usual, elements)
}

func (d dialect) Encode(field engine.Field) (string, bool) {
	text := d.SelectExpr(field)
	switch field.Class {
	case engine.Unknown:
		return "", false
	case engine.Decimal:
		trimmed := "rtrim(rtrim(" + text + ", '0'), '.')"
		if field.Digits == 0 {
			return fmt.Sprintf("CASE WHEN scale(%s) > 0 THEN %s ELSE %s END", field.SQL, trimmed, text), true
		} else if field.Scale > 0 {
			return trimmed, true
		}
	case engine.Float:
		x := field.SQL + "::float8"
		mantissa, exponent := engine.FloatEncoding(x, "ln", "2::float8")
		return fmt.Sprintf("CASE WHEN %[1]s = 0 THEN '0' WHEN abs(%[1]s) < 'Infinity' THEN %s::int8::text || 'p' || %s::int4::text ELSE %[1]s::text END", x, mantissa, exponent), true
	case engine.Date:
		return "(" + text + " || ' 00:00:00')", true
	default:
	}
	return text, true
}

var constantTypes = map[engine.Class]string{
	engine.Boolean: "bool", engine.Integer: "numeric", engine.Decimal: "numeric", engine.Text: "text", engine.Binary: "bytea", engine.UUID: "uuid",
	engine.Date: "date", engine.Time: "time", engine.ZonedTime: "timetz", engine.Timestamp: "timestamp", engine.ZonedTimestamp: "timestamptz", engine.JSON: "json",
}

func (d dialect) Constant(of engine.Type, wire string) (engine.Field, bool) {
	name, ok := constantTypes[of.Class]
	switch of.Class {
	case engine.Float:
		name, ok = fmt.Sprint("float", of.Bits/8), true
	case engine.Decimal:
		of.Digits = 0
	case engine.Binary:
		wire = `\x` + strings.TrimPrefix(wire, `\x`)
	case engine.Text, engine.JSON:
		ok = d.holds(wire)
	default:
	}
	return engine.Field{Column: engine.Column{Type: of, Native: native{name: name}}, SQL: "(" + engine.Literal(wire) + "::" + name + ")"}, ok
}

// holds reports whether the database's encoding is sure to have every character of a text.
func (d dialect) holds(text string) bool {
	western := d.encoding == "LATIN1" || d.encoding == "WIN1252"
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r == 0 || r > '\x7f' && !d.storesUTF8() && (!western || r < '\u00a0' || r > '\u00ff')
	})
}

// storesUTF8 takes the bytes of SQL_ASCII as they are.
func (d dialect) storesUTF8() bool { return d.encoding == "UTF8" || d.encoding == "SQL_ASCII" }

func (d dialect) utf8(text string) string {
	if d.storesUTF8() {
		return "textsend(" + text + ")"
	}
	return "convert_to(" + text + ", 'UTF8')"
}

func (dialect) Concat(texts ...string) string { return "(" + strings.Join(texts, " || ") + ")::text" }

func (d dialect) Size(text string) string {
	if !d.storesUTF8() {
		text = d.utf8(text)
	}
	return "octet_length(" + text + ")::text"
}

func (d dialect) Hash(text string) string {
	return "('x' || encode(substr(sha256(" + d.utf8(text) + "), 1, 8), 'hex'))::bit(60)::int8"
}

func (dialect) Dividend(field engine.Field) string { return plain(field) }

func (dialect) Outlying(moment engine.Field) string {
	return fmt.Sprintf("(%[1]s < '0001-01-01' OR %[1]s >= '10000-01-01')", plain(moment))
}

// infiniteNumerics is the first version whose numeric holds every float.
const infiniteNumerics = 14

// Ordered goes through hex where bytes are not in the order of code points, since max() takes no bytea.
func (d dialect) Ordered(text string) string {
	if d.storesUTF8() {
		return bytewise(text)
	}
	return bytewise("encode(" + d.utf8(text) + ", 'hex')")
}

func (d dialect) Comparable(own engine.Field, other engine.Column) (string, bool) {
	switch {
	case own.IsNumeric() && other.IsNumeric():
		return d.numberForm(own, other)
	case own.Class == engine.Date && other.Class == engine.Date:
		return own.SQL + "::date", true
	case own.IsMoment() && other.IsMoment():
		return plain(own) + "::timestamp", true
	case own.Class != other.Class:
		return "", false
	}
	switch own.Class {
	case engine.Time:
		return own.SQL + "::time", true
	case engine.Text:
		return d.Ordered(d.SelectExpr(own)), true
	case engine.Binary, engine.UUID, engine.ZonedTime, engine.Interval:
		// The server's own = takes a month for 30 days.
		return d.SelectExpr(own), true
	case engine.JSON:
		// max() takes any array. A cast from json can fail, and drops repeated members.
		return unlessNull(own.SQL, "ARRAY["+own.SQL+"::jsonb]"), nativeOf(own.Column).name == "jsonb" && nativeOf(other).name == "jsonb"
	case engine.List:
		return d.listForm(own, other)
	default:
		return "", false
	}
}

func (d dialect) numberForm(own engine.Field, other engine.Column) (string, bool) {
	inDouble := func(c engine.Column) bool {
		return c.Is(engine.Float, engine.Boolean) || c.Digits > 0 && c.Digits <= engine.DoubleDigits
	}
	x := plain(own)
	switch {
	case own.Is(engine.Boolean, engine.Integer) && other.Is(engine.Boolean, engine.Integer):
		return x + "::int8", true
	case own.IsExact() && other.IsExact():
		return x + "::numeric", true
	case own.Bits == 32 && other.IsExact() && inDouble(other):
		// Beside an exact number a float stands for its shortest digits, unless it is whole.
		return fmt.Sprintf("CASE WHEN abs(%[1]s) < 16777216 THEN %[1]s::text::float8 ELSE %[1]s::float8 END", x), true
	case inDouble(own.Column) && inDouble(other):
		return x + "::float8", true
	case own.IsExact():
		return x + "::numeric", d.version >= infiniteNumerics
	}
	// A cast to numeric keeps only 15 digits.
	mantissa, exponent := engine.FloatEncoding(x+"::float8", "ln", "2::float8")
	return fmt.Sprintf("CASE WHEN %[1]s <> trunc(%[1]s) OR abs(%[1]s) >= 'Infinity' THEN %[1]s::text::numeric WHEN abs(%[1]s) < 9e18 THEN %[1]s::int8::numeric "+
		"ELSE %[2]s::int8 * round(2::numeric ^ (%[3]s::int4 - 53)) END", x, mantissa, exponent), d.version >= infiniteNumerics
}

// listForm casts arrays whose elements the server compares by the row rules.
func (d dialect) listForm(own engine.Field, other engine.Column) (string, bool) {
	a, b := nativeOf(own.Column).members[0], nativeOf(other).members[0]
	switch name := nativeOf(a).name; {
	case a.Is(engine.Integer, engine.Decimal) && b.Is(engine.Integer, engine.Decimal):
		return own.SQL + "::numeric[]", name != "oid" && nativeOf(b).name != "oid"
	case a.Class == engine.Float && b.Class == engine.Float:
		return own.SQL + "::float8[]", true
	case a.Class == engine.Text && b.Class == engine.Text:
		return bytewise(own.SQL + "::text[]"), d.storesUTF8() && (name == "inet") == (nativeOf(b).name == "inet")
	case name == nativeOf(b).name && (a.IsMoment() || a.Is(engine.Time, engine.UUID, engine.Binary) || name == "bool" || name == "jsonb"):
		return own.SQL + "::" + name + "[]", true
	}
	return "", false
}

func (dialect) Double(field engine.Field) string {
	if field.Is(engine.Boolean, engine.Integer) {
		return plain(field) + "::float8"
	}
	return engine.BoundedDouble(plain(field), plain(field)+"::float8")
}

func (dialect) Day(moment engine.Field) string { return plain(moment) + "::date" }

func (dialect) SumDigits() int { return 0 }

func (dialect) Total(number engine.Field, _ int, _ string) string {
	if number.Class == engine.Float {
		// A cast straight to numeric keeps only 15 digits.
		return "sum(" + number.SQL + "::float8::text::numeric)"
	}
	return "sum(" + plain(number) + ")"
}

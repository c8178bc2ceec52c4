package sqlserver

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/usersql"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// The collations that compare by code.
const (
	utf8Order  = "Latin1_General_100_BIN2_UTF8"
	utf16Order = "Latin1_General_BIN2"
)

// dialect writes T-SQL. Every cast to a string gives a length, since the default cuts at 30.
type dialect struct {
	// warehouse is a Fabric Warehouse or the SQL endpoint of a Lakehouse.
	warehouse bool
	// utf8 is whether there are UTF-8 collations, as from SQL Server 2019.
	utf8 bool
	// utf16 is whether casts between text and bytes do as documented. Imitations of SQL Server differ here.
	utf16 bool
}

// storesUTF8 is whether text is best left in UTF-8. A Warehouse has no nvarchar columns.
func (d dialect) storesUTF8() bool { return d.warehouse && d.utf8 }

func (dialect) Identifier(name string) string { return tsql.QuoteName(name) }

// Syntax names much, since T-SQL has no read-only transaction and needs nothing between two statements.
func (dialect) Syntax() usersql.Syntax {
	return usersql.Syntax{Brackets: true, NestedComments: true, Forbidden: strings.Fields(`
		INTO INSERT UPDATE DELETE MERGE TRUNCATE WRITETEXT UPDATETEXT BULK NEXT
		EXEC EXECUTE OPENQUERY OPENROWSET OPENDATASOURCE
		UPDLOCK XLOCK TABLOCK TABLOCKX HOLDLOCK SERIALIZABLE REPEATABLEREAD
		CREATE ALTER DROP GRANT DENY REVOKE BACKUP RESTORE DBCC KILL SHUTDOWN RECONFIGURE CHECKPOINT COMMIT ROLLBACK`)}
}

func cast(sql, to string) string { return "CAST(" + sql + " AS " + to + ")" }

// collated is given each text once: COLLATE may not be applied to an expression that has one.
func (d dialect) collated(sql string) string {
	if d.utf8 {
		return sql + " COLLATE " + utf8Order
	}
	return sql + " COLLATE " + utf16Order
}

// unpadded takes text that is collated, since under some collations RTRIM takes other spaces too.
func unpadded(sql string, n native) string {
	if n.name == "char" || n.name == "nchar" {
		return "RTRIM(" + sql + ")"
	}
	return sql
}

// unicode is text as an nvarchar of that length. The server knows its code pages better than the driver does.
func (d dialect) unicode(f engine.Field, length int) string {
	return unpadded(d.collated(cast(f.SQL, sized("nvarchar", length))), nativeOf(f.Column))
}

// narrow is text as a varchar in UTF-8.
func (d dialect) narrow(f engine.Field) string {
	n := nativeOf(f.Column)
	switch {
	case n.utf8 && n.name != "text":
		return unpadded(d.collated(f.SQL), n)
	case d.warehouse && !n.isWide():
		return unpadded(d.collated(cast(f.SQL, "varchar(max)")), n)
	}
	// The collation must come first, or what the database's code page lacks becomes a question mark.
	return cast(d.unicode(f, n.length), sized("varchar", n.mostUTF8()))
}

// mostUTF8 is the most bytes that the text can take in UTF-8.
func (n native) mostUTF8() int {
	if n.utf8 {
		return n.length
	}
	return 3 * n.length
}

func bytesOf(f engine.Field) string {
	if n := nativeOf(f.Column); n.name != "varbinary" {
		return cast(f.SQL, sized("varbinary", n.length))
	}
	return f.SQL
}

// SelectExpr gives text as its bytes, which the driver cannot alter.
func (d dialect) SelectExpr(f engine.Field) string {
	n := nativeOf(f.Column)
	switch f.Class {
	case engine.Boolean:
		return cast(f.SQL, "smallint")
	case engine.Decimal:
		// Beside an int in a union, such as a bare NULL, a wider one could lose scale.
		if f.Digits > mostDigits-plainTypes["int"].Digits {
			return cast(f.SQL, "varchar(41)")
		}
		return f.SQL
	case engine.UUID:
		return cast(f.SQL, "varchar(36)")
	case engine.Binary:
		return bytesOf(f)
	case engine.Text, engine.JSON:
		switch {
		case d.storesUTF8():
			return cast(d.narrow(f), sized("varbinary", n.mostUTF8()))
		case d.utf16:
			return cast(d.unicode(f, n.length), sized("varbinary", 2*n.length))
		}
		return d.unicode(f, n.length)
	case engine.Unknown:
		if n.name == "sql_variant" {
			return d.collated(cast(f.SQL, "nvarchar(4000)"))
		}
		return cast("NULL", "varchar(1)")
	default:
		return f.SQL
	}
}

const (
	mostDigits = 38
	// shortKey is the longest form that is kept in the row. The keys of a sort or a
	// grouping may have 8,060 bytes together, not counting those of (max) types.
	shortKey = 256
)

func (d dialect) Comparable(own engine.Field, other engine.Column) (string, bool) {
	a, b := nativeOf(own.Column), nativeOf(other)
	switch {
	case own.IsExact() && other.IsExact():
		return exactForm(own, other)
	case own.Is(engine.Float) && (other.Is(engine.Float) || fitsFloat(other.Type, own.Bits)):
		// Adding zero turns -0.0 into 0.0.
		return "(" + cast(own.SQL, "float") + " + 0e0)", true
	case other.Is(engine.Float) && fitsFloat(own.Type, other.Bits):
		return d.Double(own), true
	case own.IsMoment() && other.IsMoment():
		return moment(own, max(a.scale, b.scale)), true
	case own.Class != other.Class:
		return "", false
	}
	switch own.Class {
	case engine.Time:
		return cast(own.SQL, fmt.Sprintf("time(%d)", max(a.scale, b.scale))), true
	case engine.UUID:
		// A uniqueidentifier itself sorts by its last bytes first.
		return d.collated(cast(own.SQL, "varchar(36)")), true
	case engine.Binary:
		// Bytes compare as if padded with zeros, and their digits do not.
		return d.collated(hexOf(bytesOf(own), keyLength(2*max(a.length, b.length)))), d.utf16
	case engine.Text:
		// Every collation ignores trailing spaces, so the text is given another end. That is exact, but
		// not quite in order: U+0000 and U+0001 sort before the end, and in UTF-16, U+10000 before U+E000.
		if d.storesUTF8() {
			return "(" + cast(d.narrow(own), sized("varbinary", keyLength(max(a.mostUTF8(), b.mostUTF8())))) + " + 0x01)", true
		}
		return "(" + d.unicode(own, keyLength(max(a.length, b.length))) + " + NCHAR(1))", true
	default:
		return "", false
	}
}

func keyLength(n int) int {
	if n > shortKey {
		return longest + 1
	}
	return n
}

func exactForm(own engine.Field, other engine.Column) (string, bool) {
	if !own.Is(engine.Decimal) && !other.Is(engine.Decimal) {
		return cast(own.SQL, "bigint"), true
	}
	scale := max(own.Scale, other.Scale)
	digits := max(cmp.Or(own.Digits, 1)-own.Scale, cmp.Or(other.Digits, 1)-other.Scale) + scale
	return cast(own.SQL, fmt.Sprintf("decimal(%d,%d)", digits, scale)), digits <= mostDigits
}

// fitsFloat reports whether numbers of a type equal a float exactly if their nearest doubles do.
// A real stands for its shortest digits beside a fraction, and T-SQL cannot find those.
func fitsFloat(t engine.Type, bits int) bool {
	return t.IsExact() && t.Digits <= engine.DoubleDigits && (bits == 64 || t.Scale == 0)
}

// moment is a datetime2 in UTC, whose scale must be at least the field's own.
func moment(f engine.Field, scale int) string {
	sql := f.SQL
	switch n := nativeOf(f.Column); {
	case n.name == "datetimeoffset":
		sql = "SWITCHOFFSET(" + sql + ", '+00:00')"
	case n.name == "datetime" && scale > n.scale:
		sql = cast(sql, "datetime2(3)")
	}
	return cast(sql, fmt.Sprintf("datetime2(%d)", scale))
}

func hexOf(bytes string, digits int) string {
	return "CONVERT(" + sized("varchar", digits) + ", " + bytes + ", 2)"
}

func (d dialect) Ordered(text string) string { return d.Concat(text, "CHAR(1)") }

func (dialect) Same(a, b string) string {
	return fmt.Sprintf("(%s = %s OR %[1]s IS NULL AND %[2]s IS NULL)", a, b)
}

func (dialect) Double(f engine.Field) string {
	x := cast(f.SQL, "float")
	switch {
	case f.Is(engine.Float):
		return engine.BoundedDouble(x, x)
	case f.Scale > 0 && f.Digits <= engine.DoubleDigits:
		// How CAST rounds is not documented. A quotient of two exact floats is the nearest.
		return fmt.Sprintf("(%s / 1e%d)", cast(cast(decimalOf(f)+" * 1"+strings.Repeat("0", f.Scale), "bigint"), "float"), f.Scale)
	}
	return x
}

// decimalOf keeps money from overflowing in a product, and from losing two places as text.
func decimalOf(f engine.Field) string {
	if strings.HasSuffix(nativeOf(f.Column).name, "money") {
		return cast(f.SQL, fmt.Sprintf("decimal(%d,%d)", f.Digits, f.Scale))
	}
	return f.SQL
}

func (dialect) Day(f engine.Field) string { return cast(moment(f, nativeOf(f.Column).scale), "date") }

func (dialect) SumDigits() int { return mostDigits }

// Total cannot ask for a float's shortest digits, so it takes the first of some roundings that reads back as the float.
func (dialect) Total(f engine.Field, scale int, condition string) string {
	rounded := func(x string, places int) string { return cast(x, fmt.Sprintf("decimal(%d,%d)", mostDigits, places)) }
	value := rounded(f.SQL, scale)
	if f.Is(engine.Float) {
		x, tries := cast(f.SQL, "float"), ""
		for places := 2; places < scale; places += 2 {
			tries += fmt.Sprintf(" WHEN %s = %s THEN %s", cast(rounded(x, places), "float"), x, rounded(rounded(x, places), scale))
		}
		value = "CASE" + tries + " ELSE " + rounded(x, scale) + " END"
	}
	return "SUM(CASE WHEN " + condition + " THEN " + value + " END)"
}

func (dialect) First(count int, rest string) string {
	return fmt.Sprintf("SELECT TOP (%d) %s", count, rest)
}

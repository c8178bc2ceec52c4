package engine

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode"
)

// Target is what a script must know of a table to change its rows.
type Target struct {
	Script *Script
	// Obstacle says why no script can change it, if that is so.
	Obstacle string
	// Name is for people, and Relation is the script's name for it.
	Name, Relation string
	Columns        []TargetColumn
	// PrimaryKey is set only if it is enforced. It is among Uniques. Both hold positions in Columns.
	PrimaryKey []int
	Uniques    [][]int
	// ForeignKeys are those of the whole database, since a cycle may lead through any table.
	ForeignKeys []ForeignKey
	Triggers    []string
	// FiresOnInsert is set if an INSERT runs one of the Triggers.
	FiresOnInsert bool
	// IdentityInsert surrounds an INSERT that names an identity column, and Reseed moves the counter past the values.
	IdentityInsert [2]string
	Reseed         string
}

// TargetColumn is a column of a Target.
type TargetColumn struct {
	Column
	NotNull, HasDefault bool
	// Computed columns take no value. An Identity is filled from a counter, and if it is Fixed no UPDATE may set it.
	Computed, Identity, Fixed bool
	// Stamped is set if an UPDATE that does not name it sets it to the present time.
	Stamped bool
	Indexed bool
	// AnyType is set if it stores a value as the type that it is given in.
	AnyType bool
	// Detail is for the engine's own use.
	Detail string
}

// ForeignKey leads from columns of one relation to those of another.
type ForeignKey struct {
	Child, Parent string
	From, To      []string
}

// Value is a value to write. Its text has the form that Type.Encode gives,
// except that a Float has its shortest digits, a Date no time, and an Interval the form that FormatValue gives.
type Value struct {
	Class Class
	Text  string
	Null  bool
	// Items are the elements of a List, the fields of a Struct, or the keys and values of a Map in turn.
	Items []Value
}

// Script is how an engine's repair script is written. In its templates the target is t, and a work table is s.
type Script struct {
	// Client is the command that runs FILE. Begin and Commit are empty if each statement commits by itself.
	Client, Begin, Commit string
	// Work is the template of a work table's {name}, and Drop removes {work}.
	Work, Drop string
	// Create makes a work table from a query. The indexes list the columns that it is searched by, which few engines need.
	Create func(work, query string, indexes [][]Field) string
	// Insert has {table}, {columns} and {query}. Update and Delete have {table}, {work} and {match}, and Update {set}.
	Insert, Update, Delete string
	// Assigned is the template of a {column} on the left of SET.
	Assigned string
	// Expect stops with {message} unless {query} gives {count}. Change does unless {statement} changes {count} rows,
	// and is empty if the engine cannot tell. Each check has an {id}. No COMMIT follows a failed one, whatever the client does.
	Expect, Change string

	Identifier func(name string) string
	// Literal fails if the column would not hold the value exactly. It is not given NULL.
	Literal func(column TargetColumn, value Value) (string, bool)
	// Same is a condition that a and b, of the column's type, are exactly equal, or if nullable both NULL.
	Same func(column TargetColumn, a, b string, nullable bool) string
	// Unsafe is text that the client acts on even inside a quoted name.
	Unsafe string

	// ChecksEachRow is set if a foreign key must hold after each row of a statement.
	// PinsParents is set if a row that others refer to cannot have its own references changed.
	ChecksEachRow, PinsParents bool
	// OneNull is set if a unique index takes NULL only once.
	OneNull bool
	// Loose is set if a column takes values of any type. ReseedsLast is set if Reseed must follow Commit.
	Loose, ReseedsLast bool
}

// StandardScript has the parts that most engines share.
func StandardScript() *Script {
	return &Script{
		Work: "{name}", Drop: "DROP TABLE {work};", Assigned: "{column}", Identifier: Standard{}.Identifier,
		Create: func(work, query string, _ [][]Field) string {
			return "CREATE TEMPORARY TABLE " + work + " AS " + query + ";"
		},
		Insert: "INSERT INTO {table} ({columns})\n{query};",
		Update: "UPDATE {table} AS t\nSET {set}\nFROM {work} AS s\nWHERE {match};",
		Delete: "DELETE FROM {table} AS t USING {work} AS s\nWHERE {match};",
	}
}

// UseMerge has a script change rows with MERGE.
func (s *Script) UseMerge() {
	const merge = "MERGE INTO {table} AS t USING {work} AS s\nON {match}\nWHEN MATCHED THEN "
	s.Update, s.Delete = merge+"UPDATE SET {set};", merge+"DELETE;"
}

// TargetQueries read the catalog. An empty one is left out, and 1 stands for true.
type TargetQueries struct {
	// Columns gives a name, then NotNull, HasDefault, Computed, Identity, Fixed and Detail.
	Columns string
	// Uniques gives an index and one of its columns, by index.
	Uniques string
	// ForeignKeys gives a constraint, then the schema, table and column of its child and of its parent, by constraint.
	ForeignKeys string
	// Triggers gives a name, and whether it fires on INSERT.
	Triggers string

	Ask func(ctx context.Context, query string) ([][]string, error)
	// Relation is the script's name for a table.
	Relation func(schema, name string) string
}

// Read describes a table as a Target.
func (q TargetQueries) Read(ctx context.Context, script *Script, entry Entry, table Table) (*Target, error) {
	t := &Target{Script: script, Name: entry.Qualified(), Relation: q.Relation(entry.Schema, entry.Name)}
	if entry.View {
		t.Obstacle = "it is a view"
		return t, nil
	}
	var found [4][][]string
	for i, query := range []string{q.Columns, q.Uniques, q.ForeignKeys, q.Triggers} {
		var err error
		if query != "" {
			found[i], err = q.Ask(ctx, query)
		}
		if err != nil {
			return nil, err
		}
	}
	places := map[string]int{}
	for i, column := range table.Columns {
		t.Columns, places[column.Name] = append(t.Columns, TargetColumn{Column: column}), i
	}
	for _, row := range found[0] {
		if at, ok := places[row[0]]; ok {
			c := &t.Columns[at]
			c.NotNull, c.HasDefault, c.Computed, c.Identity, c.Fixed, c.Detail = isTrue(row[1]), isTrue(row[2]), isTrue(row[3]), isTrue(row[4]), isTrue(row[5]), row[6]
		}
	}
	if table.Enforced {
		t.PrimaryKey = t.addUnique(places, table.PrimaryKey)
	}
	for _, index := range grouped(found[1]) {
		t.addUnique(places, column(index, 1))
	}
	for _, key := range grouped(found[2]) {
		t.ForeignKeys = append(t.ForeignKeys, ForeignKey{q.Relation(key[0][1], key[0][2]), q.Relation(key[0][4], key[0][5]), column(key, 3), column(key, 6)})
	}
	for _, row := range found[3] {
		t.Triggers, t.FiresOnInsert = append(t.Triggers, row[0]), t.FiresOnInsert || isTrue(row[1])
	}
	t.Triggers = slices.Compact(t.Triggers)
	return t, nil
}

func (t *Target) addUnique(places map[string]int, names []string) (index []int) {
	for _, name := range names {
		if at, ok := places[name]; ok {
			index, t.Columns[at].Indexed = append(index, at), true
		}
	}
	if slices.Sort(index); !slices.ContainsFunc(t.Uniques, func(other []int) bool { return slices.Equal(other, index) }) {
		t.Uniques = append(t.Uniques, index)
	}
	return index
}

// grouped splits rows where their first value changes.
func grouped(found [][]string) (groups [][][]string) {
	for i, row := range found {
		if i == 0 || row[0] != found[i-1][0] {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], row)
	}
	return groups
}

func column(found [][]string, at int) (values []string) {
	for _, row := range found {
		values = append(values, row[at])
	}
	return values
}

// Equals is = where no NULL can occur, since every engine can join by that, and else nullSafe.
func Equals(a, b string, nullable bool, nullSafe string) string {
	if nullable {
		return a + " " + nullSafe + " " + b
	}
	return a + " = " + b
}

// IsAwkward reports whether a character could end a line, or be changed by an editor or a client.
func IsAwkward(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) || r == '\uFEFF'
}

// Joined writes text on one line, as quoted runs and the codes of the awkward characters between them.
// The join is a balanced tree, since engines limit the depth of an expression.
func Joined(text string, awkward func(rune) bool, quote func(string) string, code func(rune) string, join string) string {
	var pieces []string
	start := 0
	for at, r := range text {
		if awkward(r) {
			if at > start {
				pieces = append(pieces, quote(text[start:at]))
			}
			pieces, start = append(pieces, code(r)), at+len(string(r))
		}
	}
	if start < len(text) || pieces == nil {
		pieces = append(pieces, quote(text[start:]))
	}
	const mostInARow = 16
	operator, function := join, ""
	if name, isFunction := strings.CutSuffix(join, "()"); isFunction {
		operator, function = ", ", name
	}
	for len(pieces) > 1 {
		var groups []string
		for group := range slices.Chunk(pieces, mostInARow) {
			groups = append(groups, fmt.Sprint(function, "(", strings.Join(group, operator), ")"))
		}
		pieces = groups
	}
	return pieces[0]
}

// FitsBits reports whether the digits are those of an integer of so many bits.
func FitsBits(digits string, bits int, unsigned bool) bool {
	n, ok := new(big.Int).SetString(digits, 10)
	switch {
	case !ok:
		return false
	case unsigned:
		return n.Sign() >= 0 && n.BitLen() <= bits
	case n.Sign() < 0:
		n.Not(n)
	}
	return n.BitLen() < bits
}

// IsFinite reports whether the Value of a number or a moment is neither NaN nor an infinity.
func (v Value) IsFinite() bool { return endsInDigit(v.Text) }

// Fraction counts the digits after a Value's point.
func (v Value) Fraction() int {
	_, after, _ := strings.Cut(v.Text, ".")
	return len(after) - len(strings.TrimLeft(after, "0123456789"))
}

// Package schema is the model of a database's structure. It records what a side
// could not tell beside what it could, so "unknown" is never taken for "absent".
package schema

import "fmt"

// Kind is a kind of compared object.
type Kind string

// The kinds that are compared.
const (
	KindSchema    Kind = "schema"
	KindTable     Kind = "table"
	KindView      Kind = "view"
	KindProcedure Kind = "procedure"
	KindFunction  Kind = "function"
	// KindUnknown is an object whose statement is too damaged to show its kind.
	KindUnknown Kind = "object"
)

// Database is what one side holds.
type Database struct {
	// Label is what people call the side: "dev", "prod", or its folder's name.
	Label    string
	Settings Settings
	// Schemas lists those that are declared and those that objects imply.
	Schemas []Schema
	Objects []*Object
	// Others exist but are of kinds that are not compared.
	Others []Other
	// Possible are created by statements that are not read, such as dynamic SQL.
	Possible []Possible
	// Gaps are unread parts of the side. Any object could be defined in one.
	Gaps []Problem
	// Notes are sentences about how the side was read.
	Notes []Note
}

// Settings is what a side says about the database behind it. Any may be empty.
type Settings struct {
	Database  string
	Platform  Platform
	Collation string
	// Origin is where Platform was found.
	Origin string
}

// Schema is a namespace.
type Schema struct {
	Name  string
	Owner string
}

// Object is a table, view, procedure or function. Unless Problem is set, so is
// exactly one of Table and Module.
type Object struct {
	Kind Kind
	Name Name
	At   Location

	Table  *Table
	Module *Module
	// Constraints includes indexes. They are scripted but not compared.
	Constraints []Constraint

	// Problem says why the definition could not be read.
	Problem *Problem
	// Rivals are further definitions of the same name on the same side.
	Rivals []*Object
	// Edits are later statements that change the definition and were not applied.
	Edits []Edit
}

// Edit is a statement such as ALTER TABLE ... DROP COLUMN.
type Edit struct {
	At   Location
	Text string
}

// Other is an object of a kind that is not compared, such as a sequence.
type Other struct {
	Kind string
	// Name is empty for kinds that do not live in a schema.
	Name Name
}

// Possible is an object that a side may hold.
type Possible struct {
	Name Name
	At   Location
}

// Note is a sentence for the report.
type Note struct {
	// Schema is set if the note matters only while that schema is in scope.
	Schema string
	Text   string
}

// Location is a place in a side's files. Line and Column count from 1, and are 0 if unknown.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string {
	switch {
	case l.Line == 0:
		return l.File
	case l.Column == 0:
		return fmt.Sprintf("%s:%d", l.File, l.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column)
	}
}

// WholeLine drops the column.
func (l Location) WholeLine() Location { return Location{File: l.File, Line: l.Line} }

// Problem is something that could not be read. Reason never quotes the text,
// which may hold a secret.
type Problem struct {
	At     Location
	Reason string
}

func (p Problem) String() string { return p.At.String() + ": " + p.Reason }

// Count is the number of objects of a kind.
func (d *Database) Count(kind Kind) int {
	if kind == KindSchema {
		return len(d.Schemas)
	}
	n := 0
	for _, object := range d.Objects {
		if object.Kind == kind {
			n++
		}
	}
	return n
}

// Empty reports whether the side holds nothing, read or unread.
func (d *Database) Empty() bool {
	return len(d.Schemas) == 0 && len(d.Objects) == 0 && len(d.Gaps) == 0
}

// Package schema is the model of a database's structure. It records what a side
// could not tell beside what it could, so "unknown" is never taken for "absent".
package schema

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// Kind is a kind of compared object.
type Kind string

// The kinds that are compared.
const (
	KindSchema    Kind = "schema"
	KindTable     Kind = "table"
	KindView      Kind = "view"
	KindProcedure Kind = "procedure"
	KindFunction  Kind = "function"
	// These are compared only in a full comparison.
	KindTrigger  Kind = "trigger"
	KindSequence Kind = "sequence"
	KindSynonym  Kind = "synonym"
	KindType     Kind = "type"
	// KindDatabase stands for the database itself, on which permissions can be granted.
	KindDatabase Kind = "database"
	// KindUnknown is an object whose statement is too damaged to show its kind.
	KindUnknown Kind = "object"
)

// Database is what one side holds.
type Database struct {
	// Label is what people call the side: "dev", "prod", or its folder's name.
	Label    string
	Settings Settings
	// Live is set if it was read from a server just now, and TakenAt if it is a snapshot.
	Live    bool
	TakenAt string
	// FromFiles is set if its text was written by people, also by way of a snapshot.
	FromFiles bool
	// Statements is set if Unmodelled has the clauses of every kind that is OfStatement, as only files give.
	Statements bool
	// ColumnsOnly is set if the side gives computed columns and alias types as plain types.
	ColumnsOnly bool
	// EmptySchemasUnknown is set if it lists only the schemas that hold an object.
	EmptySchemasUnknown bool
	// Unknown lists the parts of tables that the side cannot tell, such as "keys".
	Unknown []string
	// Lacks lists the further parts that it cannot tell. Knows answers from both.
	Lacks []Part

	// Schemas lists those that are declared and those that objects imply.
	Schemas []Schema
	Objects []*Object
	// Extras are the triggers, sequences, synonyms and types. Basic and Full decide what becomes of them.
	Extras []*Object
	// Types is filled by Full. A type can have the name of another object.
	Types       []*Object
	Permissions []Permission
	// Features are sorted by owner. No filter leaves any out. A side without FeaturesRead cannot tell them.
	Features     []*Feature
	FeaturesRead bool
	// Unowned are the features that a file puts on an object or a member that no file creates.
	Unowned []*Feature
	// Reader is the user by which a server was read.
	Reader string
	// Unmodelled are the statements about no one object that were read past.
	Unmodelled []Clause
	// Renames are those of a project's .refactorlog, oldest first.
	Renames []Rename
	// DeployScripts are those that a project declares, in its order.
	DeployScripts []DeployScript
	// Outside and OutsideExtras are what a filter left out. They can still block a change, or be needed by one.
	Outside, OutsideExtras []*Object
	// Others exist but are of kinds that are not compared.
	Others []Other
	// Possible are created by statements that are not read, such as dynamic SQL.
	Possible []Possible
	// Orphans are the tables to which a statement adds a constraint or an index, and which no file creates.
	Orphans []Possible
	// Unbuilt has the text of the files that a deployment may run and that are no part of the schema.
	Unbuilt []string
	// Gaps are unread parts of the side. Any object could be defined in one.
	Gaps []Problem
	// Notes are sentences about how the side was read.
	Notes []Note
}

// DeployScript is a pre- or post-deployment script, with its includes in place. It is scripted and not compared.
type DeployScript struct {
	File    string
	Post    bool
	Batches []string
	// Problem says why it has no batches.
	Problem *Problem
}

// Describe names it.
func (s DeployScript) Describe() string {
	if s.Post {
		return "post-deployment script " + s.File
	}
	return "pre-deployment script " + s.File
}

// Settings is what a side says about the database behind it. Any may be empty.
type Settings struct {
	Environment string
	Database    string
	Platform    Platform
	// Collation is the one for names. DataCollation is set if columns default to another.
	Collation, DataCollation string
	// Origin is where Platform was found.
	Origin string
}

// CatalogCollation starts a Collation that stands for one of which only the casing is known.
const CatalogCollation = "CATALOG_"

// Schema is a namespace.
type Schema struct {
	Name  string
	Owner string
}

// AddOther lists an object, or adds to what it binds if it is listed already.
func (d *Database) AddOther(other Other) {
	if i := slices.IndexFunc(d.Others, func(o Other) bool { return o.Kind == other.Kind && o.Name == other.Name }); i < 0 {
		d.Others = append(d.Others, other)
	} else if other.Binds != "" {
		d.Others[i].Binds += "\n" + other.Binds
	}
}

// The kinds of Other that a catalog or a plan knows of. Snapshots store them.
const (
	SecurityPolicy      = "security policy"
	Aggregate           = "aggregate"
	XMLSchemaCollection = "XML schema collection"
	// AutomaticIndex is one that Azure SQL's tuning made, and drops again as it sees fit. Its name is in its table's schema.
	AutomaticIndex = "automatic index"
)

// Possible is an object that a side may hold.
type Possible struct {
	Name Name
	At   Position
	// Digest stands for the unread statement, where there is one to set beside the other side's.
	Digest string
}

// Note is a sentence for the report.
type Note struct {
	// Schema is set if the note matters only while that schema is in scope.
	Schema string
	Text   fault.Message
}

// Count is the number of objects of a kind.
func (d *Database) Count(kind Kind) int {
	if kind == KindSchema {
		return len(d.Schemas)
	}
	n := 0
	for _, object := range slices.Concat(d.Objects, d.Types) {
		if object.Kind == kind {
			n++
		}
	}
	return n
}

// Empty reports whether the side holds nothing, read or unread.
func (d *Database) Empty() bool {
	// An empty database has users too.
	own := func(f *Feature) bool { return d.FromFiles || f.Kind.Feature() != PartPrincipals }
	return len(d.Schemas) == 0 && len(d.Objects)+len(d.Types)+len(d.Extras) == 0 && !slices.ContainsFunc(d.Features, own) && len(d.Gaps) == 0
}

// InferSchemas adds the schemas that objects imply, since exports often declare
// none, and leaves each schema listed once.
func (d *Database) InferSchemas() {
	all := d.Schemas
	for _, object := range slices.Concat(d.Objects, d.Extras) {
		if len(all) == 0 || all[len(all)-1].Name != object.Name.Schema {
			all = append(all, Schema{Name: object.Name.Schema})
		}
	}
	for _, other := range d.Others {
		all = append(all, Schema{Name: other.Name.Schema})
	}
	seen := map[string]bool{"": true}
	d.Schemas = nil
	for _, s := range all {
		if !seen[s.Name] && !MatchCase.BuiltIn(s.Name) {
			d.Schemas = append(d.Schemas, s)
		}
		seen[s.Name] = true
	}
}

// AddNote adds a sentence that will follow "In dev, ". inSchema may be empty.
func (d *Database) AddNote(inSchema, format string, args ...any) {
	d.Notes = append(d.Notes, Note{inSchema, fault.Text(format, args...)})
}

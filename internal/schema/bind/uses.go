package bind

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// Scans holds what each text names.
type Scans map[string]tsql.Uses

// Usage is what an object, column or constraint may use.
type Usage struct {
	Objects []Use
	Others  []schema.Other
	// Identifiers holds every name in the text, folded. Any of them may be a column.
	Identifiers map[string]bool
	// Star is set if a select list has a *, and Combines by UNION and its kin.
	Star, Combines bool
	// Databases are those in three-part names.
	Databases []string
}

// Use is an object that a text names.
type Use struct {
	Object *schema.Object
	// Certain is false where the name could mean something else.
	Certain bool
	// ByPosition is an INSERT with no column list.
	ByPosition bool
}

// Names reports whether it uses an object of that name, which may be of another index.
func (u *Usage) Names(object *schema.Object, casing schema.Casing) bool {
	return slices.ContainsFunc(u.Objects, func(used Use) bool {
		return casing.Key(used.Object.Name) == casing.Key(object.Name) && (used.Object.Kind == schema.KindType) == (object.Kind == schema.KindType)
	})
}

// Uses returns what an object's definition uses, leaving out foreign keys.
func (x *Index) Uses(object *schema.Object) *Usage {
	found := x.usages[object]
	if found != nil {
		return found
	}
	switch found = (&Usage{}); {
	case object.Module != nil:
		found = x.TextUses(object.Module.Body, object.Name.Schema)
		x.addTypes(found, object)
		// A module sees the columns of what its synonyms stand for.
		for _, used := range found.Objects {
			if used.Object.Synonym != nil {
				for _, base := range x.Uses(used.Object).Objects {
					found.Objects = append(found.Objects, Use{base.Object, used.Certain && base.Certain, used.ByPosition})
				}
			}
		}
	case object.Sequence != nil:
		found = x.PartUses(object, []schema.Column{{Type: object.Sequence.Type}}, nil, "")
	case len(object.Synonym) > 0 && len(object.Synonym) < 4:
		x.refer(found, tsql.ReferenceTo(object.Synonym), object.Name.Schema)
		// Where it is in doubt, a synonym with a database's name is nearly always for another database.
		found.Objects = slices.DeleteFunc(found.Objects, func(used Use) bool { return !used.Certain && len(object.Synonym) == 3 })
	case object.Table != nil:
		found = x.PartUses(object, object.Table.Columns, object.Constraints, object.Table.Options)
	}
	x.usages[object] = found
	return found
}

// PartUses returns what some parts of a table use.
func (x *Index) PartUses(table *schema.Object, columns []schema.Column, constraints []schema.Constraint, options string) *Usage {
	texts := []string{options}
	for _, column := range columns {
		if text := column.Computed + column.Type.XMLSchema; text != "" {
			texts = append(texts, text)
		}
	}
	for _, constraint := range constraints {
		if constraint.Kind == schema.Check || constraint.Kind == schema.Default {
			texts = append(texts, constraint.Expression)
		}
	}
	found := x.TextUses(strings.Join(texts, ";"), table.Name.Schema)
	for _, column := range columns {
		if column.Type.Schema != "" {
			x.referToType(found, column.Type.Object())
		}
	}
	return found
}

// TextUses returns what a text uses that stands in an object of some schema.
func (x *Index) TextUses(text, inSchema string) *Usage {
	uses, scanned := x.Scans[text]
	if !scanned {
		uses = tsql.FindUses(text, x.Casing)
		x.Scans[text] = uses
	}
	found := &Usage{Identifiers: uses.Identifiers, Star: uses.Star, Combines: uses.Combines}
	for _, reference := range uses.References {
		x.refer(found, reference, inSchema)
	}
	return found
}

// refer adds what a name stands for, if anything.
func (x *Index) refer(found *Usage, reference tsql.Reference, inSchema string) {
	named := x.Resolve([]string{reference.Database, reference.Schema, reference.Name.Name}, inSchema)
	for _, candidate := range named.Candidates {
		found.Objects = append(found.Objects, Use{candidate, false, reference.AllColumns})
	}
	if named.Object != nil {
		found.Objects = append(found.Objects, Use{named.Object, !named.Uncertain, reference.AllColumns})
	}
	if reference.Database != "" {
		found.Databases = append(found.Databases, reference.Database)
	} else if named.Object == nil {
		x.referToType(found, reference.Name)
	}
}

// referToType adds the type of that name, or else the object whose kind is not read.
func (x *Index) referToType(found *Usage, name schema.Name) {
	if t := x.Find(schema.KindType, name); t != nil {
		found.Objects = append(found.Objects, Use{Object: t, Certain: true})
	} else if other, ok := x.Other(name); ok {
		found.Others = append(found.Others, other)
	}
}

// addTypes adds the types that a module names without their schema.
func (x *Index) addTypes(found *Usage, module *schema.Object) {
	if module.Kind == schema.KindView || !x.HasTypes() {
		return
	}
	first := len(found.Objects)
	for name := range found.Identifiers {
		t := x.Type([]string{name}, module.Name.Schema)
		if t != nil && !found.Names(t, x.Casing) && tsql.Declares(module.Module.Body, t.Name.Name, x.Casing) {
			found.Objects = append(found.Objects, Use{Object: t, Certain: true})
		}
	}
	slices.SortFunc(found.Objects[first:], func(a, b Use) int { return a.Object.Name.Compare(b.Object.Name) })
}

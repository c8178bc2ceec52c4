// Package bind says what the names in T-SQL stand for in a database.
//
// Index.Resolve is the one rule for an object's name, and there are two ways to ask about a text.
// References follows a module's grammar down to columns and parameters, and passes over what it cannot read.
// Uses takes every name that could be an object, in any text, which is what ordering needs.
package bind

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// Options say how names are matched.
type Options struct {
	Casing schema.Casing
	// Databases are the names that the database surely has in a three-part name, and Aliases those that it may have. Empty ones do not count.
	Databases, Aliases []string
	// Siblings are the other databases whose objects the index holds.
	Siblings Siblings
	// Scans, if set, is shared by indexes that hold much the same texts. It is not safe for concurrent use.
	Scans Scans
}

// Index holds the objects of a database at one time. It reads each text when first asked, so it is not safe for concurrent use.
type Index struct {
	Options
	// The maps by name are by Casing.Key. Types have names of their own, and others are of kinds that are not read.
	objects, types map[schema.Name]*schema.Object
	others         map[schema.Name]schema.Other

	// These hold answers. bare has the objects by their own folded name.
	sorted   []*schema.Object
	modules  []*schema.Object
	bare     map[string][]*schema.Object
	triggers map[schema.Name][]*schema.Object
	usages   map[*schema.Object]*Usage
	shapes   map[*schema.Object]*Shape
	headers  map[*schema.Object][]Parameter
	// columnNames has those of every shape so far, folded, but for the tables that are unlisted.
	columnNames map[string]bool
	unlisted    []*Shape
	// chain is the depth of the views whose shapes are being worked out.
	chain int
}

// New indexes some objects. Of two with one name, the later counts.
func New(options Options, objects []*schema.Object, others ...schema.Other) *Index {
	return Keyed(options, nil, objects, others...)
}

// Keyed is New with further objects that are by Casing.Key already, and are no types. They count over the rest.
func Keyed(options Options, byName map[schema.Name]*schema.Object, objects []*schema.Object, others ...schema.Other) *Index {
	options.Databases = slices.DeleteFunc(slices.Clone(options.Databases), func(name string) bool { return name == "" })
	if options.Scans == nil {
		options.Scans = Scans{}
	}
	x := &Index{
		Options: options, objects: make(map[schema.Name]*schema.Object, len(objects)), types: map[schema.Name]*schema.Object{}, others: map[schema.Name]schema.Other{},
		usages: map[*schema.Object]*Usage{}, shapes: map[*schema.Object]*Shape{}, headers: map[*schema.Object][]Parameter{}, columnNames: map[string]bool{},
	}
	for _, object := range objects {
		x.namespace(object.Kind)[x.Casing.Key(object.Name)] = object
	}
	if len(x.objects) == 0 {
		x.objects = byName
	} else {
		maps.Copy(x.objects, byName)
	}
	for _, other := range others {
		if kind := schema.Kind(other.Kind); !kind.Extra() || x.Find(kind, other.Name) == nil {
			x.others[x.Casing.Key(other.Name)] = other
		}
	}
	return x
}

// Also returns an index in which some objects are found under a second name too, where that is free.
func (x *Index) Also(names map[schema.Name]*schema.Object) *Index {
	wider := New(x.Options, nil)
	wider.objects, wider.types, wider.others = map[schema.Name]*schema.Object{}, x.types, x.others
	maps.Copy(wider.objects, x.objects)
	for name, object := range names {
		wider.objects[x.Casing.Key(name)] = cmp.Or(x.Get(name), object)
	}
	return wider
}

func (x *Index) namespace(kind schema.Kind) map[schema.Name]*schema.Object {
	if kind == schema.KindType {
		return x.types
	}
	return x.objects
}

// Get returns the object of that name that is no type, or nil.
func (x *Index) Get(name schema.Name) *schema.Object { return x.objects[x.Casing.Key(name)] }

// Find returns what has the name among the types, or else among the other objects.
func (x *Index) Find(kind schema.Kind, name schema.Name) *schema.Object {
	return x.namespace(kind)[x.Casing.Key(name)]
}

// Other returns the object of that name whose kind is not read.
func (x *Index) Other(name schema.Name) (schema.Other, bool) {
	other, ok := x.others[x.Casing.Key(name)]
	return other, ok
}

// Type finds a type by the same rule as another object.
func (x *Index) Type(parts []string, inSchema string) *schema.Object {
	name := schema.Name{Schema: inSchema, Name: parts[len(parts)-1]}
	if len(parts) > 1 {
		return x.Find(schema.KindType, schema.Name{Schema: parts[len(parts)-2], Name: name.Name})
	}
	return cmp.Or(x.Find(schema.KindType, name), x.Find(schema.KindType, schema.Name{Schema: schema.DefaultSchema, Name: name.Name}))
}

// HasTypes reports whether there is any user-defined type.
func (x *Index) HasTypes() bool { return len(x.types) > 0 }

// Sorted lists all objects and types by name, then kind.
func (x *Index) Sorted() []*schema.Object {
	if x.sorted == nil {
		x.sorted = x.Where(func(*schema.Object) bool { return true })
	}
	return x.sorted
}

// Where is Sorted for those that pass a test, which spares sorting the rest.
func (x *Index) Where(wanted func(*schema.Object) bool) (found []*schema.Object) {
	for _, byName := range []map[schema.Name]*schema.Object{x.objects, x.types} {
		for _, object := range byName {
			if wanted(object) {
				found = append(found, object)
			}
		}
	}
	slices.SortFunc(found, (*schema.Object).Compare)
	return found
}

// Modules is Sorted for the modules, and the synonyms.
func (x *Index) Modules() []*schema.Object {
	if x.modules == nil {
		x.modules = x.Where(func(o *schema.Object) bool { return o.Module != nil || o.Synonym != nil })
	}
	return x.modules
}

// Resolution is what an object's name stands for. Object is nil if that is missing, or in another database.
type Resolution struct {
	Object *schema.Object
	// Uncertain is set if the name may be of another database.
	Uncertain bool
	// Elsewhere is set if it surely is.
	Elsewhere bool
	// Candidates have a bare name that is not found. A user whose default schema is theirs would reach them.
	Candidates []*schema.Object
}

// Resolve finds a dotted name that stands in an object of some schema. A bare one is looked for there, then in dbo.
func (x *Index) Resolve(parts []string, inSchema string) (found Resolution) {
	last := len(parts) - 1
	if last > 2 {
		return Resolution{Elsewhere: true}
	}
	if len(x.Siblings) > 0 {
		if found, ok := x.inSibling(parts, inSchema); ok {
			return found
		}
	}
	if last == 2 && parts[0] != "" && !schema.IgnoreCase.Contains(x.Databases, parts[0]) {
		if len(x.Databases) > 0 && !schema.IgnoreCase.Contains(x.Aliases, parts[0]) && !strings.Contains(parts[0], "$(") {
			return Resolution{Elsewhere: true}
		}
		found.Uncertain = true
	}
	if last > 0 && parts[last-1] != "" {
		found.Object = x.Get(schema.Name{Schema: parts[last-1], Name: parts[last]})
		return found
	}
	found.Object = cmp.Or(x.Get(schema.Name{Schema: inSchema, Name: parts[last]}), x.Get(schema.Name{Schema: schema.DefaultSchema, Name: parts[last]}))
	if found.Object == nil {
		found.Candidates = x.named(parts[last])
	}
	return found
}

func (x *Index) named(name string) []*schema.Object {
	if x.bare == nil {
		x.bare = map[string][]*schema.Object{}
		for _, object := range x.Sorted() {
			if key := x.Casing.Fold(object.Name.Name); object.Kind != schema.KindType && object.Kind != schema.KindTrigger {
				x.bare[key] = append(x.bare[key], object)
			}
		}
	}
	return x.bare[x.Casing.Fold(name)]
}

// base follows a synonym.
func (x *Index) base(found Resolution) Resolution {
	if found.Object == nil || len(found.Object.Synonym) == 0 {
		return found
	}
	base := x.Resolve(found.Object.Synonym, schema.DefaultSchema)
	base.Uncertain = base.Uncertain || found.Uncertain
	return base
}

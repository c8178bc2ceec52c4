package plan

import (
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// resolver finds the objects of one side that a piece of T-SQL names.
type resolver struct {
	diff.Side
	casing schema.Casing
	// databases are the names under which either side's database is known.
	databases []string
	bare      map[string][]*schema.Object
	others    map[schema.Name]schema.Other
	outside   map[schema.Name]*schema.Object
	cache     map[*schema.Object]*usage
}

// usage is what an object, column or constraint uses.
type usage struct {
	objects []use
	others  []schema.Other
	// outside are objects that the filter left out.
	outside        []*schema.Object
	identifiers    map[string]bool
	star, combines bool
	// databases are those named in three-part names, in lower case.
	databases map[string]bool
}

type use struct {
	object *schema.Object
	// certain is false where the name could mean something else.
	certain bool
	// byPosition is an INSERT with no column list.
	byPosition bool
}

func newResolver(side diff.Side, result *diff.Result) *resolver {
	r := &resolver{
		Side:    side,
		casing:  result.Casing,
		bare:    map[string][]*schema.Object{},
		others:  map[schema.Name]schema.Other{},
		outside: map[schema.Name]*schema.Object{},
		cache:   map[*schema.Object]*usage{},
	}
	for _, name := range []string{result.Source.Settings.Database, result.Target.Settings.Database} {
		if name != "" {
			r.databases = append(r.databases, name)
		}
	}
	for key, object := range side.ByName {
		r.bare[key.Name] = append(r.bare[key.Name], object)
	}
	for _, object := range side.Outside {
		r.outside[r.casing.Key(object.Name)] = object
	}
	for _, other := range side.Others {
		r.others[r.casing.Key(other.Name)] = other
	}
	return r
}

// of returns what an object's definition uses, leaving out foreign keys.
func (r *resolver) of(object *schema.Object) *usage {
	found := r.cache[object]
	if found != nil {
		return found
	}
	switch {
	case object.Module != nil:
		found = r.text(object.Module.Body, object.Name.Schema)
	case object.Table != nil:
		found = r.parts(object, object.Table.Columns, object.Constraints, object.Table.Options)
	default:
		found = &usage{}
	}
	r.cache[object] = found
	return found
}

// parts returns what some parts of a table use.
func (r *resolver) parts(table *schema.Object, columns []schema.Column, constraints []schema.Constraint, options string) *usage {
	texts := []string{options}
	for _, column := range columns {
		if column.Type.Schema != "" {
			texts = append(texts, tsql.QuoteType(column.Type))
		}
		if text := column.Computed + column.Type.XMLSchema; text != "" {
			texts = append(texts, text)
		}
	}
	for _, constraint := range constraints {
		if constraint.Kind == schema.Check || constraint.Kind == schema.Default {
			texts = append(texts, constraint.Text)
		}
	}
	return r.text(strings.Join(texts, ";"), table.Name.Schema)
}

func (r *resolver) text(text, ownSchema string) *usage {
	uses := tsql.FindUses(text, r.casing)
	found := &usage{identifiers: uses.Identifiers, star: uses.Star, combines: uses.Combines}
	seen := map[tsql.Reference]bool{}
	for _, reference := range uses.References {
		if seen[reference] {
			continue
		}
		seen[reference] = true
		if reference.Database != "" {
			if found.databases == nil {
				found.databases = map[string]bool{}
			}
			found.databases[strings.ToLower(reference.Database)] = true
		}
		if object, certain := r.resolve(reference, ownSchema); object != nil {
			found.objects = append(found.objects, use{object, certain, reference.AllColumns})
		} else if other, ok := r.others[r.casing.Key(reference.Name)]; ok && reference.Database == "" {
			found.others = append(found.others, other)
		} else if object := r.outside[r.casing.Key(reference.Name)]; object != nil && reference.Database == "" {
			found.outside = append(found.outside, object)
		}
	}
	return found
}

func (r *resolver) resolve(reference tsql.Reference, ownSchema string) (object *schema.Object, certain bool) {
	certain = true
	if reference.Database != "" && !schema.IgnoreCase.Contains(r.databases, reference.Database) {
		if len(r.databases) > 0 && !strings.Contains(reference.Database, "$(") {
			return nil, false
		}
		certain = false
	}
	if reference.Schema != "" {
		return r.ByName[r.casing.Key(reference.Name)], certain
	}
	if candidates := r.bare[r.casing.Fold(reference.Name.Name)]; len(candidates) == 1 {
		return candidates[0], certain
	}
	// Several objects have the name. The engine would try these two schemas.
	for _, in := range []string{ownSchema, schema.DefaultSchema} {
		if object := r.ByName[r.casing.Key(schema.Name{Schema: in, Name: reference.Name.Name})]; object != nil {
			return object, false
		}
	}
	return nil, false
}

func (u *usage) names(object *schema.Object, casing schema.Casing) bool {
	for _, used := range u.objects {
		if casing.Key(used.object.Name) == casing.Key(object.Name) {
			return true
		}
	}
	return false
}

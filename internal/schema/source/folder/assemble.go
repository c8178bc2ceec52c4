package folder

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/feature"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// assembly joins the statements of all files into objects. Names are taken
// exactly as written; whether case matters is for the comparison to decide.
type assembly struct {
	db *schema.Database
	// definitions holds each name's definitions in path order.
	definitions map[schema.Name][]tsql.Definition
	names       []schema.Name
	// spellings finds a defined name from a statement that writes it in another case.
	spellings map[schema.Name]schema.Name
	// addedAt has where each constraint was added, if by a statement of its own.
	addedAt map[constraintOf]schema.Position
	// ownTables are those that no other side shares.
	ownTables map[*schema.Table]bool
	// These are by folded name.
	extrasNamed, triggersOn map[schema.Name][]*schema.Object
}

func assemble(db *schema.Database, scripts []script) {
	a := assembly{db: db, definitions: make(map[schema.Name][]tsql.Definition, len(scripts)), spellings: make(map[schema.Name]schema.Name, len(scripts))}
	a.addedAt, a.ownTables = map[constraintOf]schema.Position{}, map[*schema.Table]bool{}
	defined := sync.OnceValue(func() map[schema.Name]bool { return definedNames(scripts) })
	for _, s := range scripts {
		for _, remark := range s.Remarks {
			db.AddNote("", "at %s.", remark)
		}
		db.Gaps = append(db.Gaps, s.Gaps...)
		for _, declared := range s.Schemas {
			db.Schemas = append(db.Schemas, declared.Schema)
		}
		for _, other := range s.Others {
			db.AddOther(other)
		}
		db.Unmodelled = append(db.Unmodelled, s.Unmodelled...)
		for _, part := range s.Damaged {
			a.recordUnreadPart(part, schema.Position{File: s.path})
		}
		for _, definition := range s.Definitions {
			if definition.Verb != tsql.Stub || !defined()[schema.IgnoreCase.Key(definition.Object.Name)] {
				a.define(definition)
			}
		}
	}
	for _, s := range scripts {
		a.applyAdditions(s)
	}
	aliases := a.extras(scripts)
	a.drops(scripts)
	a.recordPossible(scripts)
	a.effects(scripts)
	a.permissions(scripts)
	for _, name := range a.names {
		for _, definition := range a.definitions[name] {
			definition.Object.InferClustering()
			applyAliases(definition.Object, aliases)
		}
		db.Objects = append(db.Objects, a.choose(a.definitions[name]))
	}
	var features []tsql.FeatureStatement
	for _, s := range scripts {
		features = append(features, s.Features...)
	}
	feature.Settle(db, features)
	db.InferSchemas()
	inferPool(db)
}

// definedNames leaves out stubs, which only make way for the real definition, however that spells the name.
func definedNames(scripts []script) map[schema.Name]bool {
	defined := make(map[schema.Name]bool, len(scripts))
	for _, s := range scripts {
		for _, definition := range s.Definitions {
			if definition.Verb != tsql.Stub {
				defined[schema.IgnoreCase.Key(definition.Object.Name)] = true
			}
		}
	}
	return defined
}

// inferPool takes files that name a distribution for those of a dedicated pool, unless their project says otherwise.
func inferPool(db *schema.Database) {
	for _, object := range db.Objects {
		if db.Settings.Platform == "" && object.Table != nil && object.Table.Options != "" && tsql.LayoutOf(object).Stated {
			db.Settings.Platform, db.Settings.Origin = schema.SynapseDedicated, "the DISTRIBUTION in "+object.At.File
		}
	}
}

func (a *assembly) define(definition tsql.Definition) {
	name := definition.Object.Name
	if a.definitions[name] == nil {
		a.names = append(a.names, name)
		a.spellings[schema.IgnoreCase.Key(name)] = name
	}
	a.definitions[name] = append(a.definitions[name], definition)
}

// resolve finds the definitions that a statement at a place is about: the nearest
// above it in its own file, else all of that name.
func (a *assembly) resolve(name schema.Name, at schema.Position) []*schema.Object {
	definitions, ok := a.definitions[name]
	if !ok {
		definitions = a.definitions[a.spellings[schema.IgnoreCase.Key(name)]]
	}
	var all, nearest []*schema.Object
	for _, definition := range definitions {
		object := definition.Object
		all = append(all, object)
		if object.At.File == at.File && object.At.Line <= at.Line {
			nearest = []*schema.Object{object}
		}
	}
	if nearest != nil {
		return nearest
	}
	return all
}

func applyAliases(object *schema.Object, aliases map[schema.Name]schema.Nullability) {
	if object.Table == nil {
		return
	}
	shared := object.Table
	for i := range shared.Columns {
		column := &shared.Columns[i]
		if column.Nullability != schema.NullUnknown || column.Type == (schema.Type{}) {
			continue
		}
		if object.Table == shared {
			object.Table = shared.Clone()
		}
		object.Table.Columns[i].Nullability = aliases[schema.IgnoreCase.Key(column.Type.Object())]
	}
}

// choose picks the definition that would stand if the files were run in order,
// with the others as its rivals. An unreadable one makes the name unreadable.
func (a *assembly) choose(definitions []tsql.Definition) *schema.Object {
	slices.SortStableFunc(definitions, func(x, y tsql.Definition) int {
		return cmp.Compare(min(x.Verb, tsql.CreateOrAlter), min(y.Verb, tsql.CreateOrAlter))
	})
	chosen := definitions[len(definitions)-1]
	for i, definition := range definitions[:len(definitions)-1] {
		object := definition.Object
		altered := slices.ContainsFunc(definitions[i+1:], func(later tsql.Definition) bool {
			below := later.Object.At.File == object.At.File && later.Object.At.Line >= object.At.Line
			return later.Verb > tsql.Create && below || later.Verb == tsql.Alter && definition.Verb == tsql.Create
		})
		switch {
		case object.Problem != nil:
			return object
		case altered:
			a.db.AddNote(object.Name.Schema, "the definition of %s at %s is replaced by a later ALTER; the one at %s is used.",
				object.Name, object.At.WholeLine(), chosen.Object.At.WholeLine())
		default:
			chosen.Object.Rivals = append(chosen.Object.Rivals, object)
		}
	}
	return chosen.Object
}

// extras settles the triggers, sequences, synonyms and types, and returns the nullability of each alias type.
func (a *assembly) extras(scripts []script) map[schema.Name]schema.Nullability {
	type key struct {
		isType bool
		name   schema.Name
	}
	var order []key
	definitions := map[key][]tsql.Definition{}
	aliases, bases := map[schema.Name]schema.Nullability{}, map[schema.Name]schema.Type{}
	for _, s := range scripts {
		for _, definition := range s.Extras {
			object := definition.Object
			if object.Name.Name == "" {
				a.recordUnreadPart(schema.ExtraParts[object.Kind], object.Problem.At)
				continue
			}
			k := key{object.Kind == schema.KindType, object.Name}
			if definitions[k] == nil {
				order = append(order, k)
			}
			definitions[k] = append(definitions[k], definition)
			if alias, name := object.Alias, schema.IgnoreCase.Key(object.Name); alias != nil {
				aliases[name], bases[name] = alias.Nullability, alias.Base
			}
		}
	}
	for _, k := range order {
		for _, definition := range definitions[k] {
			applyAliases(definition.Object, aliases)
			if s := definition.Object.Sequence; s != nil {
				tsql.FillSequenceDefaults(s, bases[schema.IgnoreCase.Key(s.Type.Object())])
			}
		}
		a.db.Extras = append(a.db.Extras, a.choose(definitions[k]))
	}
	return aliases
}

// recordUnreadPart records that a statement about some part could not be read.
func (a *assembly) recordUnreadPart(part schema.Part, at schema.Position) {
	if !slices.Contains(a.db.Lacks, part) {
		a.db.Lacks = append(a.db.Lacks, part)
		a.db.AddNote("", "a statement about %s, at %s, could not be read.", part, at)
	}
}

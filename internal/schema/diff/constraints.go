package diff

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// constraintComparer pairs and compares constraints and indexes.
type constraintComparer struct{ *comparison }

var constraintParts = map[schema.ConstraintKind]schema.Part{
	schema.PrimaryKey: schema.PartKeys, schema.Unique: schema.PartKeys, schema.ForeignKey: schema.PartForeignKeys,
	schema.Check: schema.PartChecks, schema.Default: schema.PartDefaults, schema.Index: schema.PartIndexes,
}

// comparable lists the constraints of the kinds that both sides can tell.
func (r constraintComparer) comparable(object *schema.Object) []*schema.Constraint {
	var list []*schema.Constraint
	for i := range object.Constraints {
		if c := &object.Constraints[i]; r.knows(constraintParts[c.Kind]) {
			list = append(list, c)
		}
	}
	return list
}

func (r constraintComparer) compare(change *Change) {
	source, target := r.comparable(change.Source), r.comparable(change.Target)
	partners := map[*schema.Constraint]*schema.Constraint{}
	// Each rule pairs what the surer ones before it have left.
	for _, pairs := range []func(a, b *schema.Constraint) bool{
		func(a, b *schema.Constraint) bool {
			return a.Name != "" && r.Casing.Same(a.Name, b.Name) && (!a.EngineNamed() && !b.EngineNamed() || r.sameContent(a, b))
		},
		func(a, b *schema.Constraint) bool { return (a.EngineNamed() || b.EngineNamed()) && r.sameContent(a, b) },
		r.sameContent,
		r.samePlace,
	} {
		for _, a := range source {
			if partners[a] != nil {
				continue
			}
			if i := slices.IndexFunc(target, func(b *schema.Constraint) bool { return a.Kind == b.Kind && pairs(a, b) }); i >= 0 {
				partners[a] = target[i]
				target = slices.Delete(target, i, i+1)
			}
		}
	}
	// What one side could not give may be just what the other has more.
	for _, a := range source {
		if b := partners[a]; b != nil {
			r.comparePair(change, a, b)
		} else if len(change.Target.Omitted) == 0 && !r.Target.tuned(change.Target, a) {
			r.found(change, Title(a)+" ("+Summary(a)+") only in "+r.Source.Label)
			change.addConstraint(ConstraintChange{Source: a})
		}
	}
	for _, b := range target {
		if len(change.Source.Omitted) == 0 && !r.Source.tuned(change.Source, b) {
			r.found(change, Title(b)+" ("+Summary(b)+") only in "+r.Target.Label)
			change.addConstraint(ConstraintChange{Target: b})
		}
	}
	storageComparer(r).compare(change, partners)
}

// tuned reports whether automatic tuning made an index of that name on this side, which an export then has as an ordinary one.
func (s Side) tuned(table *schema.Object, index *schema.Constraint) bool {
	return index.Kind == schema.Index && slices.Contains(s.Others, schema.Other{Kind: schema.AutomaticIndex, Name: schema.Name{Schema: table.Name.Schema, Name: index.Name}})
}

// samePlace pairs the constraints of which there can be only one, and foreign keys of the same columns.
func (r constraintComparer) samePlace(a, b *schema.Constraint) bool {
	switch a.Kind {
	case schema.PrimaryKey:
		return true
	case schema.Default:
		return r.Casing.Same(a.Column, b.Column)
	case schema.ForeignKey:
		return r.sameNames(a.Columns, b.Columns) && r.Casing.Key(a.References) == r.Casing.Key(b.References)
	default:
		return false
	}
}

func (r constraintComparer) comparePair(change *Change, source, target *schema.Constraint) {
	named := !source.EngineNamed() && !target.EngineNamed()
	renamed := named && !r.Casing.Same(source.Name, target.Name)
	redefined, restated := !r.sameContent(source, target), r.state(source, target) != r.state(target, source)
	if named && !renamed && source.Name != target.Name {
		r.noteCase(string(source.Kind)+" of "+change.Name.String(), source.Name, target.Name)
	}
	if source.NotEnforced != target.NotEnforced && r.enforcesKeys() {
		r.note("On %s, %s is NOT ENFORCED on one side only. A %s has no such keys, so that is not counted as a difference.",
			change.Name, Title(source), r.Platform.Capabilities().Title)
	}
	switch {
	case redefined:
		r.found(change, Title(source)+" is "+r.versus(Summary(source), Summary(target)+either(renamed, " (as "+target.Name+")", "")))
	case renamed:
		r.found(change, string(source.Kind)+" ("+Summary(source)+") is named "+r.versus(source.Name, target.Name)+either(restated, ", and its state differs", ""))
	case restated:
		r.found(change, Title(source)+" is "+r.versus(r.state(source, target), r.state(target, source)))
	default:
		return
	}
	change.addConstraint(ConstraintChange{Source: source, Target: target, OnlyName: !redefined && !restated, OnlyState: !redefined && !renamed})
}

// addConstraint follows the detail that describes it.
func (c *Change) addConstraint(found ConstraintChange) {
	c.Constraints = append(c.Constraints, found)
	c.lastAbout(found)
}

// state says whether a constraint is in force, as far as that can differ from its counterpart's.
func (r constraintComparer) state(c, counterpart *schema.Constraint) string {
	switch {
	case !r.knows(schema.PartStates) || r.loose(c, counterpart):
		return ""
	case c.Disabled:
		return "disabled"
	// The engine never trusts one that replication may bypass. WITH NOCHECK means nothing on a key or a default.
	case c.Unchecked && !c.NotForReplication && (c.Kind == schema.Check || c.Kind == schema.ForeignKey):
		return "not checked against existing rows (WITH NOCHECK)"
	default:
		return "in force"
	}
}

// sameContent compares two constraints of one kind in all but their names and states.
func (r constraintComparer) sameContent(a, b *schema.Constraint) bool {
	if a.NotForReplication != b.NotForReplication && r.knows(schema.PartStates) {
		return false
	}
	switch a.Kind {
	case schema.Default:
		return r.Casing.Same(a.Column, b.Column) && tsql.SameExpression(a.Expression, b.Expression, r.Casing)
	case schema.Check:
		return a.OnDelete == b.OnDelete && tsql.SameExpression(a.Expression, b.Expression, r.Casing)
	case schema.ForeignKey:
		if !r.sameNames(a.Columns, b.Columns) || r.Casing.Key(a.References) != r.Casing.Key(b.References) || a.OnDelete != b.OnDelete || a.OnUpdate != b.OnUpdate {
			return false
		}
		if len(a.ReferencedColumns)+len(b.ReferencedColumns) == 0 {
			return true
		}
		return r.sameNames(r.referenced(r.Source, a), r.referenced(r.Target, b))
	default:
		if r.loose(a, b) {
			return r.sameNames(a.Index.KeyNames(), b.Index.KeyNames())
		}
		return r.sameIndex(&a.Index, &b.Index)
	}
}

func (r constraintComparer) enforcesKeys() bool {
	return !r.Platform.Known() || r.Platform.Capabilities().EnforcedKeys
}

// loose reports whether either is a key that is not enforced. It has no index, and exports leave out the words.
func (r constraintComparer) loose(a, b *schema.Constraint) bool {
	return (a.IsKey() || a.Kind == schema.ForeignKey) && (a.NotEnforced || b.NotEnforced || !r.enforcesKeys())
}

// referenced spells out the columns of a foreign key that points at a primary key without naming them.
func (r constraintComparer) referenced(side Side, c *schema.Constraint) []string {
	if len(c.ReferencedColumns) > 0 {
		return c.ReferencedColumns
	}
	key := r.Casing.Key(c.References)
	if parent := cmp.Or(side.ByName[key], side.outside[key]); parent != nil {
		return parent.PrimaryKey()
	}
	return nil
}

func (r constraintComparer) sameNames(a, b []string) bool {
	return slices.EqualFunc(a, b, r.Casing.Same)
}

func (r constraintComparer) sameSet(a, b []string) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(name string) bool { return !r.Casing.Contains(b, name) })
}

func (r constraintComparer) sameIndex(a, b *schema.IndexShape) bool {
	sameKeys := slices.EqualFunc(a.Keys, b.Keys, func(x, y schema.KeyColumn) bool { return x.Descending == y.Descending && r.Casing.Same(x.Name, y.Name) })
	if a.Type == schema.ColumnStore {
		sameKeys = r.sameSet(a.KeyNames(), b.KeyNames())
	}
	if !sameKeys || a.Type != b.Type || a.Unique != b.Unique || !r.sameSet(a.Included, b.Included) || !r.Casing.Same(a.Using, b.Using) {
		return false
	}
	if (a.Clustered != b.Clustered || !tsql.SameExpression(a.Filter, b.Filter, r.Casing)) && r.knows(schema.PartIndexLayout) {
		return false
	}
	return !r.knows(schema.PartIndexOptions) || r.sameNames(a.Order, b.Order) && slices.Equal(modelledOptions(a), modelledOptions(b))
}

// modelledOptions are as the catalog would give them.
func modelledOptions(shape *schema.IndexShape) []schema.Option {
	var list []schema.Option
	for _, option := range shape.Options {
		if n, err := strconv.ParseUint(option.Value, 10, 31); err == nil && n > 0 && option.Name == "BUCKET_COUNT" {
			option.Value = strconv.FormatUint(1<<bits.Len64(n-1), 10)
		}
		if tsql.Modelled(option) {
			list = append(list, option)
		}
	}
	return list
}

// Title names a constraint for people. A name that the engine chose tells them nothing.
func Title(c *schema.Constraint) string {
	title := string(c.Kind)
	if !c.EngineNamed() {
		title += " " + c.Name
	}
	if c.Kind == schema.Default {
		title += " of column " + c.Column
	}
	return title
}

// Summary is a constraint's content, in a short form for people.
func Summary(c *schema.Constraint) string {
	var words []string
	add := func(has bool, text string) {
		if has {
			words = append(words, text)
		}
	}
	list := func(names []string) string { return strings.Join(names, ", ") }
	shape := c.Index
	var keys []string
	for _, key := range shape.Keys {
		keys = append(keys, key.Name+either(key.Descending, " DESC", ""))
	}
	add(c.Expression != "", tsql.Bare(tsql.ConcealDefault(c, tsql.Mask)))
	add(c.Kind == schema.ForeignKey, list(c.Columns)+" to "+c.References.String()+either(len(c.ReferencedColumns) > 0, " ("+list(c.ReferencedColumns)+")", ""))
	add(c.OnDelete != "", "ON DELETE "+c.OnDelete)
	add(c.OnUpdate != "", "ON UPDATE "+c.OnUpdate)
	add(c.NotForReplication, "NOT FOR REPLICATION")
	add(shape.Unique && !c.IsKey(), "unique")
	add(shape.Clustered || c.Kind == schema.PrimaryKey, either(shape.Clustered, "clustered", "nonclustered"))
	add(shape.Type != schema.RowStore, strings.ToLower(string(shape.Type)))
	add(keys != nil, "on "+list(keys))
	add(len(shape.Included) > 0, "including "+list(shape.Included))
	add(len(shape.Order) > 0, "ordered by "+list(shape.Order))
	add(shape.Using != "", "using "+shape.Using)
	add(shape.Filter != "", "where "+tsql.Bare(shape.Filter))
	for _, option := range modelledOptions(&shape) {
		add(true, "with "+option.Name+" = "+option.Value)
	}
	return tsql.Mask(strings.Join(words, " "))
}

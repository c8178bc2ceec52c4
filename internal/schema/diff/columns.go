package diff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// columnComparer compares two columns of one name.
type columnComparer struct{ *comparison }

func (r columnComparer) compare(change *Change, source, target *schema.Column) {
	if source.Name != target.Name {
		r.noteCase("column of "+change.Name.String(), source.Name, target.Name)
	}
	found, before := ColumnChange{Source: source, Target: target}, len(change.Details)
	if r.shapesDiffer(change.Name, source, target) {
		found.Retyped = !r.sameType(source, target)
		change.Details = append(change.Details, "column "+source.Name+" is "+r.versus(source.Shape(), target.Shape()))
	}
	switch {
	case r.Full && r.coverage.unappliedAlike(change):
		r.compareAttributes(change, &found)
	case r.Full || (source.Identity == nil) == (target.Identity == nil):
	case !r.knows(schema.PartIdentity):
		r.note("Whether %s.%s is an identity is not compared, since one side does not say.", change.Name, source.Name)
	default:
		// Whether a column is an identity decides which INSERTs work, as its type does.
		found.Reidentified = r.aspect(change, "column "+source.Name, r.identity(source), r.identity(target))
	}
	if len(change.Details) > before {
		change.Columns = append(change.Columns, found)
		change.About(found, change.Details[before:]...)
	}
}

func (r columnComparer) shapesDiffer(table schema.Name, source, target *schema.Column) bool {
	if r.Source.ColumnsOnly || r.Target.ColumnsOnly {
		if source.Type.Name == "" || target.Type.Name == "" {
			r.note("The type of %s.%s is not compared: it is computed on one side, and the other does not say which columns are.", table, source.Name)
			return false
		}
		if r.sameColumn(plain(source), plain(target)) {
			return false
		}
	}
	if source.Type != target.Type && r.Casing.Same(source.Type.String(), target.Type.String()) && source.Type.String() != target.Type.String() {
		r.noteCase("type of "+table.String()+"."+source.Name, source.Type.String(), target.Type.String())
	}
	return !r.sameColumn(source, target)
}

// plain is a column as INFORMATION_SCHEMA would show it, as far as that can be told.
func plain(column *schema.Column) *schema.Column {
	shown := *column
	shown.Computed = ""
	if shown.Type == (schema.Type{Name: "sysname"}) {
		shown.Type.Name = "nvarchar(128)"
	}
	return &shown
}

func (r columnComparer) sameType(a, b *schema.Column) bool {
	if a.Computed != "" || b.Computed != "" {
		return a.Computed != "" && b.Computed != ""
	}
	return r.Casing.Same(a.Type.Schema, b.Type.Schema) && r.Casing.Same(a.Type.Name, b.Type.Name)
}

// sameColumn takes two computed columns as the same: the engine infers their type and nullability.
func (r columnComparer) sameColumn(a, b *schema.Column) bool {
	return r.sameType(a, b) && (a.Computed != "" || a.Nullability == b.Nullability)
}

// uncertainColumns explains the columns that cannot be compared.
func (r columnComparer) uncertainColumns(change *Change) []string {
	var doubts []string
	for _, c := range change.Columns {
		switch {
		case c.Source == nil || c.Target == nil:
		case r.Source.ColumnsOnly && c.Source.Type.Schema == "" && c.Target.Type.Schema != "",
			r.Target.ColumnsOnly && c.Target.Type.Schema == "" && c.Source.Type.Schema != "":
			doubts = append(doubts, fmt.Sprintf("column %s has an alias type on one side, and the snapshot gives only base types; take it again with sqlparity", c.Source.Name))
		case !c.Retyped && !r.sameColumn(c.Source, c.Target) && (c.Source.Nullability == schema.NullUnknown || c.Target.Nullability == schema.NullUnknown):
			doubts = append(doubts, fmt.Sprintf("column %s takes its nullability from type %s, which no file defines; write NULL or NOT NULL", c.Source.Name, c.Source.Type))
		}
	}
	if change.Source != nil && change.Source.Table != nil && r.Casing == schema.IgnoreCase && change.Source.Table.HasCaseTwins() {
		doubts = append(doubts, "two columns differ only in case, which the target cannot tell apart")
	}
	return doubts
}

// compareAttributes compares all of a column but its name, type and nullability.
func (r columnComparer) compareAttributes(change *Change, found *ColumnChange) {
	source, target := found.Source, found.Target
	if bare(source) && bare(target) {
		return
	}
	column := "column " + source.Name
	if r.knows(schema.PartCollations) && !r.sameCollation(source, target) {
		found.Recollated = r.aspect(change, "the collation of "+column, cmp.Or(source.Collation, "the database's"), cmp.Or(target.Collation, "the database's"))
	}
	if r.knows(schema.PartMasks) && !tsql.SameMask(source.Mask, target.Mask) {
		found.Remasked = r.aspect(change, "the mask of "+column, cmp.Or(source.Mask, "not set"), cmp.Or(target.Mask, "not set"))
		if found.Remasked {
			change.lastAbout(ColumnMask(source.Name))
		}
	}
	if r.knows(schema.PartIdentity) && (source.Identity != nil || target.Identity != nil) {
		found.Reidentified = r.aspect(change, column, r.identity(source), r.identity(target))
	}
	if r.knows(schema.PartComputed) && source.Computed != "" && target.Computed != "" {
		if source.Computed != schema.Unreadable && target.Computed != schema.Unreadable && !tsql.SameExpression(source.Computed, target.Computed, r.Casing) {
			found.Recomputed = true
			r.found(change, column+" is "+r.versus("AS "+tsql.Mask(source.Computed), "AS "+tsql.Mask(target.Computed)))
		}
		found.Recomputed = r.aspect(change, column, flag(source.Persisted, "PERSISTED"), flag(target.Persisted, "PERSISTED")) || found.Recomputed
		found.Recomputed = r.compareStoredNullability(change, source, target) || found.Recomputed
	}
	flags := func(part schema.Part, inSource, inTarget string) {
		if inSource != inTarget && r.knows(part) {
			found.Reflagged = r.aspect(change, column, inSource, inTarget)
		}
	}
	flags(schema.PartColumnFlags, flag(source.Sparse, "SPARSE"), flag(target.Sparse, "SPARSE"))
	flags(schema.PartColumnFlags, flag(source.RowGUID, "ROWGUIDCOL"), flag(target.RowGUID, "ROWGUIDCOL"))
	flags(schema.PartTemporal, flag(source.Hidden, "HIDDEN"), flag(target.Hidden, "HIDDEN"))
	flags(schema.PartTemporal, generated(source), generated(target))
}

// compareStoredNullability is for PERSISTED NOT NULL. A catalog also says NOT NULL where the engine inferred it, which a file need not repeat.
func (r columnComparer) compareStoredNullability(change *Change, source, target *schema.Column) bool {
	if !source.Persisted || !target.Persisted || source.Required() == target.Required() || tsql.NeverNull(source.Computed) {
		return false
	}
	strict, silent := r.Source, r.Target
	if target.Required() {
		strict, silent = silent, strict
	}
	if silent.FromFiles && !strict.FromFiles {
		r.leaveOut("NOT NULL on persisted columns", fault.Text("%s has it, declared or inferred; write it in %s too", strict.Label, silent.Label), true, change.Name)
		return false
	}
	return r.aspect(change, "column "+source.Name, either(source.Required(), "NOT NULL", "nullable"), either(target.Required(), "NOT NULL", "nullable"))
}

// bare reports whether a column has none of what compareAttributes looks at, as most have not.
func bare(c *schema.Column) bool {
	return c.Collation == "" && c.Mask == "" && c.Identity == nil && c.Computed == "" && c.Generated == "" && !c.Sparse && !c.RowGUID && !c.Hidden
}

func flag(set bool, word string) string {
	if set {
		return word
	}
	return "not " + word
}

func generated(column *schema.Column) string {
	return either(column.Generated != "", "GENERATED AS "+column.Generated, "not GENERATED")
}

// identity describes as much of a column's identity as both sides can have and tell.
func (r columnComparer) identity(column *schema.Column) string {
	if column.Identity == nil {
		return "not IDENTITY"
	}
	shown := schema.Identity{NotForReplication: column.Identity.NotForReplication && r.knows(schema.PartStates)}
	seedless := func(p schema.Platform) bool { return p.Known() && !p.Capabilities().IdentitySeed }
	if r.knows(schema.PartSeeds) && !seedless(r.Platform) && !seedless(r.Source.Settings.Platform) && !seedless(r.Target.Settings.Platform) {
		shown.Seed, shown.Increment = cmp.Or(column.Identity.Seed, "1"), cmp.Or(column.Identity.Increment, "1")
	}
	return shown.String()
}

// sameCollation takes a collation that is spelt out for the same as none, if it is what none would mean.
func (r columnComparer) sameCollation(source, target *schema.Column) bool {
	stated := func(column *schema.Column) string {
		return either(strings.EqualFold(column.Collation, "database_default"), "", column.Collation)
	}
	a, b := stated(source), stated(target)
	if strings.EqualFold(a, b) || !tsql.TakesCollation(source.Type) || !tsql.TakesCollation(target.Type) || source.Computed != "" || target.Computed != "" {
		return true
	}
	inSource, inTarget := defaultCollation(r.Source), defaultCollation(r.Target)
	switch {
	case b == "":
		return strings.EqualFold(a, cmp.Or(inTarget, inSource))
	case a == "":
		return strings.EqualFold(b, inSource) || strings.EqualFold(b, inTarget)
	default:
		return false
	}
}

// defaultCollation is empty where a side gives no more than the casing.
func defaultCollation(side Side) string {
	name := cmp.Or(side.Settings.DataCollation, side.Settings.Collation)
	return either(strings.Contains(name, "_") && !strings.HasPrefix(name, schema.CatalogCollation), name, "")
}

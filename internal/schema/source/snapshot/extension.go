package snapshot

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// readExtension reads our part of the manifest, and the files that it lists.
func (r *reader) readExtension() error {
	own := r.Own
	r.db.Settings.Collation, r.db.ColumnsOnly, r.db.Unknown = own.Collation, own.ColumnsOnly, own.Unknown
	for _, gap := range own.Gaps {
		r.gap("when the snapshot was taken, " + gap)
	}
	for _, e := range own.Others {
		r.db.Others = append(r.db.Others, schema.Other{Kind: e.Kind, Name: e.name(), Binds: tsql.FillVariables(e.Binds, r.variables)})
	}
	for _, e := range own.Possible {
		r.db.Possible = append(r.db.Possible, schema.Possible{Name: e.name(), At: schema.Position{File: manifestName}, Digest: e.Digest})
	}
	for _, e := range own.Objects {
		if err := r.readEntry(e); err != nil {
			return err
		}
	}
	if err := r.readFull(); err != nil {
		return err
	}
	// Whatever else the manifest admits to holds for us too.
	if len(own.Gaps) == 0 {
		r.truncation()
	}
	r.skipped()
	return nil
}

func (r *reader) readEntry(e entry) error {
	name := e.name()
	if e.Unread != "" && r.byName[name] == nil {
		r.unread(schema.Kind(e.Kind), name, "when the snapshot was taken, "+e.Unread)
	}
	if e.File != "" {
		if err := r.readObject(e.File, &name); err != nil {
			return err
		}
	}
	object := r.byName[name]
	if object == nil || object.Problem != nil {
		return nil
	}
	object.Omitted = e.Omitted
	if e.Details != "" {
		text, err := r.text(e.Details)
		if err != nil {
			return err
		}
		addDetails(object, tsql.Parse(e.Details, tsql.FillVariables(text, r.variables)))
	}
	e.restoreStates(object)
	if e.History != nil && object.Table != nil {
		object.Table.Versioned, object.Table.History = true, schema.Name{Schema: e.History[0], Name: e.History[1]}
	}
	return nil
}

// addDetails trusts coop's file for all that is compared, since that is the one people read.
func addDetails(object *schema.Object, details *tsql.File) {
	if object.Table != nil {
		whole := onlyTable(details, object.Name, object.At)
		if whole.Table == nil || !slices.EqualFunc(whole.Table.Columns, object.Table.Columns, func(a, b schema.Column) bool { return a.Name == b.Name }) {
			object.Omitted = append(object.Omitted, "clauses that no longer fit its columns")
			return
		}
		for i, listed := range object.Table.Columns {
			column := &whole.Table.Columns[i]
			listed.Type.XMLSchema = column.Type.XMLSchema
			// Coop's form says NULL where the nullability is not known.
			if listed.Computed == "" && (column.Computed != "" || column.Nullability != schema.NullUnknown || listed.Nullability != schema.Null) {
				column.Nullability = listed.Nullability
			}
			column.Type, column.Line = listed.Type, listed.Line
			if column.Computed == "()" {
				column.Computed = schema.Unreadable
			}
		}
		object.Table, object.Constraints = whole.Table, whole.Constraints
		for i := range object.Constraints {
			object.Constraints[i].At = schema.Position{} // their lines are not in the object's file
		}
	}
	for _, addition := range details.Additions {
		object.Constraints = append(object.Constraints, addition.Constraint)
	}
	object.InferClustering()
}

func restoredClauses(stored []clause) (list []schema.Clause) {
	for _, c := range stored {
		each := schema.Clause{What: c.What, Digest: c.Digest}
		if len(c.About) == 2 {
			each.About = schema.Name{Schema: c.About[0], Name: c.About[1]}
		}
		list = append(list, each)
	}
	return list
}

func (e *entry) restoreStates(object *schema.Object) {
	object.Unmodelled = restoredClauses(e.Unmodelled)
	if object.Module != nil {
		object.Module.OptionsOff = slices.DeleteFunc(e.OptionsOff, func(option string) bool { return !tsql.IsSavedOption(option) })
	}
	if object.Trigger != nil {
		object.Trigger.Disabled = len(e.Disabled) > 0
	}
	for i := 0; len(e.Disabled)+len(e.Unchecked) > 0 && i < len(object.Constraints); i++ {
		c := &object.Constraints[i]
		c.Disabled, c.Unchecked = slices.Contains(e.Disabled, stateKey(*c)), c.Unchecked || slices.Contains(e.Unchecked, stateKey(*c))
	}
}

func (r *reader) readFull() error {
	full := r.Own.Full
	r.db.Settings.DataCollation, r.db.Lacks, r.db.Unmodelled = full.DataCollation, full.Lacks, restoredClauses(full.Unmodelled)
	r.db.Statements = full.Statements
	for _, p := range full.Permissions {
		// Its name is scripted as it stands.
		if p.Permission == "" || strings.ContainsFunc(p.Permission, func(r rune) bool { return r != ' ' && (r < 'A' || r > 'Z') }) {
			return r.incomplete("its manifest has a damaged permission")
		}
		r.db.Permissions = append(r.db.Permissions, schema.Permission{
			State: p.State, Name: p.Permission, Class: p.Class, On: schema.Name{Schema: p.Schema, Name: p.Name}, Column: p.Column, Grantee: p.Grantee,
		})
	}
	read := map[schema.Other]bool{}
	for _, e := range full.Extras {
		object, err := r.readExtra(e)
		if err != nil {
			return err
		}
		r.db.Extras, read[schema.Other{Kind: e.Kind, Name: e.name()}] = append(r.db.Extras, object), true
	}
	r.db.Others = slices.DeleteFunc(r.db.Others, func(o schema.Other) bool { return read[o] })
	return nil
}

func (r *reader) readExtra(e entry) (*schema.Object, error) {
	kind, at := schema.Kind(e.Kind), schema.Position{File: e.File}
	if !kind.Extra() {
		return nil, r.incomplete("its manifest lists an object of an unknown kind")
	}
	object := &schema.Object{Kind: kind, Name: e.name(), Problem: &schema.Problem{Reason: "when the snapshot was taken, " + e.Unread}}
	if e.Unread != "" {
		return object, nil
	}
	text, err := r.text(e.File)
	if err != nil {
		return nil, err
	}
	text = tsql.FillVariables(text, r.variables)
	if kind == schema.KindTrigger {
		object = tsql.ParseStored(kind, e.name(), at, text)
	} else if found := tsql.Parse(e.File, text).Extras; len(found) == 1 && found[0].Object.Kind == kind {
		object = found[0].Object
	} else {
		object.Problem = &schema.Problem{At: at, Reason: "the file does not hold one CREATE " + strings.ToUpper(e.Kind)}
	}
	object.Name, object.Omitted = e.name(), e.Omitted
	e.restoreStates(object)
	return object, nil
}

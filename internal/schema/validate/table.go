package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// definition judges all of an object but a module's text.
func (f *findings) definition() {
	object := f.object
	f.at, f.offset = object.At, 0
	if object.Problem != nil {
		f.at = cmp.Or(object.Problem.At, object.At)
		f.warn(NotRead, "it could not be read, so it is not checked: %s.", strings.TrimSuffix(object.Problem.Reason, "."))
		return
	}
	f.platform()
	switch {
	case object.Table != nil:
		f.columns()
	case object.Trigger != nil && object.Trigger.On.Name != "":
		f.table(object.Trigger.On)
	case object.Sequence != nil:
		f.columnType(object.Sequence.Type)
	case len(object.Synonym) > 0 && len(object.Synonym) < 3:
		if name := written(object.Synonym); f.Resolve(object.Synonym, schema.DefaultSchema).Object == nil && !isSystem(object.Synonym) && !f.unmodelled(name) {
			f.warn(MissingObject, "it stands for %s, which does not exist.", name)
			f.suggest(name.String(), f.nearObject(name, false))
		}
	}
	for i := range object.Constraints {
		f.constraint(&object.Constraints[i])
	}
	for _, edit := range object.Edits {
		f.at, f.within = edit.At, ""
		f.warn(NotRead, "this statement changes it and is not applied, so what it has afterwards is not known.")
	}
}

// platform reports what the target refuses, at its column's line if it is about one.
func (f *findings) platform() {
	if f.native || !f.target.Narrow && !f.target.Mirrored && !f.target.Distribution {
		return
	}
	if f.object.Kind == schema.KindTable && !f.target.TableDDL {
		f.add(Problem{Rule: Unsupported}, "so this can only describe one that is there", "%s does not take CREATE TABLE.", f.targetName())
		return
	}
	lines := map[string]int{}
	for i := 0; f.object.Table != nil && i < len(f.object.Table.Columns); i++ {
		for _, phrase := range f.target.RefusesColumn(&f.object.Table.Columns[i]) {
			lines[phrase] = f.object.Table.Columns[i].Line
		}
	}
	for _, phrase := range f.refuses(f.object) {
		f.at.Line = cmp.Or(lines[phrase], f.object.At.Line)
		f.unsupported(phrase)
	}
	f.at = f.object.At
}

func (f *findings) columns() {
	columns := f.object.Table.Columns
	// The reader refuses a name that is repeated letter for letter.
	repeats := f.Casing == schema.IgnoreCase && f.db.FromFiles && f.object.Table.HasCaseTwins()
	for i, column := range columns {
		f.at.Line = cmp.Or(column.Line, f.object.At.Line)
		if repeats && slices.ContainsFunc(columns[:i], func(c schema.Column) bool { return f.Casing.Same(c.Name, column.Name) }) {
			f.add(Problem{Rule: Duplicate, Member: column.Name}, "", "it has two columns named %s.", column.Name)
		}
		if f.columnType(column.Type); column.Computed != "" && column.Computed != schema.Unreadable {
			f.within = "in the computed column " + column.Name + ", "
			f.ExpressionReferences(f.object, column.Computed, f.reference)
			f.within = ""
		}
	}
}

func (f *findings) columnType(t schema.Type) {
	if t.Schema != "" {
		f.typeNamed([]string{t.Schema, t.Name})
	}
}

// table finds the one that a trigger or a foreign key is on, or reports it.
func (f *findings) table(name schema.Name) *schema.Object {
	found := f.Get(name)
	if found == nil && f.object.Name.Schema != name.Schema && name.Schema == schema.DefaultSchema {
		// The name may have been bare.
		found = f.Get(schema.Name{Schema: f.object.Name.Schema, Name: name.Name})
	}
	if found == nil && !f.unmodelled(name) {
		f.add(Problem{Rule: MissingObject, About: name}, f.mayExist(name), "the table %s does not exist.", name)
		f.suggest(name.String(), f.nearObject(name, false))
	}
	return found
}

// has reports each of some columns that an object lacks.
func (f *findings) has(object *schema.Object, columns []string) (all bool) {
	all, shape := true, f.Shape(object)
	for _, name := range columns {
		m := shape.Find(f.Casing.Fold(name))
		if all = all && m.Name != ""; m.Name == "" && !m.Open && !strings.Contains(name, "$") {
			f.missingColumn(name, []bind.Source{{Object: object, Shape: shape}}, "")
		}
	}
	return all
}

func (f *findings) constraint(c *schema.Constraint) {
	f.at, f.within = f.placeOf(c), "in "+c.Describe()+", "
	switch c.Kind {
	case schema.Check, schema.Default:
		if !c.Edge {
			f.ExpressionReferences(f.object, c.Expression, f.reference)
		}
		if c.Column != "" {
			f.has(f.object, []string{c.Column})
		}
	case schema.ForeignKey:
		f.foreignKey(c)
	default:
		if f.has(f.object, slices.Concat(c.Index.KeyNames(), c.Index.Included, c.Index.Order)); c.Index.Filter != "" {
			f.ExpressionReferences(f.object, c.Index.Filter, f.reference)
		}
	}
}

// placeOf is where a constraint is written, else its column, else its table.
func (f *findings) placeOf(c *schema.Constraint) schema.Position {
	at := schema.Position{File: cmp.Or(c.At.File, f.object.At.File), Line: c.At.Line}
	for i := 0; at.Line == 0 && c.Column != "" && f.object.Table != nil && i < len(f.object.Table.Columns); i++ {
		if column := &f.object.Table.Columns[i]; column.Name == c.Column {
			at.Line = column.Line
		}
	}
	at.Line = cmp.Or(at.Line, f.object.At.Line)
	return at
}

func (f *findings) foreignKey(c *schema.Constraint) {
	own, parent := f.has(f.object, c.Columns), f.table(c.References)
	if parent == nil || parent.Problem != nil || !f.has(parent, c.ReferencedColumns) || !own {
		return
	}
	p := Problem{Rule: ForeignKey, About: parent.Name}
	if parent.Table == nil {
		f.add(p, "", "the %s %s is referenced, and is no table.", parent.Describe(), parent.Name)
		return
	}
	referenced := c.ReferencedColumns
	if len(referenced) == 0 {
		referenced = parent.PrimaryKey()
	}
	unseen := !f.db.Knows(schema.PartKeys) || !f.db.Knows(schema.PartIndexes) || f.unread[schema.DynamicSQL] || f.native
	doubt := when(unseen || len(parent.Edits)+len(parent.Rivals)+len(f.object.Edits)+len(f.db.Gaps) > 0, "unless a statement that is not read sees to that")
	isKey := func(key schema.Constraint) bool {
		names := key.Index.KeyNames()
		return (key.IsKey() || key.Index.Unique && key.Index.Filter == "") && len(names) == len(referenced) &&
			!slices.ContainsFunc(names, func(name string) bool { return !f.Casing.Contains(referenced, name) })
	}
	switch {
	case len(referenced) == 0:
		f.add(p, doubt, "the table %s has no primary key to reference.", parent.Name)
	case len(referenced) != len(c.Columns):
		f.add(p, doubt, "a list of %s references one of %d in %s.", english.Plural(len(c.Columns), "column", ""), len(referenced), parent.Name)
	case !f.target.EnforcedKeys:
	case !slices.ContainsFunc(parent.Constraints, isKey):
		f.add(p, doubt, "the table %s has no primary key, unique key or unique index on %s.", parent.Name, strings.Join(referenced, ", "))
	default:
		for i, name := range c.Columns {
			if from, to := f.typeOf(f.object, name), f.typeOf(parent, referenced[i]); from != to && from != "" && to != "" {
				f.add(p, doubt, "the column %s is %s, and %s.%s, which it references, is %s.", name, from, parent.Name, referenced[i], to)
			}
		}
	}
}

// typeOf is a column's type as a foreign key compares it, or empty if that is not known.
func (f *findings) typeOf(table *schema.Object, name string) string {
	for _, column := range table.Table.Columns {
		if t := column.Type; f.Casing.Same(column.Name, name) && t.Schema == "" && t.Name != "sysname" && !strings.Contains(t.Name, "$(") {
			return strings.Replace(t.Name, "numeric", "decimal", 1)
		}
	}
	return ""
}

// definedOnce reports the other definitions of an object's name.
func (c *Checker) definedOnce(object *schema.Object) []Problem {
	f := &findings{Checker: c, object: object, at: object.At}
	if other := c.Find(object.Kind, object.Name); other != object && object.Trigger == nil {
		f.add(Problem{Rule: Duplicate}, when(c.db.FromFiles, "so only one of them can be created"), "its name is that of the %s %s%s.", other.Describe(), other.Name, when(other.At.File != "", " at "+other.At.WholeLine().String()))
	}
	for _, rival := range object.Rivals {
		if f.at = rival.At; rival.Problem != nil || object.Problem != nil || tsql.Digest(tsql.CreateText(rival)) != tsql.Digest(tsql.CreateText(object)) {
			f.warn(Duplicate, "it is defined in another way at %s, and only that definition is checked.", object.At.WholeLine())
		}
	}
	return f.list
}

// loose lists the problems that are in no object.
func (s *side) loose(kept *schema.Database, filter schema.Filter) (list []Problem) {
	for _, gap := range kept.Gaps {
		list = append(list, Problem{Severity: Warning, Rule: NotRead, At: gap.At.WholeLine(), Message: "This could not be read, so it is not checked: " + strings.TrimSuffix(gap.Reason, ".") + "."})
	}
	if slices.ContainsFunc(kept.Unmodelled, func(c schema.Clause) bool { return c.What == schema.UnreadDDL }) {
		list = append(list, Problem{Severity: Warning, Rule: NotRead, Message: "There are " + string(schema.UnreadDDL) + "."})
	}
	for _, p := range kept.Possible {
		if p.Name.Name != "" && !s.undefined[schema.IgnoreCase.Key(p.Name)] && !s.undefined[p.Name] {
			list = append(list, Problem{Severity: Warning, Rule: DynamicSQL, At: p.At.WholeLine(), Object: p.Name, Message: "It may be created or changed in a way that is not read, so it is not checked."})
		}
	}
	for _, orphan := range kept.Orphans {
		_, possible := s.possible[schema.IgnoreCase.Key(orphan.Name)]
		if !possible && len(kept.Gaps) == 0 && s.target.TableDDL && filter.KeepsName(schema.KindTable, orphan.Name) {
			list = append(list, Problem{Severity: Error, Rule: MissingObject, At: orphan.At.WholeLine(), Object: orphan.Name, About: orphan.Name,
				Message: fmt.Sprintf("The table %s, to which this adds a constraint or an index, does not exist.", orphan.Name)})
		}
	}
	return list
}

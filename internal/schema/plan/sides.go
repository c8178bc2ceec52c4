package plan

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
)

// sides answers questions about the two schemas, which no step changes.
type sides struct {
	*diff.Result
	target  schema.Capabilities
	options Options
	changes map[id]*diff.Change
	// source and existing resolve names as they will be, and as they are on the target after the renames. unrenamed is before those.
	source, existing, unrenamed *side
	index                       *dependentIndex
	// wide has the positions of a wide table's columns, by folded name.
	wide map[*schema.Table]map[string]int
}

func newSides(result *diff.Result, options Options) *sides {
	s := &sides{
		Result: result, target: options.Target, options: options, changes: map[id]*diff.Change{}, wide: map[*schema.Table]map[string]int{},
		source: newSide(result.Source, result, options.scans), existing: newSide(result.Target, result, options.scans),
	}
	for _, change := range result.Changes {
		if change.Kind.Feature() == "" {
			s.changes[s.idOf(change.Kind, change.Name)] = change
		}
	}
	return s
}

// side has every object of one schema, also those that are not compared.
type side struct {
	*bind.Index
	diff.Side
	// outside marks those that the filter left out.
	outside map[*schema.Object]bool
}

func newSide(of diff.Side, result *diff.Result, scans bind.Scans) *side {
	options := bind.Options{Casing: result.Casing, Databases: []string{result.Source.Settings.Database, result.Target.Settings.Database}, Scans: scans}
	s := &side{of.Bind(options, of.Others...), of, map[*schema.Object]bool{}}
	for _, object := range slices.Concat(of.Outside, of.OutsideExtras) {
		s.outside[object] = true
	}
	return s
}

func (s *side) get(key id) *schema.Object {
	if key.isType {
		return s.Find(schema.KindType, key.Name)
	}
	return s.Get(key.Name)
}

// id is an object's folded name. Types have names of their own.
type id struct {
	schema.Name
	isType bool
}

// name words an option as the front end does.
func (s *sides) name(o option.Option) string { return s.options.Namer.Of(o) }

func (s *sides) key(name schema.Name) id { return id{Name: s.Casing.Key(name)} }

func (s *sides) idOf(kind schema.Kind, name schema.Name) id {
	return id{s.Casing.Key(name), kind == schema.KindType}
}

func (s *sides) id(object *schema.Object) id { return s.idOf(object.Kind, object.Name) }

// column finds a table's column, if there is such a table and column.
func (s *sides) column(table *schema.Object, name string) *schema.Column {
	if table == nil || table.Table == nil {
		return nil
	}
	if column := s.indexedColumn(table.Table, name); column != nil {
		return column
	}
	for i := range table.Table.Columns {
		if column := &table.Table.Columns[i]; s.Casing.Same(column.Name, name) {
			return column
		}
	}
	return nil
}

// A table with fewer columns is searched quicker than it is indexed.
const wideTable = 64

// indexedColumn finds a column of a wide table. Nil proves nothing, as a planned shape can change after it is indexed.
func (s *sides) indexedColumn(table *schema.Table, name string) *schema.Column {
	if len(table.Columns) < wideTable {
		return nil
	}
	if s.wide[table] == nil {
		s.wide[table] = make(map[string]int, len(table.Columns))
		for i, column := range slices.Backward(table.Columns) {
			s.wide[table][s.Casing.Fold(column.Name)] = i
		}
	}
	if i, ok := s.wide[table][s.Casing.Fold(name)]; ok && i < len(table.Columns) && s.Casing.Same(table.Columns[i].Name, name) {
		return &table.Columns[i]
	}
	return nil
}

// unaliased gives a column the base of its alias type, which is what decides the values that it can hold.
func unaliased(column *schema.Column, in *side) *schema.Column {
	if column == nil {
		return nil
	}
	if alias := in.Find(schema.KindType, column.Type.Object()); alias != nil && alias.Alias != nil {
		column = new(*column)
		column.Type = alias.Alias.Base
	}
	return column
}

// defaultOf finds the default of a column.
func (s *sides) defaultOf(table *schema.Object, column string) *schema.Constraint {
	for i, c := range table.Constraints {
		if c.Kind == schema.Default && s.Casing.Same(c.Column, column) {
			return &table.Constraints[i]
		}
	}
	return nil
}

// filled reports whether a new column of the source gets a value in the rows that exist.
func (s *sides) filled(table *schema.Object, column *schema.Column) bool {
	c := s.defaultOf(table, column.Name)
	return c != nil && c.Fills(column) || column.Identity != nil || column.Type == schema.RowVersion
}

// retyped reports whether a column gets another type, or one that keeps its name and not its definition.
func (s *sides) retyped(old, column *schema.Column) bool {
	change := s.changes[s.idOf(schema.KindType, column.Type.Object())]
	return old.Type != column.Type || change != nil && change.Redefined && s.target.TableDDL
}

// ownColumns leaves out the words of a check that are not columns.
func (s *sides) ownColumns(on tableConstraint) []string {
	var names []string
	for _, name := range on.constraint.Columns {
		if s.column(on.table, name) != nil && !s.Casing.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// referencedColumns are the columns of parent that a foreign key points at.
func referencedColumns(parent *schema.Object, fk *schema.Constraint) []string {
	if len(fk.ReferencedColumns) > 0 || parent == nil {
		return fk.ReferencedColumns
	}
	return parent.PrimaryKey()
}

// isKeyOn reports whether a foreign key to those columns can rest on c.
func (s *sides) isKeyOn(c *schema.Constraint, columns []string) bool {
	keys := c.Index.KeyNames()
	return isUnique(c) && c.Index.Filter == "" && len(keys) == len(columns) && s.covers(keys, columns)
}

func (s *sides) covers(all, some []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !s.Casing.Contains(all, name) })
}

func (s *sides) keysOn(table *schema.Object, columns []string) []*schema.Constraint {
	var keys []*schema.Constraint
	for i := range table.Constraints {
		if s.isKeyOn(&table.Constraints[i], columns) {
			keys = append(keys, &table.Constraints[i])
		}
	}
	return keys
}

func (s *sides) beforeRenames() *side {
	if len(s.Renamed) == 0 {
		return s.existing
	}
	if s.unrenamed == nil {
		s.unrenamed = newSide(s.Before, s.Result, s.options.scans)
	}
	return s.unrenamed
}

// before is an object of the target under the names that it has now.
func (s *sides) before(object *schema.Object) *schema.Object {
	if len(s.Renamed) == 0 {
		return object
	}
	name := s.oldName(object.Name)
	if object.Trigger != nil && name == object.Name {
		name.Schema = s.oldName(object.Trigger.On).Schema
	}
	if old := s.beforeRenames().get(s.idOf(object.Kind, name)); old != nil && object.Kind != schema.KindType {
		return old
	}
	return object
}

func (s *sides) oldName(name schema.Name) schema.Name {
	for _, rename := range s.Renamed {
		if rename.FromColumn == "" && s.key(rename.To) == s.key(name) {
			return rename.From
		}
	}
	return name
}

func (s *sides) columnBefore(table *schema.Object, column *schema.Column) *schema.Column {
	if found := s.indexedColumn(table.Table, column.Name); found == column && s.before(table) == table {
		return column
	}
	i := slices.IndexFunc(table.Table.Columns, func(c schema.Column) bool { return c.Name == column.Name })
	return &s.before(table).Table.Columns[i]
}

// dependents builds the index when it is first needed.
func (s *sides) dependents() *dependentIndex {
	if s.index == nil {
		s.index = &dependentIndex{s, map[id][]dependent{}, map[id][]tableConstraint{}, map[id][]*schema.Object{}, map[id]*schema.Object{}, map[id]tableConstraint{}}
		s.index.build()
	}
	return s.index
}

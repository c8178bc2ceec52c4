package schemareport

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/diff"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

// definitionView sets the two sides of an object next to each other.
type definitionView struct {
	// Source or Target is nil where that side lacks the object.
	Source *definitionSide `json:"source"`
	Target *definitionSide `json:"target"`
	// Columns is set unless a side is a module, and Edits otherwise.
	Columns []columnPairView `json:"columns,omitempty"`
	// Each edit is a range of the source's lines and the range that the target has in its place.
	Edits [][4]int `json:"edits,omitempty"`
}

type definitionSide struct {
	Name  string `json:"name"`
	Place string `json:"place"`
	// Lines are a module's text, or a table's columns. The first Above of them come before a module's name, and are not compared.
	Lines []string `json:"lines"`
	Above int      `json:"above,omitempty"`
	// First is the number of a module's first line. A table has Numbers, with 0 for what its file does not have.
	First   int   `json:"first,omitempty"`
	Numbers []int `json:"numbers,omitempty"`

	object *schema.Object
	// keys are what the lines after Above compare by. A table has none.
	keys []string
}

// columnPairView holds positions in each side's Lines, counted from 1; 0 is absent.
type columnPairView struct {
	Source  int  `json:"source,omitempty"`
	Target  int  `json:"target,omitempty"`
	Differs bool `json:"differs,omitempty"`
}

// trueSides gives an object as each side has it now. A change has the target after the renames, and the source with what a base keeps of the target.
func trueSides(c *schemadiff.Comparison, change *diff.Change) (source, target *schema.Object) {
	find := func(side diff.Side, name schema.Name, compared *schema.Object) *schema.Object {
		if compared == nil || compared.Kind == schema.KindType {
			return compared
		}
		if own := side.ByName[c.Casing.Key(name)]; own != nil && own.Kind == compared.Kind && own.Problem == nil {
			return own
		}
		return compared
	}
	return find(c.Source, change.Name, change.Source), find(c.Before, cmp.Or(change.RenamedFrom, change.Name), change.Target)
}

// newDefinitionView has nothing for an object that was not compared: unmarked lines would read as equal.
func newDefinitionView(c *schemadiff.Comparison, change *diff.Change) *definitionView {
	if change.Action == diff.Unknown {
		return nil
	}
	inSource, inTarget := trueSides(c, change)
	source, target := newDefinitionSide(c, change, inSource), newDefinitionSide(c, change, inTarget)
	if source == nil && target == nil {
		return nil
	}
	view := &definitionView{Source: source, Target: target}
	switch {
	case !source.isText() && !target.isText():
		view.pairColumns(c, change)
		if c.Full {
			view.addConstraints(change)
		}
	case source.isText() && target.isText():
		view.Edits = report.Map(lineEdits(source.keys, target.keys), func(e [4]int) [4]int {
			return [4]int{e[0] + source.Above, e[1] + source.Above, e[2] + target.Above, e[3] + target.Above}
		})
	default:
		view.Edits = [][4]int{{0, source.length(), 0, target.length()}}
		for _, side := range []*definitionSide{source, target} {
			if side != nil {
				side.Above = 0 // no line has a partner
			}
		}
	}
	return view
}

func newDefinitionSide(c *schemadiff.Comparison, change *diff.Change, object *schema.Object) *definitionSide {
	if object == nil || object.Problem != nil {
		return nil
	}
	side := &definitionSide{Name: report.Printable(object.Name.String()), Place: report.Printable(object.At.WholeLine().String()), Lines: []string{}, object: object}
	switch {
	case object.Table != nil:
		for i, column := range object.Table.Columns {
			cells := []string{column.Name, column.Shape()}
			if c.Full {
				cells[1] = tsql.Mask(tsql.ColumnText(&column))
			}
			if c.Reordered[change.Source] {
				cells = append(cells, fmt.Sprint("position ", i+1))
			}
			side.add(column.Line, cells...)
		}
	case object.Module != nil:
		side.setModule(change)
	default:
		side.Lines = extraLines(object)
		side.keys = side.Lines
	}
	return side
}

func (s *definitionSide) setModule(change *diff.Change) {
	module, opening := s.object.Module, openingLines(s.object)
	s.Above, s.First = len(opening)-1, max(module.OpeningLine, 1)
	header := cmp.Or(opening[s.Above], oneHeader(s.object, change))
	s.Lines, s.keys = moduleLines(s.object, change, module.Body, header)
	if module.Unmapped != "" {
		if written, _ := moduleLines(s.object, change, module.Unmapped, header); len(written) == len(s.Lines) {
			s.Lines = written
		}
	}
	s.Lines = append(printableCode(opening[:s.Above]), s.Lines...)
}

func (s *definitionSide) add(line int, cells ...string) {
	// A package's tables have lines only in the statements that are made from them.
	if !strings.EqualFold(path.Ext(s.object.At.File), ".sql") {
		line = 0
	}
	s.Lines, s.Numbers = append(s.Lines, strings.Join(report.PrintableAll(cells), "\t")), append(s.Numbers, line)
}

func (s *definitionSide) isText() bool { return s != nil && s.keys != nil }

func (s *definitionSide) length() int {
	if s == nil {
		return 0
	}
	return len(s.Lines)
}

func (s *definitionSide) columns() []schema.Column {
	if s == nil {
		return nil
	}
	return s.object.Table.Columns
}

// pairColumns follows the source's order, and keeps a column that only the target has behind its neighbour there.
func (v *definitionView) pairColumns(c *schemadiff.Comparison, change *diff.Change) {
	source, target := v.Source.columns(), v.Target.columns()
	differs, newNames := map[string]bool{}, map[string]string{}
	for _, column := range change.Columns {
		differs[c.Casing.Fold(cmp.Or(column.Source, column.Target).Name)] = true
	}
	for _, names := range change.RenamedColumns {
		newNames[names.From], differs[c.Casing.Fold(names.To)] = names.To, true
	}
	unpaired := make(map[string]int, len(target))
	for i, column := range target {
		unpaired[c.Casing.Fold(cmp.Or(newNames[column.Name], column.Name))] = i + 1
	}
	v.Columns = make([]columnPairView, len(source))
	for i := range source {
		name := c.Casing.Fold(source[i].Name)
		at := unpaired[name]
		// What a base keeps of the target is not among the change's columns.
		kept := at > 0 && v.Source.object != change.Source && tsql.ColumnText(&source[i]) != tsql.ColumnText(&target[at-1])
		v.Columns[i] = columnPairView{Source: i + 1, Target: at, Differs: at == 0 || differs[name] || kept}
		delete(unpaired, name)
	}
	previous := -1
	for position := 1; position <= len(target); position++ {
		at := slices.IndexFunc(v.Columns, func(pair columnPairView) bool { return pair.Target == position })
		if at < 0 {
			at = previous + 1
			v.Columns = slices.Insert(v.Columns, at, columnPairView{Target: position, Differs: true})
		}
		previous = at
	}
}

// extraLines is the definition of a sequence, a synonym or an alias type.
func extraLines(object *schema.Object) []string {
	if object.Synonym != nil {
		return []string{report.Printable("FOR " + diff.SynonymTarget(object.Synonym))}
	}
	_, rest, _ := strings.Cut(tsql.CreateText(object), tsql.Quote(object.Name)+" ")
	return []string{report.Printable(strings.TrimSuffix(rest, ";"))}
}

// addConstraints follows a table's columns with the constraints that differ, or with all of them if one side lacks it.
func (v *definitionView) addConstraints(change *diff.Change) {
	changes := change.Constraints
	for i := 0; change.Action == diff.Add && i < len(change.Source.Constraints); i++ {
		changes = append(changes, diff.ConstraintChange{Source: &change.Source.Constraints[i]})
	}
	for i := 0; change.Action == diff.Drop && i < len(change.Target.Constraints); i++ {
		changes = append(changes, diff.ConstraintChange{Target: &change.Target.Constraints[i]})
	}
	for _, c := range changes {
		// Renames leave the constraints in their places.
		for i := 0; c.Target != nil && i < min(len(change.Target.Constraints), len(v.Target.object.Constraints)); i++ {
			if c.Target == &change.Target.Constraints[i] {
				c.Target = &v.Target.object.Constraints[i]
			}
		}
		v.Columns = append(v.Columns, columnPairView{Source: v.Source.addConstraint(c.Source), Target: v.Target.addConstraint(c.Target), Differs: true})
	}
}

// addConstraint returns the position of the new line, or 0.
func (s *definitionSide) addConstraint(c *schema.Constraint) int {
	if c == nil {
		return 0
	}
	summary := diff.Summary(c)
	if c.Disabled {
		summary += " (disabled)"
	} else if c.Unchecked && !c.IsKey() {
		summary += " (WITH NOCHECK)"
	}
	line := c.At.Line
	if c.At.File != "" && c.At.File != s.object.At.File {
		line = 0
	} else if at := slices.IndexFunc(s.columns(), func(column schema.Column) bool { return column.Name == c.Column }); line == 0 && at >= 0 {
		line = s.Numbers[at]
	}
	s.add(line, diff.Title(c), summary)
	return len(s.Lines)
}

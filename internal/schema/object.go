package schema

import "cmp"

// Object is anything in a schema. Unless Problem is set, so is exactly one of
// Table, Module, Sequence, Synonym and Alias.
type Object struct {
	Kind Kind
	Name Name
	At   Position

	Table  *Table
	Module *Module
	// Trigger is set beside Module.
	Trigger  *Trigger
	Sequence *Sequence
	// Synonym holds the parts of the name that it stands for.
	Synonym []string
	Alias   *Alias
	// Constraints includes indexes.
	Constraints []Constraint
	// Unmodelled are the parts of it that were read past, other than clauses that its text keeps.
	Unmodelled []Clause

	// Omitted lists parts that it has and that the side could not give, so it cannot be scripted whole.
	Omitted []string

	// Problem says why the definition could not be read.
	Problem *Problem
	// Rivals are further definitions of the same name on the same side.
	Rivals []*Object
	// Edits are later statements that change the definition and were not applied.
	Edits []Edit
}

// Edit is a statement such as ALTER TABLE ... DROP COLUMN.
type Edit struct {
	At   Position
	Text string
	// Drops is set if it is a DROP of the whole object.
	Drops bool
}

// Other is an object of a kind that is not compared, such as a security policy.
type Other struct {
	Kind string
	// Name is empty for kinds that do not live in a schema.
	Name Name
	// Binds is text whose objects cannot change while this one exists.
	Binds string
}

// Compare orders objects by name, then kind.
func (o *Object) Compare(other *Object) int {
	if order := o.Name.Compare(other.Name); order != 0 {
		return order
	}
	return cmp.Compare(o.Kind, other.Kind)
}

// Describe is the object's kind, with a function's or a type's form.
func (o *Object) Describe() string {
	switch {
	case o.Module != nil && o.Module.Form != "":
		return string(o.Module.Form) + " " + string(o.Kind)
	case o.Alias != nil:
		return "alias type"
	case o.Kind == KindType && o.Table != nil:
		return "table type"
	default:
		return string(o.Kind)
	}
}

// Texts points at all of an object that is free T-SQL, and so may hold a secret.
func (o *Object) Texts() (texts []*string) {
	if o.Module != nil {
		texts = append(texts, &o.Module.Banner, &o.Module.Opening, &o.Module.Body, &o.Module.Unmapped)
	}
	for i := range o.Constraints {
		c := &o.Constraints[i]
		texts = append(texts, &c.Text, &c.Expression, &c.Index.Filter)
	}
	for i := 0; o.Table != nil && i < len(o.Table.Columns); i++ {
		if column := &o.Table.Columns[i]; column.Computed != "" {
			texts = append(texts, &column.Computed)
		}
	}
	return texts
}

// MemoryOptimized reports whether it is such a table or table type.
func (o *Object) MemoryOptimized() bool { return o.Table != nil && o.Table.MemoryOptimized }

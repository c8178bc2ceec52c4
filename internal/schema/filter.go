package schema

import "slices"

// Filter chooses the schemas in scope, without regard to case. Exclude wins.
type Filter struct {
	Only    []string
	Exclude []string
}

// Keeps reports whether the schema is in scope.
func (f Filter) Keeps(schema string) bool {
	return !IgnoreCase.Contains(f.Exclude, schema) && (len(f.Only) == 0 || IgnoreCase.Contains(f.Only, schema))
}

// Apply returns the part of d that is in scope. Gaps stay, since nobody knows what they hold.
func (f Filter) Apply(d *Database) *Database {
	kept := *d
	kept.Schemas = keep(d.Schemas, func(s Schema) bool { return f.Keeps(s.Name) })
	kept.Objects = keep(d.Objects, func(o *Object) bool { return f.Keeps(o.Name.Schema) })
	kept.Outside = keep(d.Objects, func(o *Object) bool { return !f.Keeps(o.Name.Schema) })
	kept.Possible = keep(d.Possible, func(p Possible) bool { return f.Keeps(p.Name.Schema) })
	kept.Others = keep(d.Others, func(o Other) bool { return o.Name.Schema == "" || f.Keeps(o.Name.Schema) })
	kept.Notes = keep(d.Notes, func(n Note) bool { return n.Schema == "" || f.Keeps(n.Schema) })
	return &kept
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

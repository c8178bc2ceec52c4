package bind

import (
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// Shape is the columns of a table, a view or a query. A * is a link and not a
// copy, so that a long chain of wide views costs no more than its text.
type Shape struct {
	// Owner and index are set for an object of the schema.
	Owner *schema.Object
	index *Index
	// own maps folded names to their spelling.
	own   map[string]string
	stars []*Shape
	// columns stands in for own in a narrow table, which is searched quicker than it is indexed.
	columns []schema.Column
	// generated has a table's columns that take no value, by folded name.
	generated map[string]*schema.Column
	// open is set if it may have further columns.
	open bool
	// count is the number of columns that its stars do not give. uncounted is set if that is not known.
	count     int
	uncounted bool
	// In a table that a module makes, filled columns take no value, and optional ones may not.
	filled, optional int

	found map[string]Match
	// total and all hold the answers of width and names.
	total *int
	all   []string
}

// unknown is the shape of what cannot be seen.
func unknown() *Shape { return &Shape{open: true, uncounted: true} }

// Column is a column of an object. If it comes through a *, Under is where from.
type Column struct {
	// Origin is the owner at the end of that chain.
	Owner, Origin *schema.Object
	Under         *Column
}

// Match is what a shape says of a name.
type Match struct {
	// Name is its spelling, and is empty if the shape is not known to have it.
	Name string
	// Column is nil if the module itself defines it.
	Column *Column
	// Open is set if it may have the name all the same.
	Open bool
}

func (s *Shape) add(x *Index, name string) {
	if s.own == nil {
		s.own = map[string]string{}
	}
	folded := x.Casing.Fold(name)
	s.own[folded], x.columnNames[folded] = name, true
	s.count++
}

// spelling finds a folded name among those that its stars do not give.
func (s *Shape) spelling(folded string) (string, bool) {
	for i := range slices.Backward(s.columns) {
		if name := s.columns[i].Name; s.index.Casing.Same(name, folded) {
			return name, true
		}
	}
	name, ok := s.own[folded]
	return name, ok
}

// spellings is own, also for a narrow table.
func (s *Shape) spellings() map[string]string {
	if s.columns == nil {
		return s.own
	}
	own := make(map[string]string, len(s.columns))
	for i := range s.columns {
		own[s.index.Casing.Fold(s.columns[i].Name)] = s.columns[i].Name
	}
	return own
}

// anyHas reports whether any shape so far has a folded name.
func (x *Index) anyHas(folded string) bool {
	for ; !x.columnNames[folded] && len(x.unlisted) > 0; x.unlisted = x.unlisted[1:] {
		for name := range x.unlisted[0].spellings() {
			x.columnNames[name] = true
		}
	}
	return x.columnNames[folded]
}

// Find takes a folded name.
func (s *Shape) Find(folded string) Match {
	if name, ok := s.spelling(folded); ok {
		return s.owned(Match{Name: name})
	}
	// Names that nothing has share one answer, or each would walk a whole chain of views.
	if s.index != nil && len(s.stars) > 0 && !s.index.anyHas(folded) {
		folded = "\x00"
	}
	m, known := s.found[folded]
	if known || len(s.stars) == 0 {
		m.Open = m.Open || s.open
		return m
	}
	m.Open = s.open
	for _, star := range s.stars {
		through := star.Find(folded)
		if m.Open = m.Open || through.Open; through.Name != "" {
			m = s.owned(through)
			break
		}
	}
	if s.found == nil {
		s.found = map[string]Match{}
	}
	s.found[folded] = m
	return m
}

func (s *Shape) owned(m Match) Match {
	if s.Owner != nil {
		c := &Column{Owner: s.Owner, Origin: s.Owner, Under: m.Column}
		if c.Under != nil {
			c.Origin = c.Under.Origin
		}
		m.Column = c
	}
	return m
}

// No result has more columns than this, though stars that double could give it more.
const widest = 1 << 20

// Width is the number of columns that a * gives.
func (s *Shape) Width() int {
	if s.total == nil {
		total := s.count
		for _, star := range s.stars {
			total += star.Width()
			s.uncounted = s.uncounted || star.Width() == uncounted
		}
		if s.uncounted || total > widest {
			total = uncounted
		}
		s.total = &total
	}
	return *s.total
}

// Names lists the columns that are known, sorted.
func (s *Shape) Names() []string {
	if s.all == nil {
		s.all = slices.AppendSeq([]string{}, maps.Values(s.spellings()))
		for _, star := range s.stars {
			s.all = append(s.all, star.Names()...)
		}
		slices.Sort(s.all)
		s.all = slices.Compact(s.all)
	}
	return s.all
}

// Own lists the columns that an object's own text names.
func (s *Shape) Own() []string {
	if len(s.stars) > 0 {
		s = s.stars[0] // a module's query
	}
	return slices.Collect(maps.Values(s.spellings()))
}

// owners are the objects whose columns a query's stars take.
func (s *Shape) owners() (found []*Shape) {
	seen := map[*Shape]bool{}
	for queue := slices.Clone(s.stars); len(queue) > 0; queue = queue[1:] {
		switch star := queue[0]; {
		case seen[star]:
		case star.Owner != nil:
			found = append(found, star)
		default:
			queue = append(queue, star.stars...)
		}
		seen[queue[0]] = true
	}
	return found
}

// Stars lists the objects whose columns a query takes with a *.
func (s *Shape) Stars() (objects []*schema.Object) {
	for _, star := range s.owners() {
		objects = append(objects, star.Owner)
	}
	return objects
}

// A chain of views deeper than this, counting their parentheses, is not followed further.
const longestChain = 100_000

// Shape gives an object's columns. A procedure's are those of its first result.
func (x *Index) Shape(object *schema.Object) *Shape { return x.shape(object, 0) }

// shape gives an object's columns. depth is that of the parentheses in which it is named.
func (x *Index) shape(object *schema.Object, depth int) *Shape {
	if known := x.shapes[object]; known != nil {
		return known
	}
	if object == nil || x.chain > longestChain {
		return unknown()
	}
	// A statement that was not applied, or a second definition, may give it other columns.
	s := &Shape{Owner: object, index: x, open: len(object.Edits) > 0, uncounted: len(object.Edits) > 0}
	switch {
	case object.Table != nil:
		s.addColumns(object.Table.Columns)
	case object.Module != nil && object.Trigger == nil:
		// A view that names itself meets this.
		x.shapes[object] = unknown()
		x.chain += depth + 1
		s.stars = []*Shape{newReader(x, object, nil).statements.result()}
		x.chain -= depth + 1
	default:
		s.open, s.uncounted = true, true
	}
	x.shapes[object] = s
	return s
}

func (s *Shape) addColumns(columns []schema.Column) {
	const narrow = 64
	x := s.index
	if len(columns) <= narrow {
		s.columns, s.count, x.unlisted = columns, len(columns), append(x.unlisted, s)
	}
	for i := range columns {
		c := &columns[i]
		if !TakesValue(c) {
			if s.generated == nil {
				s.generated = map[string]*schema.Column{}
			}
			s.generated[x.Casing.Fold(c.Name)] = c
		}
		if len(columns) > narrow {
			s.add(x, c.Name)
		}
		if c.Hidden {
			s.count--
		}
	}
}

package folder

import (
	"slices"
	"sync"

	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// Shared lets the sides of a comparison parse a file once if they have it alike, as they do most.
// Each side gets objects of its own, but for their Table, which must be copied before it is changed.
type Shared struct {
	lock   sync.Mutex
	offers map[string]*offer
}

// NewShared is for one reading of some sides.
func NewShared() *Shared { return &Shared{offers: map[string]*offer{}} }

// offer is what the first side to come to a path leaves for the next.
type offer struct {
	text       string
	optionsOff []string
	parsed     sync.WaitGroup
	// spare is nil if the file cannot be shared.
	spare *tsql.File
}

// parse is tsql.Parse. s may be nil.
func (s *Shared) parse(path, text string, optionsOff []string) *tsql.File {
	own := &offer{text: text, optionsOff: optionsOff}
	own.parsed.Add(1)
	defer own.parsed.Done()
	first := s.meet(path, own)
	if first != nil && first != own && first.text == text && slices.Equal(first.optionsOff, optionsOff) {
		if first.parsed.Wait(); first.spare != nil {
			return first.spare
		}
	}
	file := tsql.Parse(path, text, optionsOff...)
	// Assembling changes these two in depth.
	if first == own && len(file.Extras)+len(file.Features) == 0 {
		own.spare = copyOf(file)
	}
	return file
}

// meet takes the offer that waits at a path, or else leaves own there and returns that.
func (s *Shared) meet(path string, own *offer) *offer {
	if s == nil {
		return nil
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if waiting := s.offers[path]; waiting != nil {
		delete(s.offers, path)
		return waiting
	}
	s.offers[path] = own
	return own
}

// copyOf copies what a side may change in place.
func copyOf(shared *tsql.File) *tsql.File {
	file := *shared
	file.Definitions, file.Possible = slices.Clone(file.Definitions), slices.Clone(file.Possible)
	for i, definition := range file.Definitions {
		object := *definition.Object
		object.Constraints, object.Unmodelled = slices.Clone(object.Constraints), slices.Clip(object.Unmodelled)
		if object.Module != nil {
			object.Module = new(*object.Module)
		}
		file.Definitions[i].Object = &object
	}
	return &file
}

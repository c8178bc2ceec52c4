package datafile

import (
	"cmp"
	"context"
	"slices"

	"github.com/sqlparity/sqlparity/internal/rows"
)

// The parts of a table settle each other's doubts, as the rows of a file do. But once they
// show that they were written in different ways, each is read as it would be alone.

// scanParts runs copies of scans that have not begun over each part's rows.
func (s *Spool) scanParts(ctx context.Context, scans []*notationScan) (byPart [][]*notationScan, err error) {
	if len(s.parts) < 2 || !slices.ContainsFunc(scans, (*notationScan).open) {
		return nil, nil
	}
	for range s.parts {
		own := make([]*notationScan, len(scans))
		for i, v := range scans {
			if v != nil {
				own[i] = &notationScan{fitting: slices.Clone(v.fitting)}
			}
		}
		byPart = append(byPart, own)
	}
	return byPart, s.eachSectionRow(ctx, func(part int, row []cell) bool {
		s.observe(byPart[part], row)
		return true
	})
}

// fitsEachPart reports whether each part has a notation for a column, and all are of one kind.
func fitsEachPart(byPart [][]*notationScan, i int) bool {
	kind := rows.Other
	for _, scans := range byPart {
		v := scans[i]
		if !v.open() || v.kind != rows.Other && kind != rows.Other && v.kind != kind {
			return false
		}
		if v.kind != rows.Other {
			kind = v.kind
		}
	}
	return kind != rows.Other
}

// mixesNotations reports whether the parts differ in their separators or in the look of their dates, or fit no one notation.
func (s *Spool) mixesNotations(scans []*notationScan, byPart [][]*notationScan) bool {
	for i, whole := range scans {
		if !fitsEachPart(byPart, i) {
			continue
		}
		separators, shapes := map[string]bool{}, map[string]bool{}
		for part, own := range byPart {
			if own[i].kind != rows.Other {
				separators[s.parts[part].separator] = true
			}
			if own[i].kind == rows.Timestamp && own[i].example != "" {
				shapes[dateShape(own[i].example)] = true
			}
		}
		if !whole.open() || len(separators) > 1 || len(shapes) > 1 {
			return true
		}
	}
	return false
}

// concludeByPart gives the reading of the first part with an obstacle, or else of the first that needs rewriting.
func (s *Spool) concludeByPart(i int, byPart [][]*notationScan, partner, plain reading) reading {
	column, whole, inPart, weak := &s.Columns[i], plain, map[int]*notation{}, false
	for part, scans := range byPart {
		v, alone := scans[i], *s
		if v.kind == rows.Other {
			continue
		}
		// A flag is for the parts that it fits, since no one value of it could fit all.
		if alone.file.Separator = s.parts[part].separator; !slices.Contains(v.fitting, alone.file.Rules.dates) {
			alone.file.Rules.dates = nil
		}
		if !slices.Contains(v.fitting, alone.file.Rules.numbers) {
			alone.file.Rules.numbers = nil
		}
		if !s.mayConvert(column, v, partner) {
			return plain
		}
		r := alone.conclude(column, v, scans, reading{})
		if r.part = s.parts[part].name; r.obstacle != nil {
			return r
		}
		if inPart[part] = cmp.Or(r.notation, decimalPoint); r.notation != nil && (whole.notation == nil || whole.example == "") {
			whole = r
		}
		weak = weak || r.weak
	}
	whole.inPart, whole.weak = inPart, weak
	return whole
}

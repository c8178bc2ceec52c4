package datafile

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// What a file's first lines are is a guess. Here each guess meets the names that the user and the other side give.

var keySyntax = regexp.MustCompile(`(?i)\s+and\s+|[=()]|\b[st]\.`)

// NamesIn lists the columns that keys and mappings may name.
func NamesIn(options ...string) (names []string) {
	for _, option := range options {
		names = slices.Concat(names, rows.SplitNames(option), rows.SplitNames(keySyntax.ReplaceAllString(option, ",")))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// countNamed counts the texts that are among names, however they are spaced and cased.
func countNamed(texts, names []string) (count int) {
	known := map[string]bool{}
	for _, name := range names {
		known[rows.Unstyled(name)] = rows.Unstyled(name) != ""
	}
	for _, text := range texts {
		if known[rows.Unstyled(text)] {
			count++
		}
	}
	return count
}

func namesOf(table rows.Table) []string {
	names := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		names[i] = column.Name
	}
	return names
}

// guessed reports whether nothing has shown what a side's first line is.
func (s *Spool) guessed() bool {
	return s != nil && s.layout.first.cells != nil && !s.layout.proven
}

func (s *Spool) headless() bool { return s != nil && s.layout.headless }

// proveHeaders takes a first line for the header if it has a name that the user gave, or most of the other side's.
func proveHeaders(ctx context.Context, spools [2]*Spool, tables *[2]rows.Table) error {
	for i, s := range spools {
		if !s.guessed() || s.file.Rules.noHeader {
			continue
		}
		first := texts(s.layout.first.cells)
		s.layout.proven = countNamed(first, s.file.KnownColumns) > 0 || !spools[1-i].guessed() && countNamed(first, namesOf(tables[1-i]))*2 > len(first)
		if s.layout.proven && s.layout.headless {
			s.given.Rules.headed = true
			again, err := Read(ctx, s.given, s.Path)
			if err != nil {
				return err
			}
			*s = *again
			tables[i].Columns = s.columns()
		}
	}
	return nil
}

// copyNames pairs the columns of a file with no header with the other side's, by position.
func copyNames(spools [2]*Spool, tables *[2]rows.Table) {
	for i, s := range spools {
		if !s.headless() {
			continue
		}
		other := tables[1-i]
		// A separator at the end of every line makes no column.
		for n := len(s.Columns); s.partitions == 0 && n > max(len(other.Columns), 1) && s.Columns[n-1].origins == null; n-- {
			s.Columns = s.Columns[:n-1]
		}
		own := len(s.Columns) - s.partitions
		names := slices.DeleteFunc(namesOf(other), func(name string) bool { return countNamed([]string{name}, s.file.Partitions) > 0 })
		if !spools[1-i].headless() && own == len(names) && countNamed(namesOf(tables[i])[:own], s.file.KnownColumns) == 0 {
			for at, name := range names {
				s.Columns[at].Name = name
			}
			s.makeNamesUnique()
			s.warn("the columns of %s were paired with those of %s by position", s.file.Name, other.Label)
		}
		tables[i].Columns = s.columns()
	}
}

// dropHeaderMarks takes the # off a header that is written as a comment, as by NumPy, if the user or the other side has the bare name.
func dropHeaderMarks(spools [2]*Spool, tables *[2]rows.Table) {
	for i, s := range spools {
		if s == nil || s.headless() || !s.layout.first.hashed {
			continue
		}
		marked, known := s.Columns[0].Name, slices.Concat(s.file.KnownColumns, namesOf(tables[1-i]))
		name := []string{strings.TrimLeft(marked, "# ")}
		if countNamed(name, known) > 0 && countNamed(name, namesOf(tables[i])) == 0 && (countNamed([]string{marked}, known) == 0 || countNamed(name, s.file.KnownColumns) > 0) {
			s.Columns[0].Name, tables[i].Columns[0].Name = name[0], name[0]
		}
	}
}

// reportGuesses makes a gap of each line that was left out on a guess and that the other side does not have.
func reportGuesses(spools [2]*Spool, tables *[2]rows.Table, pairs []rows.Pair) {
	settle := fault.Text("give %s if the file has a header, or else %s", option.HeaderRow, option.NoHeader)
	doubts := [2][]record{spools[0].doubtfulTitle(), spools[1].doubtfulTitle()}
	for i, s := range spools {
		if s == nil {
			continue
		}
		table, first, unit := &tables[i], s.layout.first, s.file.unit()
		if r, found := firstUnmatched(doubts[i], doubts[1-i]); found && (len(doubts[1-i]) > 0 || !s.layout.captioned()) {
			table.Gaps = append(table.Gaps, fault.Text("%s %d of %s was left out as a title, but could be a row, and %s does not have it; %s",
				unit, r.number, table.Label, tables[1-i].Label, settle))
		}
		if s.headless() {
			table.Naming = new(fault.Text("a file with no header has the other side's names if it has as many columns, and else column1, column2 and so on; if it has a header, give %s", option.HeaderRow))
		}
		if !s.guessed() || s.headless() {
			continue
		}
		table.Naming = new(fault.Text("%s %d of %s was taken as the header; if that is wrong, give %s or %s", unit, first.number, table.Label, option.HeaderRow, option.NoHeader))
		if len(pairs) == 0 || slices.ContainsFunc(first.cells, isValue) {
			s.warn("%s", *table.Naming)
		}
		if other := spools[1]; i == 0 && other.guessed() && !other.headless() && len(s.file.KnownColumns) == 0 &&
			slices.ContainsFunc(pairs, func(p rows.Pair) bool {
				return p.Source < len(first.cells) && p.Target < len(other.layout.first.cells) && first.cells[p.Source].text != other.layout.first.cells[p.Target].text
			}) {
			table.Gaps = append(table.Gaps, fault.Text("the first lines of %s and %s are spelled differently, and nothing shows that they are headers and not rows; %s",
				table.Label, tables[1].Label, settle))
		}
	}
}

func (s *Spool) doubtfulTitle() []record {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.layout.title), func(r record) bool { return !s.layout.couldBeRow(r, s.layout.proven) })
}

func firstUnmatched(own, other []record) (record, bool) {
	for i, r := range own {
		if i >= len(other) || !slices.Equal(texts(r.cells), texts(other[i].cells)) {
			return r, true
		}
	}
	return record{}, false
}

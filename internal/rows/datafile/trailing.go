package datafile

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows"
)

// keepTrailingRows takes the last lines of bare separators for rows as far as the other side has more rows of NULLs,
// since that is how such a row is exported. The rest are a spreadsheet's padding.
func keepTrailingRows(ctx context.Context, spools [2]*Spool, tables [2]rows.Table) error {
	for i, s := range spools {
		if s == nil {
			continue
		}
		padded := slices.DeleteFunc(slices.Clone(s.sections()), func(part section) bool { return part.trailing.count == 0 })
		if len(padded) == 0 {
			continue
		}
		lacking, err := s.lacksNullRows(ctx, spools[1-i], tables[1-i])
		if err != nil {
			return err
		}
		warned := false
		for _, part := range padded {
			kept := min(lacking, part.trailing.count)
			if err := s.addRows(part.blank, kept); err != nil {
				return err
			}
			if lacking -= kept; kept < part.trailing.count && !warned {
				s.warn("%s has only separators from line %d on, which were not counted as rows; if they are rows of NULLs, give %s none", part.name, part.trailing.first+kept, option.SkipRows)
				warned = true
			}
		}
	}
	return nil
}

// lacksNullRows is how many more rows the other side has that hold nothing but a partition's values.
func (s *Spool) lacksNullRows(ctx context.Context, other *Spool, table rows.Table) (int, error) {
	count := table.CountNullRows
	switch {
	case other != nil:
		count = other.countNullRows
	case count == nil, len(table.PrimaryKey) > 0:
		return 0, nil
	}
	columns := s.ownColumns(table)
	if columns == nil {
		return 0, nil
	}
	others, err := count(ctx, columns)
	if err != nil || others == 0 {
		return 0, err
	}
	own, err := s.countNullRows(ctx, s.ownColumns(s.Table("", "")))
	return int(max(others-own, 0)), err
}

// ownColumns are those of a table that the names of this spool's folders do not give.
func (s *Spool) ownColumns(table rows.Table) (columns []int) {
	for i, name := range namesOf(table) {
		if countNamed([]string{name}, s.file.Partitions) == 0 {
			columns = append(columns, i)
		}
	}
	return columns
}

func (s *Spool) countNullRows(ctx context.Context, columns []int) (count int64, err error) {
	err = s.eachRow(ctx, func(row []cell) bool {
		if !slices.ContainsFunc(columns, func(i int) bool { return row[i].origin != null }) {
			count++
		}
		return true
	})
	return count, err
}

// addRows appends copies of a row to a spool that has been closed.
func (s *Spool) addRows(row []cell, count int) error {
	if count == 0 {
		return nil
	}
	handle, err := os.OpenFile(s.Path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return TempUnwritable(filepath.Dir(s.Path), err)
	}
	w := spoolWriter{Spool: *s, handle: handle, out: bufio.NewWriter(handle)}
	for i := range w.Columns {
		w.Columns[i].observe(row[i])
	}
	for range count {
		w.write(row)
	}
	*s = w.Spool
	return w.close()
}

//go:build cgo

package duckdb

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

func openParquet(ctx context.Context, in *instance, side Side) (rows.Table, error) {
	return openParquetFiles(ctx, in, side, pathLiteral(in.plainPath(side.File.Path)), new(string))
}

// openParquetFiles describes all files that have the schema of the side's own, and settles the type of their INT96 columns.
func openParquetFiles(ctx context.Context, in *instance, side Side, all string, int96As *string) (rows.Table, error) {
	table, err := describeParquet(ctx, in, side, all, int96As)
	// DuckDB takes a statement as a C string, so none can name such a column.
	if err == nil && slices.ContainsFunc(table.Columns, func(c rows.Column) bool { return strings.Contains(c.Name, "\x00") }) {
		return table, side.File.Unreadable("a column's name holds a NUL character; write it again with another name")
	}
	if err != nil {
		return table, classify(ctx, err, side.File.Unreadable("%s", whyUnopened(side.File.Path, err)))
	}
	return table, nil
}

// rewriteParquet is the advice for a file that may well be valid, since DuckDB reads only part of the format.
const rewriteParquet = "write it again without that, or if other programs cannot read it either, get a new copy"

// whyUnopened calls a file damaged only if it lacks the mark that every Parquet file ends with.
func whyUnopened(path string, cause error) string {
	mark := make([]byte, 4)
	file, err := os.Open(path)
	if err != nil {
		return fault.FileCause(err) + "; check the file and its permissions"
	}
	defer file.Close()
	if _, err := file.Seek(-int64(len(mark)), io.SeekEnd); err == nil {
		_, _ = io.ReadFull(file, mark)
	}
	switch {
	case string(mark) == "PARE", string(mark) == "PAR1" && mentions(cause, "ncrypt"):
		return "it is encrypted; compare a decrypted copy"
	case string(mark) != "PAR1":
		return "it is damaged, cut short or not a Parquet file; write or copy it again"
	case mentions(cause, "MAP_KEY_VALUE"):
		return "it has a map with keys and no values, which is not supported; write the keys as a list"
	}
	return "its schema or footer has a type or layout that is not supported; " + rewriteParquet
}

// undecodable names the first column of a Parquet file whose values cannot be read, or returns nil.
func undecodable(ctx context.Context, in *instance, table rows.Table) error {
	hashes := make([]string, len(table.Columns))
	for i := range hashes {
		hashes[i] = fmt.Sprintf("max(hash(#%d))", i+1)
	}
	at := sort.Search(len(hashes), func(i int) bool {
		return in.exec(ctx, fmt.Sprintf("SELECT %s FROM %s r", rows.List(hashes[:i+1]), table.Relation)) != nil
	})
	if at == len(hashes) {
		return nil
	}
	return fault.New(fault.TableUnreadable, "cannot read %s: column %q has an encoding, a compression or a value that is not supported; %s",
		table.Label, table.Columns[at].Name, rewriteParquet)
}

const parquetReader = "read_parquet("

func readParquet(path, int96As string) string {
	// Without hive_partitioning off, a folder such as day=1 would add or overwrite a column.
	// Most writers leave NaN out of their statistics, and without can_have_nan a filter would skip its rows.
	return fmt.Sprintf(parquetReader+"%s, hive_partitioning = false, can_have_nan = true, int96_as = %s)", path, literal(int96As))
}

// describeParquet also finds the columns that DuckDB would round or rename without a word.
func describeParquet(ctx context.Context, in *instance, side Side, path string, int96As *string) (rows.Table, error) {
	stored, err := storedColumns(ctx, in, pathLiteral(in.plainPath(side.File.Path)))
	if err != nil {
		return rows.Table{}, err
	}
	*int96As = "timestamp"
	fine, far, err := surveyInt96(ctx, in, path, stored)
	if err != nil {
		return rows.Table{}, err
	}
	if len(fine) > 0 && !far {
		*int96As, fine = "timestamp_ns", nil
	}
	table, err := in.describe(ctx, side, readParquet(path, *int96As))
	for i := range min(len(table.Columns), len(stored)) {
		switch column := &table.Columns[i]; {
		case stored[i].lossy != "":
			column.Lossy = stored[i].lossy
		case slices.Contains(fine, i):
			column.Lossy = "its file has INT96 timestamps with both nanoseconds and distant years, which no one type holds"
		case stored[i].name != "" && stored[i].name != column.Name:
			column.Lossy = fmt.Sprintf("%s has another column called %q, so its partner cannot be told", side.Label, stored[i].name)
		}
	}
	return table, err
}

// storedColumn is what a Parquet file's own schema says of a column and all that is nested in it.
type storedColumn struct {
	name, lossy string
	int96       bool
}

func storedColumns(ctx context.Context, in *instance, path string) (columns []storedColumn, err error) {
	// The schema is a tree in depth-first order, under one root.
	nodes, err := in.query(ctx, "SELECT name, num_children, precision, type, logical_type FROM parquet_schema("+path+") WHERE column_id > 0 ORDER BY column_id")
	pending := 0
	for _, node := range nodes {
		if pending == 0 {
			columns, pending = append(columns, storedColumn{name: node[0].Text}), 1
		}
		children, _ := strconv.Atoi(node[1].Text)
		precision, _ := strconv.Atoi(node[2].Text)
		pending += children - 1
		column := &columns[len(columns)-1]
		switch logical := node[4].Text; {
		case precision > maxPrecision:
			column.lossy = "it holds decimals of more than 38 digits, which can only be read as floats"
		case strings.HasPrefix(logical, "TimeType(isAdjustedToUTC=1") && strings.Contains(logical, "NanoSeconds"):
			column.lossy = "it holds times of day in UTC to the nanosecond, which can only be read to the microsecond"
		}
		column.int96 = column.int96 || node[3].Text == "INT96"
	}
	return columns, err
}

// surveyInt96 finds the INT96 columns that are finer than a microsecond, and
// whether any has a year that TIMESTAMP_NS may not reach. Their text is searched, since they can be nested.
func surveyInt96(ctx context.Context, in *instance, path string, stored []storedColumn) (fine []int, far bool, err error) {
	const fineTime, farDate = `:\d\d\.\d{7}`, `'date': '?(0|1[0-6]|22[6-9]|2[3-9]|[3-9]|\d{5}|[\d-]+ \(BC)`
	for i, column := range stored {
		if !column.int96 {
			continue
		}
		found, err := in.query(ctx, fmt.Sprintf("SELECT bool_or(regexp_matches(v, %s)), bool_or(regexp_matches(v, %s)) FROM (SELECT CAST(#%d AS VARCHAR) AS v FROM %s)",
			literal(fineTime), literal(farDate), i+1, readParquet(path, "struct")))
		if err != nil {
			return nil, false, err
		}
		if found[0][0].Text == "true" {
			fine = append(fine, i)
		}
		far = far || found[0][1].Text == "true"
	}
	return fine, far, nil
}

// pathLiteral names one file to a reader that takes a pattern.
func pathLiteral(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return literal(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path))
}

// plainPath gives another name to a file whose path DuckDB would split at a
// backslash, or search for as a pattern, which a confined engine may not do.
func (in *instance) plainPath(path string) string {
	absolute, err := filepath.Abs(path)
	split := filepath.Separator != '\\' && strings.Contains(absolute, `\`)
	if err != nil || !split && (!in.confined || !strings.ContainsAny(absolute, "[*?")) {
		return path
	}
	alias, makeAlias := filepath.Join(in.dir.Path, fmt.Sprintf("alias%.12x", sha256.Sum256([]byte(absolute)))), os.Symlink
	if _, err := os.Lstat(alias); err == nil {
		return alias
	}
	if in.confined {
		makeAlias = copyFile
	}
	if makeAlias(absolute, alias) != nil {
		_ = os.Remove(alias)
		return path
	}
	return alias
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

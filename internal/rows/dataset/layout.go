package dataset

import (
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// format is a kind of table whose log says which of its files hold its rows.
type format string

const (
	deltaLake   format = "a Delta table"
	iceberg     format = "an Iceberg table"
	hudi        format = "a Hudi table"
	sparkStream format = "the output of a Spark stream"
)

const logFolder = "_delta_log"

// markers are the folders that tell each format, and a name that such a folder has in it. A table that is kept in several is read as Delta.
var markers = []struct {
	format
	folder string
	holds  *regexp.Regexp
}{
	{deltaLake, logFolder, nil},
	{hudi, ".hoodie", nil},
	{sparkStream, "_spark_metadata", nil},
	{iceberg, "metadata", regexp.MustCompile(`\.metadata\.json(\.gz)?$|^version-hint\.text$|^snap-.*\.avro$`)},
}

// format is that of a folder with these entries, or empty.
func (p Place) format(ctx context.Context, entries []Entry) format {
	for _, marker := range markers {
		if slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == marker.folder }) && (marker.holds == nil || p.Join(marker.folder).has(ctx, marker.holds)) {
			return marker.format
		}
	}
	return ""
}

// has reports whether a folder holds a matching name, or with no pattern anything.
func (p Place) has(ctx context.Context, name *regexp.Regexp) bool {
	entries, _ := p.list(ctx)
	return slices.ContainsFunc(entries, func(e Entry) bool { return name == nil || name.MatchString(e.Name) })
}

// formatAbove is that of a table in which the folder lies, or empty.
func (p Place) formatAbove(ctx context.Context) format {
	for p.Path != path.Dir(p.Path) {
		p.Path = path.Dir(p.Path)
		for _, marker := range markers {
			if p.Join(marker.folder).has(ctx, marker.holds) {
				return marker.format
			}
		}
	}
	return ""
}

// refusal is for a side that would take a table's files for its rows. relation is such as "lies in".
func (f format) refusal(at Place, relation string) error {
	if f == deltaLake {
		return at.unreadable("it %s %s, whose files may hold rows that were deleted; name the table's own folder, or compare a folder of tables with data-diff", relation, f)
	}
	return at.unreadable("it %s %s, which is not supported, and whose files are not its rows; export the rows, or compare them through Trino", relation, f)
}

// partName matches what Spark, Hive, Dask, pyarrow, DuckDB, Redshift, Snowflake and BigQuery call the files of one table.
var partName = regexp.MustCompile(`(?i)^(part[-._](r-|m-)?\d|data_\d|\d+_part_\d|\d{6}_\d|\d{12}\.|(data_)?[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12})`)

// IsTable reports whether the entries of a folder show it to be one table, and not a set of them.
// Inside such a set, a data file's extension on the folder and a finished job's marker are proof too.
func (p Place) IsTable(ctx context.Context, entries []Entry, inSet bool) bool {
	var parts, files, folders int
	_, marked := datafile.FormatByName(p.Name)
	for _, entry := range entries {
		_, isData := datafile.FormatByName(entry.Name)
		switch _, _, isPartition := partitionOf(entry.Name); {
		case entry.Folder && isPartition:
			return true
		case isHidden(entry.Name):
			marked = marked || entry.Name == "_SUCCESS"
		case entry.Folder:
			folders++
		case partName.MatchString(entry.Name):
			parts++
		case isData:
			files++
		}
	}
	return folders == 0 && (parts > 0 && files == 0 || inSet && marked) || p.format(ctx, entries) != ""
}

// NotASet is the error for one table in the place of a folder of them.
func (p Place) NotASet(ctx context.Context, entries []Entry) error {
	if found := p.format(ctx, entries); found != "" && found != deltaLake {
		return found.refusal(p, "is")
	}
	return fault.New(fault.SideInvalid, "%s is one table; compare it with table-diff, or give the folder above it", p.Name)
}

// HoldsTable is IsTable for a folder that has not been listed.
func (p Place) HoldsTable(ctx context.Context, inSet bool) bool {
	entries, _ := p.list(ctx)
	return p.IsTable(ctx, entries, inSet)
}

// isHidden is Spark's rule for what is no part of a table.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

var holdsNoRows = regexp.MustCompile(`(?i)^(readme|license|notice|changelog|makefile|_success|_(committed|started)_\w+|_(common_)?metadata|thumbs\.db)$|` +
	`\.(md|rst|html?|pdf|docx?|png|jpe?g|gif|svg|sql|sqlproj|ya?ml|toml|ini|py|ipynb|sh|ps1|bat|log|lock|crc|md5|sha\d+)$`)

// HoldsNoRows tells the documents, code and markers that lie beside data. Any other file may be a table.
func HoldsNoRows(file Entry) bool { return file.Size == 0 || holdsNoRows.MatchString(file.Name) }

// partitionOf reads the name of a folder such as day=2026-01-31.
func partitionOf(name string) (column string, value rows.Value, ok bool) {
	column, text, ok := strings.Cut(name, "=")
	if text == "__HIVE_DEFAULT_PARTITION__" {
		value.Null = true
	} else {
		value.Text = unescaped(text)
	}
	return unescaped(column), value, ok && column != "" && name[0] != '.'
}

// unescaped leaves text whose percent signs are no escapes as it is.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}

package dataset

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// IsPattern reports whether a name has a wildcard.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[{") }

// listing is what a walk finds below a folder, as relative paths.
type listing struct {
	Place
	parts []string
	// unknown may hold rows, and hidden would but for their names.
	unknown, hidden []string
}

func openFolder(ctx context.Context, at Place, settings datafile.Settings) (*Table, error) {
	if !doublestar.ValidatePattern(at.Pattern) {
		return nil, fault.New(fault.SideInvalid, "%s is not a pattern; close each [ and {", at.String())
	}
	l := &listing{Place: at}
	if err := at.Walk(ctx, func(folder string, entries []Entry) ([]Entry, error) { return l.visit(ctx, folder, entries) }); err != nil {
		return nil, err
	}
	table := new(Table)
	if len(l.hidden) > 0 {
		table.Warnings = append(table.Warnings, fault.Text("%s left out, since a name that starts with _ or . is no part of a table", l.some(l.hidden)))
	}
	if len(l.unknown) > 0 {
		table.Gaps = append(table.Gaps, fault.Text("%s not read, for lack of a known extension; choose the table's files with a pattern, such as '%s'", l.some(l.unknown), at.Join("**/*.parquet").Name))
	}
	// What is refused by its name need not be fetched.
	var named rows.Format
	if len(l.parts) > 0 {
		named, _ = datafile.FormatByName(l.parts[0])
	}
	err := at.checkAbove(ctx, named)
	if err == nil {
		table.File, err = l.file(ctx, settings)
	}
	if err == nil && named == "" {
		err = at.checkAbove(ctx, table.File.Format)
	}
	return table, err
}

// checkAbove refuses Parquet files that belong to a table with a log.
func (p Place) checkAbove(ctx context.Context, files rows.Format) error {
	if files == rows.Parquet {
		if above := p.formatAbove(ctx); above != "" {
			return above.refusal(p, "lies in")
		}
	}
	return nil
}

// some starts a sentence about some files.
func (l *listing) some(files []string) string {
	first := l.Join(files[0]).Name
	if len(files) == 1 {
		return first + " was"
	}
	return fmt.Sprintf("%s and %s more were", first, humanize.Comma(int64(len(files)-1)))
}

func (l *listing) visit(ctx context.Context, folder string, entries []Entry) (enter []Entry, err error) {
	if found := l.Join(folder).format(ctx, entries); found != "" {
		return nil, found.refusal(l.Place, l.relationTo(folder))
	}
	if err := l.checkJobs(ctx, folder, entries); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name)
		_, isData := datafile.FormatByName(name)
		switch chosen := l.chooses(name); {
		case isHidden(entry.Name) && !l.namesHidden(entry.Name):
			if chosen && entry.Name[0] == '_' && (isData || entry.Folder) {
				l.hidden = append(l.hidden, name)
			}
		case entry.Folder:
			if chosen || l.leadsInto(name) {
				enter = append(enter, entry)
			}
		case !chosen, !isData && HoldsNoRows(entry):
		case isData, l.Pattern != "" && doublestar.MatchUnvalidated(l.Pattern, name), path.Ext(name) == "" && partName.MatchString(entry.Name):
			l.parts = append(l.parts, name)
		default:
			l.unknown = append(l.unknown, name)
		}
	}
	return enter, nil
}

var jobOfPart = regexp.MustCompile(`^part-\d+-tid-(\d+)-`)

// checkJobs refuses the parts that Databricks would pass over: those of a job that did not commit, or that a later job replaced.
func (l *listing) checkJobs(ctx context.Context, folder string, entries []Entry) error {
	present, replaced := map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		if present[entry.Name] = true; strings.HasPrefix(entry.Name, "_committed_") {
			data, err := l.Join(path.Join(folder, entry.Name)).read(ctx)
			if err != nil {
				return err
			}
			var commit struct{ Removed []string }
			_ = json.Unmarshal(data, &commit)
			for _, name := range commit.Removed {
				replaced[name] = true
			}
		}
	}
	for _, entry := range entries {
		name, job := path.Join(folder, entry.Name), jobOfPart.FindStringSubmatch(entry.Name)
		if job != nil && l.chooses(name) && (replaced[entry.Name] || present["_started_"+job[1]] && !present["_committed_"+job[1]]) {
			return l.unreadable("%s is left from a Databricks job that did not commit or was overwritten; run VACUUM on the folder, or choose the other files with a pattern", name)
		}
	}
	return nil
}

func (l *listing) relationTo(folder string) string {
	switch {
	case folder != "":
		return "holds " + l.Join(folder).Name + ","
	case l.Pattern != "":
		return "lies in"
	}
	return "is"
}

// chooses reports whether the pattern matches a path, or a folder above it.
func (l *listing) chooses(name string) bool {
	for ; name != "." && l.Pattern != ""; name = path.Dir(name) {
		if doublestar.MatchUnvalidated(l.Pattern, name) {
			return true
		}
	}
	return l.Pattern == ""
}

// namesHidden reports whether the pattern asks for a hidden name, as _* does and * does not.
func (l *listing) namesHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(l.Pattern, "/"), func(step string) bool { return isHidden(step) && doublestar.MatchUnvalidated(step, name) })
}

// leadsInto reports whether the pattern could match something below a folder.
func (l *listing) leadsInto(folder string) bool {
	steps := strings.Split(l.Pattern, "/")
	for i, name := range strings.Split(folder, "/") {
		switch {
		// A step is no pattern of its own if its braces hold a slash.
		case steps[i] == "**", !doublestar.ValidatePattern(steps[i]):
			return true
		case i == len(steps)-1, !doublestar.MatchUnvalidated(steps[i], name):
			return false
		}
	}
	return true
}

// file makes the parts local, and one file of them.
func (l *listing) file(ctx context.Context, settings datafile.Settings) (file datafile.File, err error) {
	switch {
	case len(l.parts) > 0:
	case len(l.unknown) > 0:
		return file, l.unreadable("none of its files, such as %s, has a known extension; if they are Parquet, CSV or JSON Lines, choose them with a pattern, such as '%s'", l.unknown[0], l.Join("*").Name)
	case l.Pattern != "":
		return file, fault.New(fault.FileMissing, "no file matches %s; check the pattern", l.String())
	default:
		return file, fault.New(fault.FileUnreadable, "there is no data file in %s; check the path, or compare a folder of .sql files with diff", l.Name)
	}
	paths := make([]string, len(l.parts))
	for i, name := range l.parts {
		paths[i] = l.Join(name).Path
	}
	if paths, err = l.local(ctx, paths, "check it and its permissions"); err != nil {
		return file, err
	}
	parts := make([]datafile.Part, len(paths))
	for i, name := range l.parts {
		parts[i] = datafile.Part{Path: paths[i], Name: l.Join(name).Name}
	}
	if file, err = datafile.NewParts(l.String(), parts, settings); err != nil {
		return file, err
	}
	return file, l.partition(&file)
}

// partition gives the file a column for each key in its folders' names. A part that lies in none has NULL.
func (l *listing) partition(file *datafile.File) error {
	values := make([]map[int]rows.Value, len(l.parts))
	for i, name := range l.parts {
		values[i] = map[int]rows.Value{}
		for folder := range strings.SplitSeq(path.Dir(name), "/") {
			column, value, ok := partitionOf(folder)
			if !ok {
				continue
			}
			at := slices.IndexFunc(file.Partitions, func(known string) bool { return strings.EqualFold(known, column) })
			if at < 0 {
				at, file.Partitions = len(file.Partitions), append(file.Partitions, column)
			}
			if _, twice := values[i][at]; twice || len(file.Partitions) > mostPartitions || strings.Contains(column, "\x00") {
				return l.unreadable("the folders of %s name a column twice, or over %d columns in all; name one of the folders, or move the file", name, mostPartitions)
			}
			values[i][at] = value
		}
	}
	for i := range file.Parts {
		file.Parts[i].Partition = slices.Repeat(rows.Row{{Null: true}}, len(file.Partitions))
		for at, value := range values[i] {
			file.Parts[i].Partition[at] = value
		}
	}
	return nil
}

const mostPartitions = 100

package app

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// TableDiffRequest asks how the rows of two tables or files differ.
type TableDiffRequest struct {
	Source, Target TableSide
	Options        rows.Options
	// AsText leaves the columns of CSV files as text.
	AsText bool
	// MemoryLimit is a size such as 2GB, or empty for the engine's own limit.
	MemoryLimit string
	// ExportPath, if set, is a file for every differing row.
	ExportPath string
}

// TableSide is a table in Database, or a data file. Empty settings are worked out.
type TableSide struct {
	Name, Database             string
	Separator, Encoding, Sheet string
}

// TableDiff compares two tables. Its errors are safe to print.
func TableDiff(ctx context.Context, request TableDiffRequest) (*rows.Result, error) {
	result, err := tableDiff(ctx, request)
	if err != nil {
		// Messages quote what the user typed, which may be a connection string in the wrong place.
		o, known := request.Options, fault.From(err)
		typed := slices.Concat(o.Columns, o.IgnoreColumns, o.MapColumns, o.Tolerances, []string{o.On, request.MemoryLimit, request.ExportPath})
		for _, side := range []TableSide{request.Source, request.Target} {
			typed = append(typed, side.Separator, side.Encoding, side.Sheet)
		}
		return nil, fault.New(known.State, "%s", fault.ScrubArguments(known.Message, typed))
	}
	return result, nil
}

func tableDiff(ctx context.Context, request TableDiffRequest) (result *rows.Result, err error) {
	if err := request.Options.Validate(); err != nil {
		return nil, err
	}
	memoryLimit, err := parseMemoryLimit(request.MemoryLimit)
	if err != nil {
		return nil, err
	}
	sides, err := resolveTableSides(request.Source, request.Target)
	if err != nil {
		return nil, err
	}
	if request.ExportPath == "" {
		return compareEmbedded(ctx, sides, request, memoryLimit)
	}
	format, err := exportFormat(request.ExportPath, sides)
	if err != nil {
		return nil, err
	}
	// The draft is made first, so that a place that cannot be written fails before the work.
	err = atomicfile.Create(request.ExportPath, func(draft string) (err error) {
		request.Options.Export = &rows.Export{Path: draft, Format: format}
		result, err = compareEmbedded(ctx, sides, request, memoryLimit)
		return err
	})
	return result, err
}

func exportFormat(path string, sides [2]datafile.Side) (rows.Format, error) {
	if fault.LooksLikeConnection(path) {
		return "", fault.New(fault.Usage, "--export looks like a URL; give the path of a local file")
	}
	format, known := datafile.FormatByName(path)
	if !known || format == rows.Excel || strings.HasSuffix(strings.ToLower(path), ".gz") {
		return "", fault.New(fault.Usage, "--export %s is in no format that can be written; end the name in .csv, .tsv, .parquet or .jsonl", path)
	}
	if existing, err := os.Stat(path); err == nil {
		for _, input := range []string{sides[0].Database, sides[0].File.Path, sides[1].Database, sides[1].File.Path} {
			if info, err := os.Stat(input); err == nil && os.SameFile(existing, info) {
				return "", fault.New(fault.Usage, "--export %s would overwrite an input; choose another file", path)
			}
		}
	}
	return format, nil
}

var memorySize = regexp.MustCompile(`^(\d{1,12}(?:\.\d+)?) ?([KMGT])(I?)B?$`)

// parseMemoryLimit returns bytes, or 0 for no limit of the user's.
func parseMemoryLimit(text string) (int64, error) {
	const least, most = 1e6, 1e18
	if text == "" {
		return 0, nil
	}
	if parts := memorySize.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))); parts != nil {
		size, _ := strconv.ParseFloat(parts[1], 64)
		step := 1000.0
		if parts[3] != "" {
			step = 1024
		}
		for range strings.Index("KMGT", parts[2]) + 1 {
			size *= step
		}
		if size >= least && size <= most {
			return int64(size), nil
		}
	}
	return 0, fault.New(fault.Usage, "--memory-limit %q is not a size of 1MB or more; write it like 500MB or 2GiB", text)
}

package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/datafile"
)

// compareAndSave makes the drafts first, so that a place that cannot be written fails before the work.
func (f *finder) compareAndSave(ctx context.Context, found subject, request TableDiffRequest) (result *rows.Result, err error) {
	format, err := f.checkOutputs(found, request)
	if err != nil {
		return nil, err
	}
	err = withDraft(request.ReportPath, func(reportDraft string) error {
		return withDraft(request.ExportPath, func(exportDraft string) (err error) {
			if exportDraft != "" {
				request.Options.Export = &rows.Export{Path: exportDraft, Format: format}
			}
			if result, err = f.compare(ctx, found, request); err != nil || reportDraft == "" {
				return err
			}
			if err := os.WriteFile(reportDraft, []byte(request.Report(result)), 0o666); err != nil {
				return atomicfile.Unwritable(request.ReportPath, err)
			}
			return nil
		})
	})
	return result, err
}

// withDraft passes no draft for an output that was not asked for.
func withDraft(path string, write func(draft string) error) error {
	if path == "" {
		return write("")
	}
	return atomicfile.Create(path, write)
}

// checkOutputs returns the format of the export.
func (f *finder) checkOutputs(found subject, request TableDiffRequest) (rows.Format, error) {
	inputs := slices.Concat(f.listed(), pathsOf(found.sides[:]...))
	for _, output := range [][2]string{{"--export", request.ExportPath}, {"--html", request.ReportPath}} {
		flag, path := output[0], output[1]
		switch {
		case fault.LooksLikeConnection(path):
			return "", fault.New(fault.Usage, "%s looks like a URL; give the path of a local file", flag)
		case slices.ContainsFunc(inputs, func(input string) bool { return sameFile(path, input) }):
			return "", fault.New(fault.Usage, "%s %s would overwrite an input; choose another file", flag, path)
		}
	}
	path := request.ExportPath
	format, known := datafile.FormatByName(path)
	switch {
	case path == "":
	case filepath.Clean(path) == filepath.Clean(request.ReportPath):
		return "", fault.New(fault.Usage, "--export and --html name one file; give each its own")
	case !known || format == rows.Excel || strings.HasSuffix(strings.ToLower(path), ".gz"):
		return "", fault.New(fault.Usage, "--export %s is in no format that can be written; end the name in .csv, .tsv, .parquet or .jsonl", path)
	}
	return format, nil
}

package sqlparity

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/xlsx"
)

// output is a file that a request may ask for. With no format, the work itself writes it.
type output struct {
	option option.Option
	path   string
	format Format
}

type writable interface {
	Write(io.Writer, RenderOptions) error
}

// produce runs work and writes its outputs. The drafts are made first, so that a place that cannot be
// written fails before the work, and no output is replaced until all are whole.
func produce[Result writable](outputs []output, inputs []string, work func(drafts []string) (Result, error)) (result Result, err error) {
	paths := make([]string, len(outputs))
	taken := map[string]option.Option{}
	for i, output := range outputs {
		if paths[i] = output.path; output.path == "" {
			continue
		}
		if err := cmp.Or(location.CheckOutput(output.option, output.path), output.spares(inputs)); err != nil {
			return result, err
		}
		if isForeign(output.path) && (output.format != configFormat || !config.IsDraft(output.path)) {
			return result, fault.New(fault.OutputUnwritable, "%s %s would replace a file that sqlparity did not write; remove that file, or choose another", output.option, output.path)
		}
		place := placeOf(output.path)
		if twin, ok := taken[place]; ok {
			return result, fault.New(fault.Usage, "%s and %s name one file; give each its own", twin, output.option)
		}
		taken[place] = output.option
	}
	err = atomicfile.Create(paths, func(drafts []string) (err error) {
		if result, err = work(drafts); err != nil {
			return err
		}
		for i, output := range outputs {
			if output.path == "" || output.format == "" {
				continue
			}
			var text bytes.Buffer
			if err := cmp.Or(result.Write(&text, RenderOptions{Format: output.format}), os.WriteFile(drafts[i], text.Bytes(), 0o666)); err != nil {
				return atomicfile.Unwritable(output.path, err)
			}
		}
		return nil
	})
	return result, err
}

// spares refuses an output that would replace an input, or lie in the folder of a table.
func (o output) spares(inputs []string) error {
	exists, place := location.Exists(o.path), filepath.ToSlash(placeOf(o.path))
	for _, input := range inputs {
		switch {
		case exists && location.SameFile(o.path, input):
			return fault.New(fault.Usage, "%s %s would overwrite an input; choose another file", o.option, o.path)
		case strings.HasSuffix(input, "/") && strings.HasPrefix(place, strings.ToLower(input)):
			return fault.New(fault.Usage, "%s %s lies in the folder of a compared table, and could become a part of it; choose a file elsewhere", o.option, o.path)
		}
	}
	return nil
}

// ownOutput matches the start of an export, of a repair script, of a Markdown report and of a page, and the schema in a Parquet export's footer.
var ownOutput = regexp.MustCompile(`(?s)^\x{feff}?(difference[,\t]changed_columns|\{"difference":"\w+","changed_columns":|# Data diff: |-- Repair script: .*Written by sqlparity|<\?xml[^>]*>\s*<testsuites name="sqlparity"|<!doctype html>.*<span class="brand">sqlparity<|PAR1.{0,40}difference.{0,40}changed_columns)`)

// isForeign reports whether a file has content that is no output of an earlier run.
func isForeign(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	read := func(from, size int64) []byte {
		data, _ := io.ReadAll(io.NewSectionReader(file, from, size))
		return data
	}
	if size := int64(len(xlsx.Signature)); string(read(info.Size()-size, size)) == xlsx.Signature {
		return false
	}
	head := read(0, 1<<17)
	if tail := read(info.Size()-8, 8); len(tail) == 8 && string(tail[4:]) == "PAR1" {
		head = slices.Concat(tail[4:], read(info.Size()-8-int64(binary.LittleEndian.Uint32(tail)), 200))
	}
	return !ownOutput.Match(head)
}

// placeOf is one spelling for a file that need not exist yet, on a disk that may ignore letter case.
func placeOf(path string) string {
	dir, _ := filepath.Abs(filepath.Dir(path))
	resolved, _ := filepath.EvalSymlinks(dir)
	return strings.ToLower(filepath.Join(cmp.Or(resolved, dir), filepath.Base(path)))
}

// Package atomicfile writes output files whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// File is the name and content of one file.
type File struct {
	Name string
	Data []byte
}

// WriteAll puts files into dir, creating it if needed. No old file is replaced
// until every new one is on disk.
func WriteAll(dir string, files ...File) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Unwritable(dir, err)
	}
	drafts := make([]string, len(files))
	for i, file := range files {
		path := filepath.Join(dir, file.Name)
		drafts[i] = draftFor(path)
		defer os.Remove(drafts[i])
		if err := os.WriteFile(drafts[i], file.Data, modeOf(path)); err != nil {
			return Unwritable(path, err)
		}
	}
	for i, file := range files {
		if err := publish(drafts[i], filepath.Join(dir, file.Name)); err != nil {
			return err
		}
	}
	return nil
}

// Create has write fill an empty draft beside path, and renames the draft to
// path if it succeeds. An error from write is returned as it is.
func Create(path string, write func(draft string) error) error {
	draft := draftFor(path)
	if err := os.WriteFile(draft, nil, modeOf(path)); errors.Is(err, fs.ErrNotExist) {
		return Unwritable("into the folder "+filepath.Dir(path), err)
	} else if err != nil {
		return Unwritable(path, err)
	}
	defer os.Remove(draft)
	if err := write(draft); err != nil {
		return err
	}
	return publish(draft, path)
}

// modeOf keeps a file that its owner made private from being replaced by a readable one.
func modeOf(path string) fs.FileMode {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Mode().Perm() | 0o600
	}
	return 0o666
}

func draftFor(path string) string {
	return filepath.Join(filepath.Dir(path), draftPrefix+rand.Text()+draftSuffix)
}

const draftPrefix, draftSuffix = ".sqlparity-", ".tmp"

// IsDraft recognises the name of a draft, which a killed run can leave behind.
func IsDraft(name string) bool {
	return strings.HasPrefix(name, draftPrefix) && strings.HasSuffix(name, draftSuffix)
}

func publish(draft, path string) error {
	if err := os.Rename(draft, path); err != nil {
		return Unwritable(path, err)
	}
	return nil
}

// Unwritable is the error for a failure to write at path.
func Unwritable(path string, err error) error {
	return fault.New(fault.OutputUnwritable, "cannot write %s: %s; fix that or choose another place", path, fault.FileCause(err))
}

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

// Create has write fill an empty draft beside each path, and renames the drafts only if it succeeds.
// An empty path gets no draft. If write removes a draft, the file at its path goes too.
// An error from write is returned as it is.
func Create(paths []string, write func(drafts []string) error) (err error) {
	drafts := make([]string, len(paths))
	for i, path := range paths {
		if path == "" {
			continue
		}
		if drafts[i], err = draftFor(path); err != nil {
			return err
		}
		defer os.Remove(drafts[i])
	}
	if err := write(drafts); err != nil {
		return err
	}
	for i, path := range paths {
		if path == "" {
			continue
		}
		if _, err := os.Lstat(drafts[i]); errors.Is(err, fs.ErrNotExist) {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return Unwritable(path, err)
			}
		} else if err := os.Rename(drafts[i], path); err != nil {
			return Unwritable(path, err)
		}
	}
	return nil
}

func draftFor(path string) (string, error) {
	// The rename would put a file in the place of a device or a link, and not write to it.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", fault.New(fault.OutputUnwritable, "cannot write %s: it is a folder, link, pipe or device; name an ordinary file", path)
	}
	draft := filepath.Join(filepath.Dir(path), draftName(draftPrefix))
	if err := os.WriteFile(draft, nil, modeOf(path)); errors.Is(err, fs.ErrNotExist) {
		return "", Unwritable("into the folder "+filepath.Dir(path), err)
	} else if err != nil {
		return "", Unwritable(path, err)
	}
	return draft, nil
}

// modeOf keeps a file that its owner made private from being replaced by a readable one.
func modeOf(path string) fs.FileMode {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Mode().Perm() | 0o600
	}
	return 0o666
}

const draftPrefix, draftSuffix = ".sqlparity-", ".tmp"

func draftName(prefix string) string { return prefix + rand.Text() + draftSuffix }

// IsDraft recognises the name of a draft, which a killed run can leave behind.
func IsDraft(name string) bool {
	return strings.HasPrefix(name, draftPrefix) && strings.HasSuffix(name, draftSuffix)
}

// Unwritable is the error for a failure to write at path.
func Unwritable(path string, err error) error {
	return fault.New(fault.OutputUnwritable, "cannot write %s: %s; fix that or choose another place", path, fault.FileCause(err))
}

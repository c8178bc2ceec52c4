// Package smallfile reads the files that are held in memory whole: scripts, projects and manifests.
package smallfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Limit is in bytes.
const Limit = 128 << 20

// Refusal is why a file was not read.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Reason is a sentence that may be printed.
func (r Refusal) Reason() string { return string(r) }

// The refusals.
const (
	ErrTooLarge   Refusal = "it is over 128 MB, which is the limit"
	ErrNotRegular Refusal = "it is not a regular file"
)

// Check refuses a file that is too large, and a pipe or device, which might never end.
func Check(info fs.FileInfo) error {
	switch {
	case !info.Mode().IsRegular():
		return ErrNotRegular
	case info.Size() > Limit:
		return ErrTooLarge
	}
	return nil
}

// Read is os.ReadFile for a file that passes Check.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil {
		err = Check(info)
	}
	if err != nil {
		return nil, err
	}
	return ReadListed(path)
}

// ReadListed is Read for what a folder's listing gave as a regular file, and takes half the system calls.
func ReadListed(path string) ([]byte, error) {
	// The flag keeps a pipe that has taken the file's place from holding up the open.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err == nil {
		err = Check(info)
	}
	if err != nil {
		return nil, err
	}
	// With a byte to spare, one read shows that the file has the size that it gave.
	data := make([]byte, info.Size()+1)
	n, err := file.Read(data)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if n > 0 && n == len(data)-1 {
		return data[:n], nil
	}
	rest, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return append(data[:n], rest...), nil
}

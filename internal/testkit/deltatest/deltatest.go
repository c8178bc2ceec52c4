// Package deltatest writes the logs of Delta tables, for what no real writer would leave or would take long to.
package deltatest

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Unpack returns a new folder with the files of an archive.
func Unpack(tb testing.TB, path string) string {
	tb.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer archive.Close()
	dir := tb.TempDir()
	if err := os.CopyFS(dir, archive); err != nil {
		tb.Fatal(err)
	}
	return dir
}

// Commit writes one version of a table's log, and returns the table's folder.
func Commit(tb testing.TB, table string, version int, actions ...string) string {
	tb.Helper()
	path := CommitPath(table, version)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(actions, "\n")), 0o666); err != nil {
		tb.Fatal(err)
	}
	return table
}

// CommitPath is the file of a version.
func CommitPath(table string, version int) string {
	return filepath.Join(table, "_delta_log", fmt.Sprintf("%020d.json", version))
}

// Create is the actions that start a table. Its columns are such as "id long, name string".
func Create(columns string) string {
	var fields []string
	for column := range strings.SplitSeq(columns, ", ") {
		name, kind, _ := strings.Cut(column, " ")
		fields = append(fields, fmt.Sprintf(`{"name":%q,"type":%q,"nullable":true,"metadata":{}}`, name, kind))
	}
	return fmt.Sprintf(`{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
{"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":%q,"partitionColumns":[],"configuration":{}}}`,
		`{"type":"struct","fields":[`+strings.Join(fields, ",")+"]}")
}

// Add is the action that adds a file.
func Add(path string) string {
	return fmt.Sprintf(`{"add":{"path":%q,"partitionValues":{},"size":1,"modificationTime":1,"dataChange":true}}`, path)
}

// Remove is the action that removes a file.
func Remove(path string) string {
	return fmt.Sprintf(`{"remove":{"path":%q,"dataChange":true}}`, path)
}

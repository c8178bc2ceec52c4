//go:build cgo && linux

package acceptance

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/cli"
)

func TestOpenShowsTheReport(t *testing.T) {
	dir := writeFolder(t, t.TempDir(), files{"a/t.csv": "id\n1\n", "b/t.csv": "id\n2\n", "dev/t.sql": "CREATE TABLE t (a int)", "prod/t.sql": "CREATE TABLE t (b int)"})
	t.Chdir(dir)
	t.Setenv("PATH", dir)
	t.Setenv("TMPDIR", t.TempDir())
	run := func(line string) (stdout, stderr string) {
		var out, errs bytes.Buffer
		if code := cli.Run(t.Context(), strings.Fields(line+" --json --open"), &out, &errs); code != 0 {
			t.Errorf("%s exits %d: %s", line, code, &errs)
		}
		return out.String(), errs.String()
	}
	if _, stderr := run("table-diff a/t.csv b/t.csv --html named.html"); !strings.Contains(stderr, "no browser could be started; open named.html yourself") {
		t.Errorf("with no browser, it says %q", stderr)
	}

	if err := os.WriteFile("xdg-open", []byte("#!/bin/sh\necho noise\nprintf %s \"$1\" >opened\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for line, title := range map[string]string{"table-diff a/t.csv b/t.csv": "Table diff", "data-diff a b": "Data diff", "diff dev prod": "dev"} {
		stdout, _ := run(line)
		opened, _ := os.ReadFile("opened")
		page, err := os.ReadFile(filepath.FromSlash(strings.TrimPrefix(string(opened), "file://")))
		if _, head, _ := strings.Cut(string(page), "<title>"); err != nil || !strings.Contains(head[:60], title) || strings.Contains(stdout, "noise") {
			t.Errorf("%s opens %s: %v, and prints %.80s", line, opened, err, stdout)
		}
	}
}

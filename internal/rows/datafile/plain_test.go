package datafile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
)

func TestOnlyAPlainFileIsNotCopied(t *testing.T) {
	for text, plain := range map[string]bool{
		"id,v\n1,a\n2,\"b,\"\"\"\n": true, "\ufeffid;v\r\n1;a\r\n\r\n2;b": true,
		"id,v\n1,a\r\n2,b\n": false, "id,v\n1,a\n2, \"b\"\n": false, "Title\nid,v\n1,a\n2,b\n": false,
		"id,v\n1,a\n2,\"b\nc\"\n": false, "id,v\n1,a\n# a note\n2,b\n": false, "id,v\n1,a\n2,b\n,\n": false,
	} {
		dir := t.TempDir()
		file := File{Path: filepath.Join(dir, "s.csv"), Format: rows.CSV, InPlace: true}
		if err := os.WriteFile(file.Path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		spools, err := ReadSides(t.Context(), [2]File{file}, [2]*rows.Table{}, dir, rows.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if copied, _ := os.ReadFile(spools[0].Path); len(copied) == 0 != plain || spools[0].Original != "" != plain || spools[0].Rows != 2 {
			t.Errorf("%q has %d rows, and the copy %q", text, spools[0].Rows, copied)
		}
	}
}

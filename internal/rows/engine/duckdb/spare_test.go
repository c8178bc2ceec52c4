//go:build cgo

package duckdb

import (
	"os"
	"testing"
)

func TestSpareEnginesAreFreshAndLeaveNothing(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	var spare Spare
	for round := range 4 {
		if round == 3 {
			spare.Close()
		}
		e, err := spare.Open(t.Context(), Memory{Limit: 256 << 20})
		if err != nil {
			t.Fatal(err)
		}
		got, err := e.Query(t.Context(), `SELECT (SELECT count(*) FROM duckdb_tables()), current_setting('memory_limit'),
starts_with(current_setting('temp_directory'), `+literal(e.db.dir.Path)+`), current_setting('lock_configuration')`)
		if err != nil || got[0][0].Text != "0" || got[0][1].Text != "128.0 MiB" || got[0][2].Text != "true" || got[0][3].Text != "false" {
			t.Errorf("engine %d has %v, %v", round, got, err)
		}
		if _, err := e.Stage(t.Context(), "SELECT 1"); err != nil || e.Confine(t.Context(), nil) != nil {
			t.Errorf("engine %d cannot be used: %v", round, err)
		}
		e.Close()
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("%s was left behind", left[0].Name())
		}
	}
	if spare.next != nil {
		t.Error("an engine was started after Close")
	}
}

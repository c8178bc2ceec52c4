//go:build cgo

package trino_test

import (
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
)

// runScript stops at an error, as the trino command does.
func runScript(e enginetest.Engine) func(string) error {
	return func(script string) error {
		for _, statement := range enginetest.Statements(script) {
			if err := e.Exec(statement); err != nil {
				return err
			}
		}
		return nil
	}
}

// The memory connector takes only inserts.
func TestRepairAddsRows(t *testing.T) {
	e, columns := newEngine(t, "memory"), []enginetest.Column{{Name: "id", Kind: enginetest.Int32}, {Name: "note", Kind: enginetest.Text}, {Name: "at", Kind: enginetest.Zoned}}
	local := enginetest.DuckDB(t)
	r := enginetest.Request(local, local.Create(t, columns, []string{"1", "a\n'\\", "2026-03-04 05:06:07.8+02:00"}), e, e.Create(t, columns), "id")
	script, _ := enginetest.RepairScript(t, false, r)
	if err := runScript(e)(script); err != nil {
		t.Fatalf("%v\n%s", err, script)
	}
	if err := runScript(e)(script); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("a second run gave %v", err)
	}
	enginetest.ExpectOnce(t, r, "1/1/0/0")
}

func TestRepairOfIceberg(t *testing.T) {
	if !enginetest.Thorough {
		t.Skip(onRequest)
	}
	e := newEngine(t, "iceberg")
	for _, kind := range []enginetest.Kind{enginetest.JSON, enginetest.Opaque, enginetest.Char, enginetest.Nanos, enginetest.Millis} {
		delete(e.Types, kind)
	}
	enginetest.Repair(t, enginetest.DuckDB(t), e, runScript(e), 3)
}

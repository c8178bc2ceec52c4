//go:build cgo

package remote_test

import (
	"context"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/rows/remote"
	"github.com/sqlparity/sqlparity/internal/testkit/sqlitetest"
)

// cramped has the memory to count, and runs out of it the first time that it is asked for samples.
type cramped struct {
	engine.Session
	ranOut bool
}

func (*cramped) LacksMemory(*engine.Failure) bool { return true }

func (*cramped) SliceHash(forms []engine.Field, _ []engine.Column) (string, bool) {
	return forms[0].SQL, true
}

func (c *cramped) Query(ctx context.Context, query string, types []engine.Type, each func(rows.Row) error) error {
	if strings.Contains(query, "AS place") && !c.ranOut {
		c.ranOut = true
		return &engine.Failure{Cause: engine.Exhausted}
	}
	return c.Session.Query(ctx, query, types, each)
}

func TestAnAttemptThatFailsLeavesNoSamples(t *testing.T) {
	e := sqlitetest.New(t)
	e.Do(t, "CREATE TABLE a (id INT, v INT)", "INSERT INTO a VALUES (1, 1), (2, 2)", "CREATE TABLE b (id INT, v INT)", "INSERT INTO b VALUES (2, 0), (3, 3)")
	db, err := e.Open(e.DB, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	session := &cramped{Session: e.Connect(t)}
	var inputs [2]compare.Input
	for i, name := range []string{"a", "b"} {
		place := remote.Place{Database: db, Session: session, Role: rows.Roles[i]}
		if inputs[i].Remote, err = place.Table(t.Context(), name, name, engine.Entry{Name: name}); err != nil {
			t.Fatal(err)
		}
	}
	none := func(context.Context, duckdb.Memory) (compare.Engine, error) { return nil, rows.ErrNoEngine }
	r, err := compare.Run(t.Context(), &compare.Embedded{Open: none}, inputs, rows.Options{On: "id", Limit: 5, Method: rows.InPlace})
	if err != nil || !session.ranOut {
		t.Fatalf("ran out of memory: %t, error: %v", session.ranOut, err)
	}
	if len(r.Source.Sample) != 1 || len(r.Target.Sample) != 1 || len(r.Changed) != 1 {
		t.Errorf("want one sample of each kind, got %v, %v and %v", r.Source.Sample, r.Target.Sample, r.Changed)
	}
}

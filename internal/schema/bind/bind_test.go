package bind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
	"github.com/sqlparity/sqlparity/internal/schema/source/folder"
)

// The grammar is tried statement by statement in impact's tests.

const tables = `CREATE TABLE dbo.lot (id int, kg int)
CREATE TABLE s.lot (id int)
CREATE TABLE dbo.farm (id int)
CREATE TABLE r.bag (n int)
CREATE TYPE dbo.code FROM int
CREATE SYNONYM dbo.batch FOR dbo.lot
CREATE VIEW dbo.whole AS SELECT * FROM dbo.lot
`

// index takes a line for a batch.
func index(t *testing.T, ddl string) *bind.Index {
	t.Helper()
	db, err := folder.Folder{Files: fstest.MapFS{"a.sql": {Data: []byte(strings.ReplaceAll(ddl, "\n", "\nGO\n"))}}}.Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return bind.New(bind.Options{Databases: []string{"Mill"}, Aliases: []string{"MillDev"}}, slices.Concat(db.Objects, db.Extras))
}

func TestResolve(t *testing.T) {
	x := index(t, tables)
	for name, want := range map[string]string{
		"lot": "s.lot", "FARM": "dbo.farm", "bag": "perhaps r.bag", "never": "", "r.lot": "", "dbo.code": "",
		"mill.dbo.lot": "dbo.lot", "Mill..lot": "s.lot", "MillDev.dbo.lot": "dbo.lot?", "$(db).dbo.lot": "dbo.lot?", "Lake.dbo.lot": "", "Linked.Mill.dbo.lot": "",
	} {
		found, got := x.Resolve(strings.Split(name, "."), "s"), ""
		if found.Object != nil {
			got = found.Object.Name.String()
		}
		if found.Uncertain {
			got += "?"
		}
		for _, candidate := range found.Candidates {
			got += "perhaps " + candidate.Name.String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestUses(t *testing.T) {
	x := index(t, tables+"CREATE PROC s.p @c code AS INSERT lot SELECT n FROM bag, batch")
	var got []string
	for _, used := range x.Uses(x.Get(schema.Name{Schema: "s", Name: "p"})).Objects {
		got = append(got, fmt.Sprint(used.Object.Name, " ", used.Certain, " ", used.ByPosition))
	}
	want := []string{"s.lot true true", "r.bag false false", "dbo.batch true false", "dbo.code true false", "dbo.lot true false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReferencesFollowAColumnToItsTable(t *testing.T) {
	x := index(t, tables+"CREATE PROC p AS SELECT kg, id, never FROM whole, farm EXEC (@text)")
	var got []string
	unread := x.References(x.Get(schema.Name{Schema: "dbo", Name: "p"}), func(r bind.Reference) {
		switch {
		case r.Role != bind.NamesColumn:
		case r.Column == nil:
			got = append(got, "missing")
		case r.Rival != nil:
			got = append(got, r.Name+" is ambiguous")
		default:
			got = append(got, r.Column.Origin.Name.String()+"."+r.Name)
		}
	})
	if want := []string{"dbo.lot.kg", "id is ambiguous", "missing"}; !slices.Equal(got, want) || !unread.Dynamic {
		t.Errorf("got %q, want %q; dynamic: %t", got, want, unread.Dynamic)
	}
}

// A narrow table is searched, and a wide one indexed.
func TestAColumnIsFoundAtAnyWidth(t *testing.T) {
	for _, width := range []int{1, 64, 65} {
		var columns []string
		for i := range width {
			columns = append(columns, fmt.Sprintf("Größe%d int", i+1))
		}
		x := index(t, "CREATE TABLE lot ("+strings.Join(columns, ", ")+")\nCREATE VIEW whole AS SELECT * FROM lot")
		for _, name := range []string{"whole", "lot"} {
			shape, last := x.Shape(x.Get(schema.Name{Schema: "dbo", Name: name})), fmt.Sprint("Größe", width)
			if shape.Find("never").Name != "" || shape.Find(strings.ToLower(last)).Name != last || shape.Width() != width || len(shape.Names()) != width {
				t.Errorf("%s of %d columns has %v", name, width, shape.Names())
			}
		}
	}
}

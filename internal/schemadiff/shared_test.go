package schemadiff_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// Both sides have each of these files alike.
var alikeFiles = []string{
	"CREATE TABLE dbo.lot (id int NOT NULL PRIMARY KEY, code dbo.code, kg int CONSTRAINT d DEFAULT 0, twice AS kg * 2,\n" +
		"  since datetime2 GENERATED ALWAYS AS ROW START, till datetime2 GENERATED ALWAYS AS ROW END)",
	"CREATE TABLE dbo.bag (id int NOT NULL, lot int CONSTRAINT f REFERENCES dbo.lot (id))\nCREATE INDEX b ON dbo.bag (lot)",
	"CREATE VIEW dbo.whole AS SELECT * FROM dbo.lot",
	"CREATE PROC dbo.far AS SELECT kg FROM Dev.dbo.lot WITH (INDEX (i))",
	"CREATE TABLE dbo.farm (id int)\nGO\nCREATE TRIGGER dbo.g ON dbo.farm AFTER INSERT AS RETURN",
	"SELECT 1 AS n INTO dbo.made",
}

// Each side has some of these, which change what the others define.
var laterFiles = []string{
	"CREATE TYPE dbo.code FROM int NOT NULL",
	"ALTER TABLE dbo.lot ALTER COLUMN kg ADD MASKED WITH (FUNCTION = 'default()')",
	"ALTER TABLE dbo.lot REBUILD WITH (DATA_COMPRESSION = PAGE)",
	"ALTER TABLE dbo.lot ADD PERIOD FOR SYSTEM_TIME (since, till)",
	"ALTER TABLE dbo.lot SET (SYSTEM_VERSIONING = ON (HISTORY_TABLE = dbo.past))",
	"CREATE INDEX i ON dbo.lot (kg)",
	"CREATE CLUSTERED INDEX c ON dbo.lot (kg)",
	"ALTER TABLE dbo.bag NOCHECK CONSTRAINT f",
	"ALTER INDEX b ON dbo.bag DISABLE",
	"ALTER TABLE dbo.bag ADD extra int",
	"DISABLE TRIGGER dbo.g ON dbo.farm",
	"CREATE VIEW dbo.whole AS SELECT id FROM dbo.lot",
	"DROP TABLE dbo.made",
}

// compareFiles ends each of the target's files with a text. The first file of each side is named 00.sql.
func compareFiles(t *testing.T, sides [2][]string, ending string, request schemadiff.Request) *schemadiff.Comparison {
	t.Helper()
	top := t.TempDir()
	for i, side := range []*workspace.SchemaSide{&request.Source, &request.Target} {
		side.Path = filepath.Join(top, []string{"dev", "prod"}[i])
		err := os.Mkdir(side.Path, 0o777)
		for n := 0; err == nil && n < len(sides[i]); n++ {
			if text := sides[i][n]; text != "" {
				err = os.WriteFile(filepath.Join(side.Path, fmt.Sprintf("%02d.sql", n)), []byte(text+[]string{"", ending}[i]), 0o666)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := schemadiff.Run(t.Context(), workspace.Workspace{Options: workspace.Options{Config: &config.File{}}}, request)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// A last line break keeps the sides from sharing a file, and changes nothing else.
func TestSharingFilesChangesNoResult(t *testing.T) {
	outcome := func(c *schemadiff.Comparison) []any {
		return []any{c.Source.Database, c.Target.Database, c.Changes, c.Notes, c.Uncompared, c.WiderScope, c.Script, c.Rollback, c.Impact.Broken, c.Impact.Inherited}
	}
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		var sides [2][]string
		for i := range sides {
			sides[i] = append(sides[i], alikeFiles...)
			for _, text := range laterFiles {
				sides[i] = append(sides[i], []string{text, "", ""}[r.IntN(3)])
			}
		}
		request := schemadiff.Request{Full: seed%4 > 0, RunHeld: seed%3 == 0, MapDatabases: []string{"Dev=Prod"}[:seed%2]}
		shared, apart := outcome(compareFiles(t, sides, "", request)), outcome(compareFiles(t, sides, "\n", request))
		for i := range shared {
			if !reflect.DeepEqual(shared[i], apart[i]) {
				t.Fatalf("seed %d, part %d:\nshared %+v\n apart %+v", seed, i, shared[i], apart[i])
			}
		}
	}
}

func TestAFileThatBothSidesHaveAlikeIsParsedOnce(t *testing.T) {
	files := []string{"CREATE TABLE dbo.lot (id int)"}
	if c := compareFiles(t, [2][]string{files, files}, "", schemadiff.Request{}); c.Source.Objects[0].Table != c.Target.Objects[0].Table || !c.Complete() {
		t.Error("the sides do not share the table, or it was not compared")
	}
}

func TestAnUnreadableFileIsNotMadeGoodByBeingAlike(t *testing.T) {
	for _, text := range []string{"CREATE TABLE dbo.bag (a int\nb int)", "PRINT 'open", "CREATE VIEW dbo.v AS SELECT (1", "CREATE\x00", "CREATE TABLE dbo.bag (a int, A int)"} {
		files := []string{"CREATE TABLE dbo.lot (id int)", text}
		if compareFiles(t, [2][]string{files, files}, "", schemadiff.Request{}).Complete() {
			t.Errorf("%q gave a complete result", text)
		}
	}
}

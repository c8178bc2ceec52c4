package acceptance

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// edit is one change to testdata/full/mill.sql, and what the original then has that the edited one needs.
type edit struct{ old, new, change, detail string }

var millEdits = []edit{
	{"CONSTRAINT FarmKey PRIMARY KEY", "CONSTRAINT FarmPK PRIMARY KEY", "alter table mill.Farm", "is named FarmKey in dev, FarmPK in prod"},
	{"PRIMARY KEY (Id DESC)", "PRIMARY KEY (Id)", "alter table mill.Lot", "primary key LotKey is nonclustered on Id DESC in dev, nonclustered on Id in prod"},
	{"mill.Code UNIQUE", "mill.Code", "alter table mill.Farm", "unique key (on Code) only in dev"},
	{" ON DELETE CASCADE", "", "alter table mill.Lot", "ON DELETE CASCADE in dev"},
	{"BETWEEN 0 AND 70", "BETWEEN 0 AND 71", "alter table mill.Lot", "check (Kg BETWEEN 0 AND 71) only in prod"},
	{"('a', 'b')", "('a', 'B')", "alter table mill.Lot", "check Graded is"},
	{"DEFAULT 0 ", "DEFAULT 1 ", "alter table mill.Lot", "default of column Kg is 0 in dev, 1 in prod"},
	{"IDENTITY(10, 5)", "IDENTITY(10, 6)", "alter table mill.Farm", "column Id is IDENTITY (10, 5) in dev, IDENTITY (10, 6) in prod"},
	{"IDENTITY(10, 5)", "IDENTITY(10, 5) NOT FOR REPLICATION", "alter table mill.Farm", "NOT FOR REPLICATION in prod"},
	{"Kg * 2", "Kg * 3", "alter table mill.Lot", "column Twice is AS "},
	{" PERSISTED", "", "alter table mill.Lot", "column Twice is PERSISTED in dev, not PERSISTED in prod"},
	{"Greek_CI_AS", "Greek_CS_AS", "alter table mill.Farm", "the collation of column Name is Greek_CI_AS in dev, Greek_CS_AS in prod"},
	{" COLLATE Greek_CI_AS", "", "alter table mill.Farm", "the database's in prod"},
	{`"xx"`, `"XX"`, "alter table mill.Farm", "the mask of column Phone"},
	{"'email()'", "'default()'", "alter table mill.Farm", "the mask of column Mail is email() in dev, default() in prod"},
	{" SPARSE", "", "alter table mill.Farm", "column Motto is SPARSE in dev"},
	{" ROWGUIDCOL", "", "alter table mill.Farm", "column Guid is ROWGUIDCOL in dev"},
	{"FOR PATH", "FOR VALUE", "alter table mill.Farm", "index DeedPaths is"},
	{"(Kg, Id)", "(Id, Kg)", "alter table mill.Lot", "index ByKg is unique on Kg, Id including"},
	{"INCLUDE (Grade, Farm)", "INCLUDE (Grade)", "alter table mill.Lot", "index ByKg is"},
	{"WHERE Kg > 1", "WHERE Kg >= 1", "alter table mill.Lot", "where Kg >= 1"},
	{"UNIQUE INDEX ByKg", "INDEX ByKg", "alter table mill.Lot", "index ByKg is unique"},
	{"FILLFACTOR = 80", "FILLFACTOR = 90", "alter table mill.Lot", "FILLFACTOR = 90 in prod"},
	{"Lot (Kg, Grade)", "Lot (Kg)", "alter table mill.Lot", "index Wide is columnstore on"},
	{"WITH NOCHECK", "WITH CHECK", "alter table mill.Lot", "check Positive is not checked against existing rows (WITH NOCHECK) in dev, in force in prod"},
	{"NOCHECK CONSTRAINT", "CHECK CONSTRAINT", "alter table mill.Lot", "check Graded is disabled in dev"},
	{"Lot DISABLE", "Lot REBUILD", "alter table mill.Lot", "index Wide is disabled in dev"},
	{"ORDER (Till)", "ORDER (Since)", "alter table mill.PriceHistory", "ordered by Till in dev"},
	{" HIDDEN", "", "alter table mill.Price", "column Since is HIDDEN in dev"},
	{"6 MONTHS", "1 YEAR", "alter table mill.Price", "the retention of history is 6 MONTH in dev, 1 YEAR in prod"},
	{"6 MONTHS))", "6 MONTHS)) ALTER TABLE mill.Price SET (SYSTEM_VERSIONING = OFF)", "alter table mill.Price", "system versioning is on in dev, off in prod"},
	{"= 1000", "= 2000", "alter table mill.Queue", "BUCKET_COUNT = 2048 in prod"},
	{"SCHEMA_ONLY", "SCHEMA_AND_DATA", "alter table mill.Queue", "(SCHEMA_ONLY) in dev"},
	{"INDEX NamesKey", "INDEX NamesPK", "alter view mill.Names", "is named NamesKey in dev"},
	{"'weighed'", "'Weighed'", "alter trigger mill.Weighed", "definition differs"},
	{"DISABLE TRIGGER", "ENABLE TRIGGER", "alter trigger mill.Weighed", "it is disabled in dev, enabled in prod"},
	{"DROP_TABLE", "DROP_VIEW", "alter trigger .Watch", "definition differs"},
	{"INCREMENT BY 2", "INCREMENT BY 3", "alter sequence mill.Numbers", "its increment is 2 in dev, 3 in prod"},
	{"CACHE 20", "NO CACHE", "alter sequence mill.Numbers", "its cache is 20 in dev, off in prod"},
	{"CREATE SEQUENCE mill.Plain", "", "add sequence mill.Plain", "only in dev"},
	{"Lake.raw.beans", "Far.Lake.raw.beans", "alter synonym mill.Beans", "Lake.raw.beans in dev, Lake.raw.beans on a linked server in prod"},
	{"char(4) NOT NULL", "char(5) NOT NULL", "alter type mill.Code", "its base is char(4) NOT NULL in dev, char(5) NOT NULL in prod"},
	{"Weight < 900", "Weight < 901", "alter type mill.Lot", "check (Weight < 900) only in dev"},
	{"UPDATE (Grade)", "UPDATE (Kg)", "alter table mill.Lot", "UPDATE on column Kg is granted to readers only in prod"},
	{"DENY DELETE", "GRANT DELETE", "alter schema mill", "DELETE for readers is denied in dev, granted in prod"},
	{"GRANT EXEC ON", "GRANT REFERENCES ON", "alter type mill.Lot", "EXECUTE is granted to public only in dev"},
	{"CREATE VIEW, CONNECT", "CONNECT", "alter database ", "CREATE VIEW is granted to builders only in dev"},
	{" WITH GRANT OPTION", "", "alter table mill.Farm", "granted with grant option in dev"},
	{"REVOKE DELETE", "REVOKE UPDATE", "alter table mill.Farm", "DELETE is granted to builders only in prod"},
}

func mill(t *testing.T) string {
	t.Helper()
	return fileText(t, "testdata", "full", "mill.sql")
}

func (e edit) of(t *testing.T, text string) string {
	t.Helper()
	if strings.Count(text, e.old) != 1 {
		t.Fatalf("%q is not there once", e.old)
	}
	return strings.Replace(text, e.old, e.new, 1)
}

// expect checks that a comparison of the original with the edited found this edit and no other.
func (e edit) expect(t *testing.T, got schemaRun) {
	t.Helper()
	if changes := strings.Replace(got.changes(), " destructive", "", 1); changes != e.change+"\n" || !strings.Contains(got.Changes[0].Detail, e.detail) {
		t.Errorf("%q to %q: want %s with %q, got %+v\n%v", e.old, e.new, e.change, e.detail, got.Changes, got.NotCompared)
	}
}

func compareFully(t *testing.T, source, target string, flags ...string) schemaRun {
	t.Helper()
	return runSchema(t, append([]string{"compare", source, target, "--permissions", "--source-environment=dev", "--target-environment=prod"}, flags...)...)
}

func snapshotTaken(t *testing.T, side string, flags ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "snapshot")
	takeSnapshot(t, side, out, flags...)
	return out
}

func TestFullFindsEachEdit(t *testing.T) {
	folder := folderWith(t, mill(t))
	snapshot := snapshotTaken(t, folder)
	for _, sides := range [][2]string{{folder, folder}, {folder, snapshot}, {snapshotTaken(t, snapshot), folder}} {
		expectText(t, "changes", "", compareFully(t, sides[0], sides[1]).changes())
	}
	for _, e := range millEdits {
		edited := folderWith(t, e.of(t, mill(t)))
		e.expect(t, compareFully(t, folder, edited))
		e.expect(t, compareFully(t, snapshot, snapshotTaken(t, edited)))

		basic := runSchema(t, "diff", folder, edited, "--fail-on-diff")
		if n := basic.OutOfScope.Full + basic.OutOfScope.Permissions; basic.changes() != "" || n == 0 || !strings.Contains(basic.report, "Out of scope: ") {
			t.Errorf("%q to %q: without --full, want a count alone, got %+v and %s", e.old, e.new, basic.OutOfScope, basic.changes())
		}
	}
}

func TestFullCountsWhatEachSideHolds(t *testing.T) {
	got := diffFolders(t, files{"a.sql": mill(t)}, nil, "--full")
	expectText(t, "contents", "{5 1 1 4 4 9 2 2 1 2}", fmt.Sprint(*got.Source.Contents))
	expectContains(t, got.report, "| dev (source) | 5 | 1 | 1 | 4 | 4 | 9 | 2 | 2 | 1 | 2 |")
}

func TestOutOfScopeCounts(t *testing.T) {
	source := files{"a.sql": "CREATE TABLE t (a int PRIMARY KEY, b int DEFAULT 1, c int) CREATE INDEX i ON t (b) CREATE SEQUENCE s GRANT SELECT ON t TO r"}
	target := files{"a.sql": "CREATE TABLE t (a int IDENTITY, b int DEFAULT 2)"}
	for flag, want := range map[string]string{"--full=false": "{4 1 false}", "--full": "{0 1 false}", "--permissions": "{0 0 false}"} {
		expectText(t, flag, want, fmt.Sprint(diffFolders(t, source, target, flag).OutOfScope))
	}
}

func TestNoPhantomDifferences(t *testing.T) {
	const columns = "CREATE TABLE p (id int NOT NULL PRIMARY KEY) CREATE TABLE t (a int NOT NULL, b varchar(9) "
	for _, pair := range [][2]string{
		{", CONSTRAINT ck CHECK (a BETWEEN 2 AND 8))", ", CONSTRAINT ck CHECK ([a]>=(2) AND [a]<=(8)))"},
		{", CHECK (a > 0), CHECK (a < 9))", ", CONSTRAINT CK__t__a__1A2B3C4D CHECK ([a]<(9)), CONSTRAINT CK__t__a__2A2B3C4D CHECK ([a]>(0)))"},
		{"CONSTRAINT DF__t__b__00000001 DEFAULT 'x')", ") ALTER TABLE t ADD CONSTRAINT DF__t__b__00000002 DEFAULT ('x') FOR [B]"},
		{", c AS IIF(a = 1, YEAR(b), 0))", ", c AS (case when [a]=(1) then datepart(year,[b]) else (0) end))"},
		{", PRIMARY KEY (a))", `, CONSTRAINT PK__t__3BD0198E1A2B3C4D PRIMARY KEY CLUSTERED ([a] ASC) WITH (PAD_INDEX = OFF, STATISTICS_NORECOMPUTE = OFF,
			IGNORE_DUP_KEY = OFF, ALLOW_ROW_LOCKS = ON, ALLOW_PAGE_LOCKS = ON, OPTIMIZE_FOR_SEQUENTIAL_KEY = OFF) ON [PRIMARY]) ON [PRIMARY]`},
		{"INDEX ix)", ") CREATE NONCLUSTERED INDEX [ix] ON [dbo].[t] ([b] ASC) WITH (SORT_IN_TEMPDB = ON, DROP_EXISTING = OFF, FILLFACTOR = 100)"},
		{") CREATE INDEX ix ON t (a) WITH PAD_INDEX, FILLFACTOR = 70", ") CREATE INDEX ix ON t (a) WITH (fillfactor = 70, pad_index = on)"},
		{") DROP INDEX IF EXISTS ix ON t CREATE INDEX ix ON t (a)", ") CREATE INDEX ix ON t (a)"},
		{", FOREIGN KEY (a) REFERENCES p)", `) ALTER TABLE t WITH CHECK ADD CONSTRAINT fk FOREIGN KEY (a) REFERENCES dbo.p (id) ON DELETE NO ACTION
			ALTER TABLE t CHECK CONSTRAINT fk`},
		{", c int IDENTITY)", ", c int IDENTITY (+1, 01))"},
		{"COLLATE DATABASE_DEFAULT)", ")"},
		{`MASKED WITH (FUNCTION = 'partial(1,"x",0)'))`, `MASKED WITH (FUNCTION = N'Partial(1, "x", 0)'))`},
		{") CREATE SEQUENCE s AS tinyint INCREMENT BY -1", ") CREATE SEQUENCE dbo.s AS [tinyint] START WITH 255 INCREMENT BY -1 MINVALUE 0 MAXVALUE 255 NO CYCLE CACHE"},
		{") CREATE SYNONYM s FOR Lake..t", ") CREATE SYNONYM s FOR [LAKE].[dbo].[t]"},
		{") EXEC sp_addtype code, 'char(4)', 'NOT NULL'", ") CREATE TYPE dbo.code FROM [char](4) NOT NULL"},
		{")\nGO\nCREATE TRIGGER g ON t AFTER INSERT AS RETURN", ")\nGO\nCREATE OR ALTER TRIGGER [dbo].[g] ON [dbo].[T]\nAFTER INSERT AS RETURN;"},
		{") GRANT ALL ON t TO r", ") GRANT SELECT, INSERT, UPDATE, DELETE, REFERENCES ON OBJECT::dbo.T TO [R] AS dbo GRANT CONNECT TO r"},
	} {
		if got := diffFolders(t, files{"a.sql": columns + pair[0]}, files{"a.sql": columns + pair[1]}, "--permissions"); got.changes() != "" {
			t.Errorf("%s: %+v %+v", pair[0], got.Changes, got.NotCompared)
		}
	}
}

func TestWhatIsReadPastIsListed(t *testing.T) {
	const table = "CREATE TABLE t (a int NOT NULL CONSTRAINT pk PRIMARY KEY, b xml"
	plain := files{"a.sql": table + ")"}
	for rest, what := range map[string]string{
		") ON archive":                                            "filegroups",
		") AS NODE":                                               "other table options",
		" (CONTENT s.c))":                                         "the schema collections",
		" ENCRYPTED WITH (ALGORITHM = 'x'))":                      "encrypted",
		") ALTER TABLE t DROP CONSTRAINT pk":                      "what is changed by a statement",
		") ALTER INDEX pk ON t SET (IGNORE_DUP_KEY = ON)":         "what is changed by a statement",
		") EXEC sp_rename 'pk', 'key'":                            "what is changed by a statement",
		") SET @s = 'CREATE INDEX i ON t (' + @c + ')' EXEC (@s)": "indexes, triggers and the like",
		") GRANT IMPERSONATE ON USER::ann TO bob":                 "permissions on principals",
	} {
		with := files{"a.sql": table + rest}
		snapshot := snapshotTaken(t, folderWith(t, table+rest))
		for complete, got := range map[*bool]schemaRun{
			new(true):  diffFolders(t, with, with, "--permissions"),
			new(false): diffFolders(t, with, plain, "--permissions"),
			new(false): compareFully(t, folderWith(t, table+")"), snapshot),
		} {
			if got.Complete != *complete || got.Counts.Total > 0 || !strings.Contains(got.report, "Not compared: "+what) {
				t.Errorf("%s: want complete = %t, and %q listed:\n%s", rest, *complete, what, got.report)
			}
		}
	}
}

func TestAnIndexCanHaveAForeignKeysName(t *testing.T) {
	const table = "CREATE TABLE t (a int PRIMARY KEY, b int CONSTRAINT fk REFERENCES t) ALTER TABLE t NOCHECK CONSTRAINT fk "
	indexed := snapshotTaken(t, folderWith(t, table+"CREATE INDEX fk ON t (b)"))
	expectText(t, "same", "", compareFully(t, folderWith(t, table+"CREATE INDEX fk ON t (b)"), indexed).changes())
	expectText(t, "detail", "index fk (on b) only in dev", details(compareFully(t, indexed, folderWith(t, table))))
}

func TestASecurityPolicyOnOneSideIsNoMatch(t *testing.T) {
	const table = "CREATE TABLE t (a int);"
	got := diffFolders(t, files{"a.sql": table + "CREATE SECURITY POLICY p ADD FILTER PREDICATE dbo.f(a) ON dbo.t"}, files{"a.sql": table}, "--full")
	expectText(t, "changes", "add security policy dbo.p\n", got.changes())
}

func TestADamagedFileDropsNoTrigger(t *testing.T) {
	const trigger = "\nGO\nCREATE TRIGGER g ON t AFTER INSERT AS RETURN"
	for _, damaged := range []string{"\nGO\nCREATE VIEW v AS SELECT 'a" + trigger, "\nGO\nCREATE TRIGGER g ON t AFTER INSERT AS PRINT (", "\nGO\nCREATE TRIGGER ON t"} {
		got := diffFolders(t, files{"t.sql": "CREATE TABLE t (a int)" + damaged}, files{"t.sql": "CREATE TABLE t (a int)" + trigger}, "--full")
		if got.Complete || got.Counts.Drop > 0 {
			t.Errorf("%q:\n%s", damaged, got.changes())
		}
	}
}

func TestDatabasesAreMappedInSynonymsAndTriggers(t *testing.T) {
	const script = "CREATE SYNONYM s FOR Lake_Dev.raw.t CREATE TABLE t (a int)\nGO\nCREATE TRIGGER g ON t AFTER INSERT AS DELETE FROM Lake_Dev.raw.t"
	target := files{"a.sql": strings.ReplaceAll(script, "Dev", "Prod")}
	expectText(t, "changes", "", diffFolders(t, files{"a.sql": script}, target, "--full", "--map-database=Lake_Dev=Lake_Prod").changes())
}

func TestSecretsInDefaultsStayOutOfReports(t *testing.T) {
	got := diffFolders(t, files{"a.sql": "CREATE TABLE t (a text DEFAULT 'Server=host5;Password=pw5') CREATE SYNONYM s FOR host5.d.s.t"},
		files{"a.sql": "CREATE TABLE t (a text) CREATE SYNONYM s FOR host6.d.s.t"}, "--full")
	if text := got.report + fmt.Sprint(got.SchemaJSON); got.Counts.Alter != 2 || strings.Contains(text, "host5") || strings.Contains(text, "pw5") {
		t.Error(text)
	}
}

//go:build cgo

package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/testkit/mysqltest"
	"github.com/sqlparity/sqlparity/internal/testkit/postgrestest"
)

// pairedTable is what a configuration can change in a table's result.
type pairedTable struct {
	Source, Target, Status, Message string
	On                              [][2]string
	RowDiff                         struct{ Stats map[string]any } `json:"row_diff"`
	SchemaDiff                      map[string]any                 `json:"schema_diff"`
}

type pairedRun struct {
	Tables   []pairedTable
	Warnings []string
}

func runPaired(t *testing.T, args ...string) (run pairedRun) {
	t.Helper()
	_, stdout, _ := printed(t, append([]string{"data-diff", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &run); err != nil || run.Tables == nil {
		t.Fatalf("%q printed %s", args, stdout)
	}
	return run
}

func (r pairedRun) statuses() string {
	var lines []string
	for _, table := range r.Tables {
		lines = append(lines, table.Source+"="+table.Target+" "+table.Status)
	}
	return strings.Join(lines, ", ")
}

func TestAWrittenConfigGivesTheSameResult(t *testing.T) {
	t.Chdir(writeFolder(t, t.TempDir(), files{
		"a/SeedLot.csv":     "Lot No,\"a, \"\"b\"\" = #c\",null,\"Grown\nBy\",kg,loaded\n1,x ,1,Ada,1.04,1\n2,y,2,Bo,2.5,1\n3,z,3,Cy,3.5,1\n",
		"b/seed_lot.csv":    "lot_no,\"A,_\"\"B\"\"_=_#C\",NULL,farmer,kg,loaded\n1,x,1,Ada,1.01,2\n2,Y,2,Bo,2.6,2\n3,z,9,Cy,3.5,2\n",
		"a/old.csv":         "id,n\n1,1\n2,2\n",
		"b/new.csv":         "id,n\n1,1\n2,3\n",
		"a/store/old.csv":   "id\n1\n",
		"a/tally.csv":       "n,left\n1,a\n1,b\n1,b\n",
		"b/tally.csv":       "n,right\n1,a\n1,b\n1,b\n",
		"a/torn.csv":        "id,x\n1,\"2\n",
		"b/Torn.csv":        "id,x\n1,2\n",
		"b/unexpected.csv":  "id\n1\n",
		"first/config.yaml": "connections: {erp: 'postgres://reader:hunter2@127.0.0.1/erp'}\nmodels:\n  main.old: {target: new, where: id < 2, rules: ['round:3']}\n  other: {key: id}\n",
	}))
	first := runPaired(t, "a", "b", "--config", "first/config.yaml", "--write-config", "draft.yaml",
		"--rule", "trim", "--rule", "kg,null=round:1", "--rule", "round:2", "--tolerance", "0.2", "--ignore-column", "load*")
	expectText(t, "the tables", "old=new identical, SeedLot=seed_lot different, store.old= source_only, tally=tally different, torn=Torn failed, =unexpected target_only", first.statuses())
	expectText(t, "the second run", fmt.Sprint(first), fmt.Sprint(runPaired(t, "a", "b", "--config", "draft.yaml")))
	draft := fileText(t, "draft.yaml")
	if expectContains(t, draft, "  other:\n    key: [id]\n", "target: seed_lot", "Lot No: lot_no"); strings.Contains(draft, "hunter2") {
		t.Errorf("the draft has a connection:\n%s", draft)
	}

	// A draft is replaced until a person edits it.
	runPaired(t, "a", "b", "--table", "tally", "--write-config", "draft.yaml")
	accepted := strings.NewReplacer("# map_columns", "map_columns", "#   ", "  ")
	writeFolder(t, ".", files{"tally.yaml": accepted.Replace(fileText(t, "draft.yaml")), "draft.yaml": accepted.Replace(draft)})
	failWith(t, "output_unwritable", "data-diff", "a", "b", "--write-config", "draft.yaml")
	expectText(t, "with the rename", "tally=tally identical", runPaired(t, "a", "b", "--table", "tally", "--config", "tally.yaml").statuses())
	expectText(t, "the columns left over", "[]", fmt.Sprint(runPaired(t, "a", "b", "--table", "seed_lot", "--config", "draft.yaml").Tables[0].SchemaDiff["added"]))
}

func TestATargetPairsTwoTables(t *testing.T) {
	const one = "id\n1\n"
	t.Chdir(writeFolder(t, t.TempDir(), files{"a/x.csv": one, "a/y.csv": one, "b/x.csv": one, "b/y.csv": one, "b/far/z.csv": one}))
	for models, want := range map[string]string{
		"x: {target: y}, y: {target: X}": "=far.z target_only, x=y identical, y=x identical",
		"x: {target: far.z}":             "=x target_only, x=far.z identical, y=y identical",
		"x: {target: y}":                 "=far.z target_only, =x target_only, x=y identical, y= source_only",
		"x: {target: z}":                 "=far.z target_only, =x target_only, x= source_only, y=y identical; 1",
		"x: {target: y}, y: {target: y}": "=far.z target_only, =x target_only, x= source_only, =y target_only, y= source_only; 2",
	} {
		writeFolder(t, ".", files{"sqlparity.yaml": "models: {" + models + "}"})
		run := runPaired(t, "a", "b")
		expectText(t, models, want, strings.TrimSuffix(fmt.Sprintf("%s; %d", run.statuses(), len(run.Warnings)), "; 0"))
	}
}

func TestSchemasWithTheSameTablesAreSuggested(t *testing.T) {
	t.Chdir(writeFolder(t, t.TempDir(), files{"a/old farm/SeedLot.csv": "id\n1\n", "b/farm/seed_lot.csv": "id\n1\n"}))
	run := runPaired(t, "a", "b")
	expectContains(t, run.statuses()+fmt.Sprint(run.Warnings), "source_only", "--map-schema 'old farm=farm'")
}

func TestFlagsBeatATablesEntry(t *testing.T) {
	t.Chdir(writeFolder(t, t.TempDir(), files{"t.csv": "id,a,b\n1,x,1.01\n2,y,2\n", "u.csv": "id,c,d\n1,X,1.02\n2,z,2\n"}))
	const entry = "no_key: true, where: id = 1, map_columns: {a: c, b: d}, decimals: 1, rules: {a: [trim, ignore-case]}"
	for _, c := range []struct{ entry, flags, want string }{
		{entry, "", "are identical: 1 row"},
		{entry, "--where id=2 --on id", "Changed rows"},
		{entry, "--target-where id>0", "Only rows of t.csv where id = 1"},
		{entry, "--map-column id=d", "Columns mapped: id = d, a = c."},
		{entry, "--decimals 2", "differ in 2 rows"},
		{"where: nope = 1", "", "the filter in sqlparity.yaml"},
		{"map_columns: {a: nope}", "", `map_columns in sqlparity.yaml names "nope"`},
		{"rules: a=tidy", "", "a rule in sqlparity.yaml"},
		{"decimals: -1", "", "decimals in sqlparity.yaml is -1"},
		{"key: id, no_key: true", "", "both key and no_key"},
	} {
		writeFolder(t, ".", files{"sqlparity.yaml": "models: {t: {" + c.entry + "}}"})
		_, stdout, stderr := printed(t, strings.Fields("table-diff t.csv u.csv "+c.flags)...)
		expectContains(t, stdout+stderr, c.want)
	}
}

func TestAMigrationAcrossServers(t *testing.T) {
	my, pg := mysqltest.New(t), postgrestest.New(t)
	my.Do(t, "CREATE TABLE SeedLot (LotId INT, Town VARCHAR(20))", "INSERT INTO SeedLot VALUES (1, 'Ayr '), (2, 'Ely')",
		"CREATE TABLE Growers (No INT, FullName VARCHAR(20), Gone INT)", "INSERT INTO Growers VALUES (1, 'Ada', 0), (2, 'Bo', 1)")
	pg.Do(t, `CREATE TABLE seed_lot (lot_id int, town text); INSERT INTO seed_lot VALUES (2, 'Ely'), (1, 'Ayr');
		CREATE TABLE farmer (id int, name text); INSERT INTO farmer VALUES (1, 'ADA')`)
	t.Chdir(writeFolder(t, t.TempDir(), files{
		"sqlparity.yaml": "models:\n  growers: {target: farmer, map_columns: {No: id, FullName: name}, ignore_columns: Gone, source_where: Gone = 0, rules: name=ignore-case}",
	}))
	first := runPaired(t, my.DB, pg.DB, "--write-config", "draft.yaml")
	expectText(t, "the statuses", "identical different", first.Tables[0].Status+" "+first.Tables[1].Status)
	expectText(t, "the key", "[[LotId lot_id]]", fmt.Sprint(first.Tables[1].On))
	if err := os.Rename("draft.yaml", "sqlparity.yaml"); err != nil {
		t.Fatal(err)
	}
	for _, method := range []string{"checksum", "stream"} {
		expectText(t, method, fmt.Sprint(first), fmt.Sprint(runPaired(t, my.DB, pg.DB, "--method", method)))
	}
}

func TestAKeyThatCannotPairSaysHowToConvertIt(t *testing.T) {
	my, pg := mysqltest.New(t), postgrestest.New(t)
	my.Do(t, "CREATE TABLE tags (id BINARY(16) PRIMARY KEY)", "INSERT INTO tags VALUES (UNHEX(REPEAT('ab', 16)))")
	pg.Do(t, "CREATE TABLE tags (id uuid PRIMARY KEY); INSERT INTO tags VALUES (repeat('ab', 16)::uuid)")
	_, _, stderr := printed(t, "table-diff", "tags", "tags", "--source-db", my.DB, "--target-db", pg.DB)
	expectContains(t, stderr, "key_invalid", "convert it in --source-query")
}

func TestPrimaryKeysPairAcrossStyles(t *testing.T) {
	pg := postgrestest.New(t)
	pg.Do(t, `CREATE TABLE s (plot_no int PRIMARY KEY, crop text); INSERT INTO s VALUES (1, 'rye'), (2, 'oat');
		CREATE TABLE t ("PlotNo" int PRIMARY KEY, crop text); INSERT INTO t VALUES (1, 'oat'), (2, 'rye')`)
	_, stdout, _ := printed(t, "table-diff", "s", "t", "--db", pg.DB)
	expectContains(t, stdout, "differ in 2 rows", "primary key, plot_no", "plot_no = PlotNo")
}

func TestNormalizeHoldsForATableToo(t *testing.T) {
	pg := postgrestest.New(t)
	pg.Do(t, "CREATE TABLE crops (id int PRIMARY KEY, crop text); INSERT INTO crops VALUES (1, 'rye ')")
	t.Chdir(writeFolder(t, t.TempDir(), files{"crops.csv": "id,crop\n1,\"rye \"\n"}))
	_, stdout, _ := printed(t, "table-diff", "crops.csv", "crops", "--target-db", pg.DB, "--normalize", "spaces")
	expectContains(t, stdout, "are identical")
}

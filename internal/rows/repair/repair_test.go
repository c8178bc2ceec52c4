//go:build cgo

package repair_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

func TestEveryKindOfValue(t *testing.T) {
	onEach(t, func(t *testing.T, to target) {
		t.Helper()
		// The seeds take turns at unique keys, repeated keys and no key, and then at the methods.
		own, others := []int{1}, []int{slices.Index(engines, to.name) / 2 * 2}
		if enginetest.Thorough {
			own, others = []int{0, 1, 2, 6, 7, 8}, []int{0, 1, 2, 3, 4, 5}
		}
		enginetest.Repair(t, to.Engine, to.Engine, to.run, own...)
		for i, name := range engines {
			if name != to.name && (enginetest.Thorough || engines[(i+1)%len(engines)] == to.name) {
				t.Run("from "+name, func(t *testing.T) { enginetest.Repair(t, newTarget(t, name).Engine, to.Engine, to.run, others...) })
			}
		}
	})
}

// scenario is some tables of the target, and CSV files of the rows that they should have.
type scenario struct {
	name string
	// only lists the engines, if it is not for all.
	only  string
	setUp string
	// files map a table to its text, in which ; ends a line.
	files   map[string]string
	options rows.Options
	// live is what the first table holds after the uncommented steps alone, and want what it holds in the end, if not the file's rows.
	live, want string
	// meanwhile runs after the comparison, and stops is in the script's error.
	meanwhile, stops string
	// then must succeed after the script. note is among the warnings.
	then, note string
}

const (
	people  = "CREATE TABLE people (id int PRIMARY KEY, email varchar(20) NOT NULL UNIQUE, score double precision); INSERT INTO people VALUES (1, 'a', 0.1), (2, 'b', NULL), (3, 'c', 3)"
	staff   = "CREATE TABLE staff (id int PRIMARY KEY, boss int %s, FOREIGN KEY (boss) REFERENCES staff (id)); INSERT INTO staff VALUES (1, %s); INSERT INTO staff VALUES (2, 1); INSERT INTO staff VALUES (3, 2); INSERT INTO staff VALUES (4, 3)"
	shop    = "CREATE TABLE zones (id int PRIMARY KEY, code varchar(9) NOT NULL UNIQUE); CREATE TABLE shops (id int PRIMARY KEY, zone int, FOREIGN KEY (zone) REFERENCES zones (id)%s); INSERT INTO zones VALUES (1, 'n'), (2, 's'); INSERT INTO shops VALUES (1, 1), (2, 2)"
	lines   = "CREATE TABLE t (k int, v varchar(9), own varchar(9) DEFAULT 'new'); INSERT INTO t VALUES (1, 'a', 'x'), (1, 'a', 'x'), (1, 'a', 'x'), (2, 'b', 'y'), (2, 'b', 'y'), (NULL, NULL, 'z')"
	moments = "CREATE TABLE t (id int PRIMARY KEY, seen timestamp); INSERT INTO t VALUES (1, '2026-01-01 12:00:00'), (2, '2026-07-01 00:00:00')"
	// enforcing engines let a transaction remove a row once nothing refers to it.
	enforcing = "sqlite postgres mysql"
)

var (
	changedPeople = map[string]string{"people": "id,email,score;1,a,0.5;2,b,;4,d,4"}
	byID          = rows.Options{On: "id"}
)

var scenarios = []scenario{
	{name: "the live steps only add", setUp: people, files: changedPeople, live: "1 a 0.1;2 b NULL;3 c 3;4 d 4"},
	{name: "a value has changed in case", setUp: people, files: changedPeople, meanwhile: "UPDATE people SET email = 'A' WHERE id = 1", stops: "has changed"},
	{name: "a value has gained a space", setUp: people, files: changedPeople, meanwhile: "UPDATE people SET email = 'c ' WHERE id = 3", stops: "has changed"},
	{name: "a float has changed in its last bit", setUp: people, files: changedPeople, meanwhile: "UPDATE people SET score = 0.10000000000000002 WHERE id = 1", stops: "has changed"},
	{name: "a column has gone", setUp: people, files: map[string]string{"people": "id,email;1,z;2,b;3,c;4,d"}, only: "sqlite postgres mysql",
		meanwhile: "ALTER TABLE people RENAME COLUMN email TO mail", stops: "email"},
	{name: "a new row has arrived", setUp: "CREATE TABLE t (id int, v int); INSERT INTO t VALUES (1, 1)", files: map[string]string{"t": "id,v;1,2;2,2"}, options: byID,
		meanwhile: "INSERT INTO t VALUES (2, 7)", stops: "has changed"},
	{name: "unique values swap", setUp: people, files: map[string]string{"people": "id,email,score;1,b,0.1;2,a,;5,c,3;6,f,6"}, live: "1 a 0.1;2 b NULL;3 c 3;6 f 6"},
	{name: "keys swap", setUp: people, files: map[string]string{"people": "id,email,score;2,a,0.1;1,b,;3,c,3"}, options: rows.Options{On: "email"}},
	{name: "a key differs in case", setUp: "CREATE TABLE t (code varchar(9) PRIMARY KEY); INSERT INTO t VALUES ('ABC')", files: map[string]string{"t": "code;abc;x"}, live: "ABC;x"},
	{name: "a tree", setUp: fmt.Sprintf(staff, "", "NULL"), files: map[string]string{"staff": "id,boss;1,;2,1;3,2;4,3;5,6;6,7;7,1"}, live: "1 NULL;2 1;3 2;4 3;5 6;6 7;7 1"},
	{name: "a tree is cut", only: enforcing, setUp: fmt.Sprintf(staff, "", "NULL"), files: map[string]string{"staff": "id,boss;1,;5,6;6,5"}},
	{name: "a tree with no NULL", only: enforcing, setUp: fmt.Sprintf(staff, "NOT NULL", "1"), files: map[string]string{"staff": "id,boss;1,1;5,6;6,7;7,1"}},
	{name: "parents come first", setUp: fmt.Sprintf(shop, ""), files: map[string]string{"shops": "id,zone;1,1;2,2;3,3", "zones": "id,code;1,n;2,s;3,e"}, live: "1 1;2 2;3 3"},
	{name: "children go first", only: enforcing, setUp: fmt.Sprintf(shop, ""), files: map[string]string{"shops": "id,zone;1,1", "zones": "id,code;1,n"}},
	{name: "a parent gets another key", only: enforcing, setUp: fmt.Sprintf(shop, ""), files: map[string]string{"shops": "id,zone;1,1;2,7;3,7", "zones": "id,code;1,n;7,s"}, live: "1 1;2 2"},
	{name: "nothing cascades", only: enforcing, setUp: fmt.Sprintf(shop, " ON DELETE CASCADE"), files: map[string]string{"zones": "id,code;1,n;3,e"}, stops: "refer to"},
	{name: "tables in a cycle", only: "postgres mysql",
		setUp: "CREATE TABLE a (id int PRIMARY KEY, b int); CREATE TABLE b (id int PRIMARY KEY, a int NOT NULL, FOREIGN KEY (a) REFERENCES a (id)); INSERT INTO a VALUES (1, 1); INSERT INTO b VALUES (1, 1); ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES b (id)",
		files: map[string]string{"a": "id,b;2,3", "b": "id,a;3,2"}, live: "1 1;2 3"},
	{name: "repeated keys", setUp: lines, files: map[string]string{"t": "k,v;1,a;1,c;2,b;2,b;2,b;,n"}, options: rows.Options{On: "k"}, want: "1 a x;1 c x;2 b new;2 b y;2 b y;NULL n z"},
	{name: "a copy has arrived", setUp: lines, files: map[string]string{"t": "k,v;1,a;2,b;2,b"}, options: rows.Options{On: "k"}, meanwhile: "INSERT INTO t VALUES (1, 'a', 'x')", stops: "has changed"},
	{name: "a filter", setUp: "CREATE TABLE t (day int, id int, v int); INSERT INTO t VALUES (1, 1, 5), (1, 2, 5), (2, 1, 5), (2, 3, 5)", files: map[string]string{"t": "day,id,v;1,1,6;1,3,5;2,9,9"},
		options: rows.Options{On: "id", Where: "day = 1", Columns: []string{"v"}}, live: "1 1 5;1 2 5;2 1 5;2 3 5", want: "1 1 6;1 3 5;2 1 5;2 3 5", note: "pass the filter"},
	{name: "a filter and a primary key", setUp: people, files: changedPeople, options: rows.Options{Where: "id > 1"}, live: "1 a 0.1;2 b NULL;3 c 3;4 d 4", want: "1 a 0.1;2 b NULL;4 d 4"},
	{name: "a found key and restyled names", setUp: "CREATE TABLE t (order_no int, unit_price int); INSERT INTO t VALUES (1, 5), (2, 5), (3, 5), (4, 5)",
		files: map[string]string{"t": "OrderNo,UnitPrice;1,5;2,6;3,5;5,5"}, live: "1 5;2 5;3 5;4 5;5 5", want: "1 5;2 6;3 5;5 5"},
	{name: "the source is a clock", setUp: moments, files: map[string]string{"t": "id,seen;1,2026-01-01 13:00:00;2,2026-07-01 14:00:00;3,2026-03-29 02:30:00;4,2026-10-25 02:30:00;5,2026-03-29 03:30:00"},
		options: rows.Options{Rules: []string{"seen=source-zone:Europe/Berlin"}}, want: "1 2026-01-01 12:00:00;2 2026-07-01 12:00:00;3 2026-03-29 01:30:00;4 2026-10-25 00:30:00;5 2026-03-29 01:30:00", only: "duckdb postgres"},
	{name: "the target is a clock", setUp: moments, files: map[string]string{"t": "id,seen;1,2026-01-01 11:00:00;2,2026-07-01 12:00:00;3,2026-10-25 01:30:00"},
		options: rows.Options{Rules: []string{"seen=zone:Europe/Berlin"}}, only: "duckdb postgres"},
	{name: "the rows show which side is a clock", setUp: moments, files: map[string]string{"t": "id,seen;1,2026-01-01 13:00:00;2,2026-07-01 14:00:00"},
		options: rows.Options{Rules: []string{"zone:Europe/Berlin"}}, want: "1 2026-01-01 12:00:00;2 2026-07-01 12:00:00", only: "postgres"},
	{name: "a time is cut to fit", setUp: "CREATE TABLE t (id int PRIMARY KEY, a timestamp(0), b timestamp(3)); INSERT INTO t VALUES (1, NULL, NULL)", only: "postgres",
		files: map[string]string{"t": "id,a,b;1,2026-01-01 11:00:00.9,2026-01-01 11:00:00.1239"}, options: rows.Options{Rules: []string{"a=truncate:1s", "b=within:1s"}}, want: "1 2026-01-01 11:00:00 2026-01-01 11:00:00.123"},
	{name: "maps", setUp: "CREATE TABLE t (id int PRIMARY KEY, ok boolean, flag varchar(9), size varchar(9), n int); INSERT INTO t VALUES (1, false, 'N', 'Small', 2)", only: "duckdb postgres",
		files:   map[string]string{"t": "id,ok,flag,size,n;1,Y,true,L,1;2,N,false,s,2;3,,,other,3"},
		options: rows.Options{Rules: []string{"ok,flag=map:Y=true,N=false", "size=map:S=Small,L=Large", "size=ignore-case", "n=map:1=2,2=3"}}, want: "1 true Y Large 2;2 false N Small 3;3 NULL NULL other 3"},
	{name: "a mapped key", setUp: "CREATE TABLE t (code varchar(9) PRIMARY KEY, n int UNIQUE); INSERT INTO t VALUES ('one', 2)", files: map[string]string{"t": "code,n;a,5;b,1"},
		options: rows.Options{Rules: []string{"code=map:a=one,b=two", "n=source-map:1=2"}}, live: "one 2", want: "one 5;two 2"},
	{name: "text rules", setUp: "CREATE TABLE t (code varchar(2) PRIMARY KEY, name varchar(9) NOT NULL, n int); INSERT INTO t VALUES ('AB', 'x', 1)", only: "postgres mysql",
		files: map[string]string{"t": `code,name,n;"ab ",X,2;"cd    x",,3`}, options: rows.Options{Rules: []string{"trim", "ignore-case", "empty-is-null", "code=map:\"cd    x\"=CD"}}, want: "AB x 2;CD  3"},
	{name: "ignored, mapped and tolerated", setUp: "CREATE TABLE t (id int PRIMARY KEY, cost decimal(5,2), name varchar(9), seen varchar(3)); INSERT INTO t VALUES (1, 1.00, 'a', 'old'), (2, 2, 'b', 'old')",
		files: map[string]string{"t": "id,cost,title,seen,extra;1,1.004,z,now,1;2,7.004,b,now,1;3,3,c,now,1"}, only: "duckdb postgres mysql",
		options: rows.Options{MapColumns: []string{"title=name"}, IgnoreColumns: []string{"seen"}, Tolerances: []string{"0.01"}}, want: "1 1 z old;2 7 b old;3 3 c now"},
	{name: "a value does not fit", only: "duckdb postgres mysql", setUp: "CREATE TABLE t (id int PRIMARY KEY, cost decimal(5,2)); INSERT INTO t VALUES (1, 1)",
		files: map[string]string{"t": "id,cost;2,1.005"}, want: "1 1", note: `"1.005" does not fit`},
	{name: "a column has no value", setUp: "CREATE TABLE t (id int PRIMARY KEY, own int NOT NULL); INSERT INTO t VALUES (1, 1)", files: map[string]string{"t": "id;2"}, want: "1 1", note: `"own" needs a value`},
	{name: "identity and computed", only: "postgres", setUp: "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int, twice int GENERATED ALWAYS AS (n * 2) STORED); INSERT INTO t (n) VALUES (1)",
		files: map[string]string{"t": "id,n,twice;1,2,4;2,3,6"}, then: "INSERT INTO t (n) VALUES (0)", want: "1 2 4;2 3 6;3 0 0"},
	{name: "identity and computed", only: "mysql", setUp: "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, n int, twice int AS (n * 2), at datetime DEFAULT '2020-01-01' ON UPDATE now()); INSERT INTO t (n) VALUES (1)",
		files: map[string]string{"t": "id,n,twice,at;0,0,0,2020-01-01;1,2,4,2020-01-01"}, want: "0 0 0 2020-01-01 00:00:00;1 2 4 2020-01-01 00:00:00"},
	{name: "identity and computed", only: "duckdb", setUp: "CREATE SEQUENCE ids; CREATE TABLE t (id int DEFAULT nextval('ids') PRIMARY KEY, n int, twice int AS (n * 2)); INSERT INTO t (n) VALUES (1)",
		files: map[string]string{"t": "id,n,twice;1,2,4;7,3,6"}, then: "INSERT INTO t (n) VALUES (0)", want: "1 2 4;7 3 6;8 0 0"},
	{name: "spellings", only: "sqlite", setUp: "CREATE TABLE t (id INTEGER PRIMARY KEY, at DATETIME, ok BOOLEAN, n, twice AS (id * 2)); INSERT INTO t VALUES (1, '2026-03-04T10:00+02', 'TRUE', 1), (2, '2026-03-04 10:00:00.50Z', 'f', 'x')",
		files: map[string]string{"t": "id,at,ok,n,twice;1,2026-03-04 08:00:00,true,2,2;2,2026-03-04 10:00:00.5,true,x,4"}, options: rows.Options{AsText: true},
		want: "1 2026-03-04 08:00:00Z true 2 2;2 2026-03-04 10:00:00.5Z true x 4"},
	{name: "a trigger", only: "sqlite", setUp: people + "; CREATE TRIGGER tidy AFTER INSERT ON people BEGIN SELECT 1\n;END", files: changedPeople, live: "1 a 0.1;2 b NULL;3 c 3", note: `triggers, whose effects the script does not check: "tidy"`},
	{name: "no rollback", only: "mysql", setUp: "CREATE TABLE t (id int) ENGINE = MyISAM; INSERT INTO t VALUES (1)", files: map[string]string{"t": "id;2"}, want: "1", note: "cannot roll back"},
	{name: "a name with a line break", only: "duckdb sqlite postgres", setUp: "CREATE TABLE t (id int, \"a\nb\" int); INSERT INTO t VALUES (1, 1)", files: map[string]string{"t": "id;2"}, want: "1 1", note: "could take for a command"},
}

func TestScenarios(t *testing.T) {
	onEach(t, func(t *testing.T, to target) {
		t.Helper()
		for i, s := range scenarios {
			// The engines take turns, unless the tests are to be thorough.
			able := strings.Fields(cmp.Or(s.only, strings.Join(engines, " ")))
			if able[i%len(able)] == to.name || enginetest.Thorough && slices.Contains(able, to.name) {
				t.Run(s.name, func(t *testing.T) { s.check(t, to) })
			}
		}
	})
}

// reset makes the tables afresh, and returns a comparison for each.
func (s scenario) reset(t *testing.T, to target) (requests []rowtest.Request) {
	t.Helper()
	var statements []string
	for _, table := range []string{"shops", "zones", "people", "staff", "t", "a", "b"} {
		statements = append(statements, "DROP TABLE IF EXISTS "+table+map[string]string{"postgres": " CASCADE"}[to.name])
	}
	if to.name == "mysql" {
		statements = slices.Concat([]string{"SET foreign_key_checks = 0"}, statements, []string{"SET foreign_key_checks = 1"})
	}
	if to.name == "duckdb" {
		to.Do(t, strings.Join(statements, "; ")+"; DROP SEQUENCE IF EXISTS ids; "+s.setUp)
	} else {
		to.Do(t, append(statements, strings.Split(s.setUp, "; ")...)...)
	}
	for _, table := range slices.Sorted(maps.Keys(s.files)) {
		path := filepath.Join(t.TempDir(), table+".csv")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(s.files[table], ";", "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		requests = append(requests, rowtest.Request{Source: workspace.TableSide{Name: path}, Target: workspace.TableSide{Database: to.DB, Name: table}, Options: s.options})
	}
	return requests
}

// contents spells a table's rows in order, with numbers in their shortest form.
func contents(t *testing.T, r rowtest.Request) string {
	t.Helper()
	r.Source, r.Options = r.Target, rows.Options{Limit: 100}
	r.Target.Where = "1 = 0"
	var lines []string
	for _, row := range enginetest.Diff(t, r).Source.Sample {
		texts := row.Texts()
		for i, value := range row {
			if number, ok := exact.ParseNumber(value.Text); ok {
				texts[i] = number.String()
			} else if value.Null {
				texts[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(texts, " "))
	}
	slices.Sort(lines)
	return strings.Join(lines, ";")
}

func (s scenario) check(t *testing.T, to target) {
	t.Helper()
	requests := s.reset(t, to)
	script, summary := enginetest.RepairScript(t, false, requests...)
	if notes := strings.Join(fault.Strings(summary.Warnings), "\n"); !strings.Contains(notes, s.note) {
		t.Errorf("want a note with %q, got %q", s.note, notes)
	}
	if s.live != "" {
		if err := to.run(script); err != nil || contents(t, requests[0]) != s.live {
			t.Fatalf("the live steps left %q, want %q: %v\n%s", contents(t, requests[0]), s.live, err, script)
		}
		requests = s.reset(t, to)
	}
	script = uncommented(script)
	if s.meanwhile != "" {
		to.Do(t, s.meanwhile)
	}
	if s.stops != "" {
		before := contents(t, requests[0])
		if err := to.run(script); err == nil || !strings.Contains(err.Error(), s.stops) || contents(t, requests[0]) != before {
			t.Errorf("got %v and %q, want a stop with %q and %q\n%s", err, contents(t, requests[0]), s.stops, before, script)
		}
		return
	}
	if err := to.run(script); err != nil {
		t.Fatalf("%v\n%s", err, script)
	}
	if s.then != "" {
		to.Do(t, s.then)
	}
	for _, r := range requests {
		if s.want == "" && enginetest.Diff(t, r).RowDifferences() > 0 || s.want != "" && contents(t, r) != s.want {
			t.Errorf("%s has %q, want %q\n%s", r.Target.Name, contents(t, r), cmp.Or(s.want, s.files[r.Target.Name]), script)
		}
	}
}

// uncommented frees the held steps as the script tells its reader to.
func uncommented(script string) string {
	live, held, _ := strings.Cut(script, "DESTRUCTIVE")
	return live + strings.ReplaceAll(held, "\n-- ", "\n")
}

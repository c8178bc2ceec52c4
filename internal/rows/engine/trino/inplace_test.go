//go:build cgo

package trino_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/engine/trino"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

func checkInPlace(t *testing.T, r rowtest.Request, counts string, fetched int64) {
	t.Helper()
	result := enginetest.Diff(t, r)
	enginetest.CheckCounts(t, result, counts)
	if got := result.Source.Fetched + result.Target.Fetched; result.Method != rows.InPlace || got != fetched {
		t.Errorf("%s moved %d rows, want %d in place: %q", result.Method, got, fetched, result.Warnings)
	}
}

func TestCatalogsAreComparedInPlace(t *testing.T) {
	source, target := newEngine(t, "memory"), newEngine(t, "other")
	source.Do(t, "CREATE TABLE orders AS SELECT * FROM tpch.tiny.orders")
	target.Do(t, "CREATE TABLE orders AS SELECT orderkey, custkey, orderstatus, CAST(IF(custkey = 1, 0, totalprice) AS decimal(12,2)) totalprice, "+
		"CAST(orderdate AS timestamp(6)) orderdate, orderpriority, CAST(clerk AS char(20)) clerk, shippriority, comment FROM tpch.tiny.orders WHERE orderkey > 1")
	const counts, differing = "14999/14990/1/0", 1 + 2*9
	r := enginetest.Request(source, "orders", target, "orders", "orderkey")
	r.Options.Limit = 2
	checkInPlace(t, r, counts, differing)

	bare := enginetest.Engine{DB: trino.Reader(trino.Cluster(t))}
	qualified := strings.Join(strings.Split(target.DB, "/")[3:], ".") + ".orders"
	r = enginetest.Request(bare, "tpch.tiny.orders", bare, qualified, "orderkey")
	r.Options.Limit = 2
	checkInPlace(t, r, counts, differing)

	// The same words name another table on each connection.
	r = enginetest.Request(source, "", target, "", "orderkey")
	r.Source.Query, r.Target.Query = "SELECT * FROM orders", "SELECT * FROM orders"
	enginetest.CheckCounts(t, enginetest.Diff(t, r), counts)
}

func TestNestedValuesMoveNoRows(t *testing.T) {
	e := newEngine(t, "memory")
	const table = `CREATE TABLE %s AS SELECT id, %s, CAST(ROW(ARRAY[MAP(ARRAY[id], ARRAY[%s])], INTERVAL '1' DAY) AS row("a b" array(map(bigint, double)), c interval day to second)) deep
		FROM UNNEST(sequence(1, 100)) u (id)`
	e.Do(t,
		fmt.Sprintf(table, "s", `ARRAY[id, NULL] list, MAP(ARRAY['a', 'b'], ARRAY[id, NULL]) map, CAST(CAST(ROW(1, id) AS row(b int, a int)) AS json) doc`, "nan()"),
		fmt.Sprintf(table, "t", `ARRAY[CAST(id AS decimal(9,2)), IF(id = 1, 0)] list, MAP(ARRAY['b', 'a'], ARRAY[IF(id = 2, 0), id]) map, `+
			`json_parse(format('{"a": %d.0, "b": 1}', IF(id = 3, 0, id))) doc`, "IF(id <> 4, nan())"))
	r := enginetest.Request(e, "s", e, "t", "id")
	if enginetest.Thorough {
		enginetest.Expect(t, r, "100/96/0/0")
	}
	r.Options.Limit = 0
	checkInPlace(t, r, "100/96/0/0", 0)
	r.Options.On = "list, map, doc, deep"
	checkInPlace(t, r, "96/96/4/4", 0)
}

func TestLeniencyIsJudgedInPlace(t *testing.T) {
	e := newEngine(t, "memory")
	e.Do(t, "CREATE TABLE s (id, price, ratio) AS VALUES (1, 1.00, 0.1e0), (2, 1.00, 0.1e0), (3, 1.00, 0.1e0), (4, NULL, nan())",
		"CREATE TABLE t (id, price, ratio) AS VALUES (1, 1.01, 0.1001e0), (2, 1.02, 0.1e0), (3, 1.00, 0.2e0), (4, NULL, nan())")
	r := enginetest.Request(e, "s", e, "t", "id")
	r.Options.Limit, r.Options.Tolerances = 0, []string{"price=0.01", "ratio=1%"}
	checkInPlace(t, r, "4/2/0/0", 0)
	r.Options.Decimals, r.Options.Tolerances = new(1), nil
	checkInPlace(t, r, "4/3/0/0", 0)
}

func TestWideTables(t *testing.T) {
	if !enginetest.Thorough {
		t.Skip(onRequest)
	}
	e := newEngine(t, "memory")
	kinds := []string{"id", "CAST(id AS varchar)", "id / 7e0", "CAST(id AS decimal(38,4))", "from_unixtime(id)", "CAST(from_unixtime(id) AS date)"}
	var columns []string
	for i := range 298 {
		columns = append(columns, fmt.Sprint(kinds[i%len(kinds)], " column_", i))
	}
	table := "CREATE TABLE %s AS SELECT id, " + strings.Join(columns, ", ") + ", %s last FROM UNNEST(sequence(1, 10)) u (id)"
	e.Do(t, fmt.Sprintf(table, "s", "id"), fmt.Sprintf(table, "t", "nullif(id, 3)"))
	t.Run("keyed", func(t *testing.T) { enginetest.Expect(t, enginetest.Request(e, "s", e, "t", "id"), "10/9/0/0") })
	t.Run("whole rows", func(t *testing.T) {
		r := enginetest.Request(e, "s", e, "t", "")
		r.Options.NoKey = true
		checkInPlace(t, r, "9/9/1/1", 2)
	})
}

var (
	// oneNode matches the fragments of a plan that are not spread over the cluster, up to the empty line that ends each.
	oneNode = regexp.MustCompile(`(?s)Fragment \d+ \[(SINGLE|COORDINATOR_ONLY)\].*?\n\n`)
	// perRow matches the steps that see every row.
	perRow = regexp.MustCompile(`Scan|Window\[|RowNumber\[|Sort\[|Aggregate\[[^\n]*keys = \[\w`)
)

func TestPlansHaveNoJoinAndStayDistributed(t *testing.T) {
	e, planner := enginetest.Engine{DB: trino.Cluster(t) + "/tpch"}, trino.Writer(t, "tpch")
	for _, on := range []string{"custkey, nationkey", ""} {
		explanation, err := rowtest.Explain(t.Context(), enginetest.Request(e, "sf10000.customer", e, "sf30000.customer", on))
		if err != nil || explanation.Method != rows.InPlace || len(explanation.Statements) < 3 {
			t.Fatalf("%v, %+v", err, explanation)
		}
		for _, statement := range explanation.Statements {
			var plan string
			if err := planner.QueryRow("EXPLAIN (TYPE DISTRIBUTED) " + statement.SQL).Scan(&plan); err != nil {
				t.Fatal(err)
			}
			// Each worker must cut its samples down before they are ranked together.
			cutDown := !strings.Contains(statement.Purpose, "samples") || strings.Count(plan, "TopNRanking[") == 2
			gathered := strings.Join(oneNode.FindAllString(plan, -1), "")
			if strings.Contains(plan, "Join") || !strings.Contains(plan, "[HASH]") || perRow.MatchString(gathered) || !cutDown {
				t.Errorf("to %s, the plan is\n%s", statement.Purpose, plan)
			}
		}
	}
}

func TestTextIsNotReadAsAMomentThatItOnlySpells(t *testing.T) {
	e := newEngine(t, "memory")
	e.Do(t, "CREATE TABLE s (id, v) AS VALUES (1, '2026-03-04 05:06:07.8'), (2, '2026-03-04 05:06:07.0000000001'), (3, '12345-01-01 00:00:00')",
		"CREATE TABLE t AS SELECT id, CAST(v AS timestamp(12) with time zone) v FROM s")
	enginetest.Expect(t, enginetest.Request(e, "s", e, "t", "id"), "3/1/0/0")
}

//go:build cgo

package postgres_test

import (
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/mysqltest"
	"github.com/sqlparity/sqlparity/internal/testkit/postgrestest"
)

const counted = enginetest.Counted

func TestAgainstMySQL(t *testing.T) { enginetest.Between(t, postgrestest.New(t), mysqltest.New(t)) }

func TestFewOfAMillionRowsAreFetched(t *testing.T) {
	source, target := postgrestest.New(t), mysqltest.New(t)
	r := enginetest.Request(source, source.Large(t, 1000, counted, counted), target, target.Large(t, 1000, counted, enginetest.ChangedEvery(10_000)), "id")
	if !enginetest.Thorough {
		// More columns cost time, and change nothing in how many rows are fetched.
		r.Options.Columns = []string{"amount"}
	}
	result := enginetest.ExpectOnce(t, r, "1000000/999900/0/0")
	if most := max(result.Source.Fetched, result.Target.Fetched); result.Method != rows.Checksum || most < 100 || most >= 20_000 {
		t.Errorf("%s fetched %d rows of a side, want the 100 changed ones and under 2%% in all", result.Method, most)
	}
}

func TestLittleButAMissingDayIsFetched(t *testing.T) {
	source, target := postgrestest.New(t), mysqltest.New(t)
	// There are enough rows for a probe, and a day is one in 20 of them.
	whole := source.Large(t, 70, counted, "%[1]s %% 20")
	for name, c := range map[string]struct{ day, on string }{
		"a run of keys": {"id >= 66500", "id"}, "scattered": {"amount = 3", "id"}, "by a hashed key": {"amount = 3", "id,amount"},
	} {
		lacking := target.Large(t, 70, counted, "%[1]s %% 20")
		target.Do(t, "DELETE FROM "+lacking+" WHERE "+c.day)
		r := enginetest.Request(source, whole, target, lacking, c.on)
		r.Options.Columns = []string{"amount"}
		result := enginetest.ExpectOnce(t, r, "66500/66500/3500/0")
		if fetched := result.Source.Fetched + result.Target.Fetched; result.Method != rows.Checksum || fetched > 4000 || result.Target.DistinctKeys != 66500 {
			t.Errorf("%s: %s fetched %d rows for 3,500 missing, and counted %d keys", name, result.Method, fetched, result.Target.DistinctKeys)
		}
	}
}

func TestEitherChoiceOfATimedRunIsRight(t *testing.T) {
	source, target := postgrestest.New(t), mysqltest.New(t)
	r := enginetest.Request(source, source.Large(t, 1, counted, counted), target, target.Large(t, 1, counted, enginetest.ChangedEvery(500)), "id")
	r.PrefilterSmall = true
	result := enginetest.ExpectOnce(t, r, "1000/998/0/0")
	// The timing itself fetches each row once.
	if want := map[rows.Method]int64{rows.Checksum: 1002, rows.Stream: 2000}[result.Method]; result.Source.Fetched != want || len(result.Warnings) > 1 {
		t.Errorf("%s fetched %d rows, want %d: %q", result.Method, result.Source.Fetched, want, result.Warnings)
	}
}

func BenchmarkAgainstMySQL(b *testing.B) {
	source, target := postgrestest.New(b), mysqltest.New(b)
	for _, c := range []struct {
		name              string
		thousands         int
		key, amount, want string
	}{
		{"S2 10M equal", 10_000, counted, counted, "10000000/10000000/0/0"},
		{"S2 200k on one key", 200, "7", counted, "200000/200000/0/0"},
		{"S3 1M equal", 1000, counted, counted, "1000000/1000000/0/0"},
		{"S3 1M with 100 changed", 1000, counted, enginetest.ChangedEvery(10_000), "1000000/999900/0/0"},
		{"S3 1M all changed", 1000, counted, enginetest.ChangedEvery(1), "1000000/0/0/0"},
	} {
		for name, target := range map[string]enginetest.Engine{"across": target, "in place": source} {
			b.Run(c.name+" "+name, func(b *testing.B) {
				r := enginetest.Request(source, source.Large(b, c.thousands, c.key, counted), target, target.Large(b, c.thousands, c.key, c.amount), "id")
				r.MemoryLimit = "500MB"
				for b.Loop() {
					result := enginetest.Diff(b, r)
					enginetest.CheckCounts(b, result, c.want)
					b.ReportMetric(float64(result.Source.Fetched+result.Target.Fetched), "fetched")
				}
			})
		}
	}
}

func TestShapesCompareOnlyInOneEncoding(t *testing.T) {
	postgres, mysql := postgrestest.New(t), mysqltest.New(t)
	postgres.Do(t, "CREATE TABLE pins AS SELECT 1 AS id, point(7, 8) AS pin", "CREATE TABLE copy AS SELECT id, pin::text FROM pins")
	mysql.Do(t, "CREATE TABLE pins AS SELECT 1 AS id, POINT(7, 8) AS pin", "CREATE TABLE moved AS SELECT 1 AS id, POINT(7, 9) AS pin")
	if result := enginetest.Expect(t, enginetest.Request(mysql, "pins", postgres, "pins", "id"), "1/1/0/0"); len(result.NotCompared) != 1 {
		t.Errorf("bytes were set against text: %q", result.Warnings)
	}
	enginetest.Expect(t, enginetest.Request(mysql, "pins", mysql, "moved", "id"), "1/0/0/0")
	if result := enginetest.Expect(t, enginetest.Request(postgres, "pins", postgres, "copy", "id"), "1/1/0/0"); !result.Complete() {
		t.Errorf("a copy as text was not compared: %q", result.Warnings)
	}
}

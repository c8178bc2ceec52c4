//go:build cgo

package diagnose_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/diagnose"
	"github.com/sqlparity/sqlparity/internal/rows/diagnose/unpaired"
	"github.com/sqlparity/sqlparity/internal/testkit/postgrestest"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// orders has 2,000 rows. The times are in no relation to the keys, and fill 50 days.
const orders = `SELECT i AS id, 'k' || (10000 + i) AS code, 'tenant ' || (i % 20) AS tenant, CASE WHEN i % 37 <> 0 THEN i % 3 END AS grade,
TIMESTAMP '2026-01-01' + INTERVAL (i * 733 % 2000 * 36) MINUTE AS placed FROM range(2000) n(i)`

// noise is a condition that about one row in so many meets, as if at random.
func noise(seed, oneIn int) string {
	return fmt.Sprintf("md5_number(id || ' %d') %% %d = 0", seed, oneIn)
}

func without(condition string) string {
	return "SELECT * FROM o WHERE (" + condition + ") IS NOT TRUE"
}

const all = "SELECT * FROM o"

func side(name, query string) workspace.TableSide {
	return workspace.TableSide{Name: name, Query: "WITH o AS (" + orders + ") " + query}
}

// rowCauses also checks that each condition selects its cause's rows, and no other's.
func rowCauses(t *testing.T, request rowtest.Request) (found []string) {
	t.Helper()
	_, err := rowtest.WithShared(t.Context(), request, func(diff *compare.Diff) error {
		differences, err := diff.Differences(t.Context(), false)
		if err != nil {
			return err
		}
		causes, _, err := unpaired.Causes(t.Context(), diff, differences)
		earlier := "false"
		for _, cause := range causes {
			selected, text := cause.Rows, fmt.Sprint(cause.Kind, " ", cause.Column, " ", cause.Rows)
			if cause.Kind == rows.KeyChanged {
				selected *= 2
			}
			if r := cause.Range; r != nil {
				text += fmt.Sprintf(" in %s: %s..%s", rows.Roles[r.Side], r.From.Text, r.To.Text)
			}
			if differences.Sampled {
				text = cause.Sentence
			}
			found = append(found, strings.TrimSpace(text+" "+cause.Rule))
			counts, err := differences.Engine.Query(t.Context(), fmt.Sprintf("SELECT count(*), count(*) FILTER (%s) FROM %s r WHERE %s", earlier, differences.Relation, cause.Condition))
			if err != nil || counts[0][0].Text != fmt.Sprint(selected) || counts[0][1].Text != "0" {
				t.Errorf("the condition of %q selects %v: %v", cause.Sentence, counts, err)
			}
			earlier += " OR " + cause.Condition
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

type planted struct {
	name, on, source, target string
	want                     []string
}

func run(t *testing.T, cases []planted) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := rowCauses(t, rowtest.Request{Source: side("a", c.source), Target: side("b", c.target), Options: rows.Options{On: c.on}})
			if !slices.Equal(got, c.want) {
				t.Errorf("\n got %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestMissingRange(t *testing.T) {
	run(t, []planted{
		{"a late load", "id", all, without("id >= 1900"), []string{"missing_range id 100 in source: 1900..1999"}},
		{"several runs on both sides", "id", without("id < 30"), without("id BETWEEN 100 AND 699 OR id BETWEEN 701 AND 712 OR id BETWEEN 1500 AND 1504"), []string{
			"missing_range id 600 in source: 100..699", "missing_range id 12 in source: 701..712", "missing_range id 5 in source: 1500..1504", "missing_range id 30 in target: 0..29",
		}},
		{"among noise", "id", all, without("id BETWEEN 500 AND 519 OR id NOT IN (499, 520) AND " + noise(1, 10)), []string{"missing_range id 20 in source: 500..519"}},
		{"sparse keys", "id", "SELECT id * id AS id FROM o", "SELECT id * id AS id FROM o WHERE id NOT BETWEEN 1000 AND 1009", []string{"missing_range id 10 in source: 1000000..1018081"}},
		{"text keys", "code", all, without("id BETWEEN 40 AND 59"), []string{"missing_range code 20 in source: k10040..k10059"}},
		{"times", "id", all, without("placed >= '2026-02-17 12:00'"), []string{"missing_range placed 100 in source: 2026-02-17 12:00:00..2026-02-19 23:24:00"}},
		{"no key", "", all, without("id >= 1900"), []string{"missing_range id 100 in source: 1900..1999"}},
		{"an empty side", "id", all, without("true"), []string{"missing_range id 2000 in source: 0..1999"}},
		{"a small table", "id", without("id >= 20"), without("id >= 15"), []string{"missing_range id 5 in source: 15..19"}},
		{"a dozen rows", "id", without("id >= 12"), without("id >= 8"), []string{"missing_range id 4 in source: 8..11"}},
		{"every other row", "id", all, without("id % 2 = 0 AND id BETWEEN 100 AND 200"), nil},
		{"rows that changed, with no key", "", all, "SELECT * REPLACE (if(id < 100, 'other', tenant) AS tenant) FROM o", nil},
	})
}

func TestMissingGroup(t *testing.T) {
	run(t, []planted{
		{"two tenants", "id", all, without("id % 20 IN (7, 8)"), []string{"missing_group tenant 100 in source: tenant 7..tenant 7", "missing_group tenant 100 in source: tenant 8..tenant 8"}},
		{"a day", "id", without("CAST(placed AS DATE) = '2026-01-09'"), all, []string{"missing_group placed 40 in target: 2026-01-09..2026-01-09"}},
		{"NULL", "id", all, without("grade IS NULL"), []string{"missing_group grade 55 in source: .."}},
		{"among noise", "id", all, without("id % 20 = 7 OR " + noise(2, 10)), []string{"missing_group tenant 100 in source: tenant 7..tenant 7"}},
		{"beside a range", "id", all, without("id % 20 = 7 OR id >= 1800"), []string{"missing_range id 200 in source: 1800..1999", "missing_group tenant 90 in source: tenant 7..tenant 7"}},
		{"all but one row", "id", all, without("id % 20 = 7 AND id <> 27"), nil},
		{"a value that changed, with no key", "", all, "SELECT * REPLACE (replace(tenant, '17', 'X') AS tenant) FROM o", nil},
	})
}

func TestDuplicated(t *testing.T) {
	again := func(condition string) string { return " UNION ALL SELECT * FROM o WHERE " + condition }
	const lines = "SELECT id // 2 AS id, code FROM o"
	run(t, []planted{
		{"a batch loaded twice", "id", all, all + again("id < 50"), []string{"duplicated id 50"}},
		{"one row", "id", all + again("id = 5"), all, []string{"duplicated id 1"}},
		{"on both sides, beside a range", "id", all + again("id < 5"), without("id >= 1900") + again("id BETWEEN 10 AND 19") + again("id = 10"),
			[]string{"duplicated id 5", "duplicated id 11", "missing_range id 100 in source: 1900..1999"}},
		{"no key", "", all, all + again("id < 50") + " UNION ALL SELECT * REPLACE ('new' AS code) FROM o WHERE id = 70", []string{"duplicated  50"}},
		{"a key that always repeats", "id", lines, lines + " WHERE NOT " + noise(3, 20), nil},
		{"rows that always repeat", "", "SELECT tenant FROM o", "SELECT tenant FROM o WHERE NOT " + noise(4, 20), nil},
	})
}

func TestKeyChanged(t *testing.T) {
	moved := func(condition string) string {
		return "SELECT * REPLACE (if(" + condition + ", id + 5000, id) AS id) FROM o"
	}
	const narrow = "SELECT id, grade FROM o"
	run(t, []planted{
		{"a run", "id", all, moved("id < 40"), []string{"key_changed id 40"}},
		{"one row among noise", "id", without("id <> 7 AND " + noise(5, 50)), moved("id = 7") + " WHERE id = 7 OR NOT " + noise(6, 50), []string{"key_changed id 1"}},
		{"every row", "id", all, moved("true"), []string{"key_changed id 2000"}},
		{"one part", "tenant,code", all, "SELECT * REPLACE (if(id < 9, upper(code), code) AS code) FROM o", []string{"key_changed code 9 code=ignore-case"}},
		{"values that many rows have", "id", narrow + " WHERE id NOT IN (1, 50)", narrow + " WHERE id NOT IN (4, 92)", nil},
	})
}

func TestKeysThatWereGivenOutAnew(t *testing.T) {
	for _, count := range []int{30, 3000} {
		source := fmt.Sprintf("SELECT i AS id, 'k' || i AS code, i * i AS kg FROM range(%d) n(i) WHERE i NOT IN (3, 4)", count)
		target := "SELECT row_number() OVER (ORDER BY id) - 1 AS id, if(id = 1, 'K1', code) AS code, kg FROM (" + source + ")"
		result, err := rowtest.WithShared(t.Context(), rowtest.Request{Source: side("a", source), Target: side("b", target), Options: rows.Options{On: "id"}},
			func(diff *compare.Diff) error { return diagnose.Run(t.Context(), diff) })
		if err != nil {
			t.Fatal(err)
		}
		if got, want := causesOf(result, "id")+", "+causesOf(result, "code"), fmt.Sprint("key_changed ", count-5, ", letter_case 1 code=ignore-case"); got != want || len(result.Causes) != 2 {
			t.Errorf("got %+v and %v, want %s", result.Causes, result.Warnings, want)
		}
	}
}

func TestRowsMissingAtRandomHaveNoCause(t *testing.T) {
	seeds := 6
	if os.Getenv("SQLPARITY_TEST_THOROUGH") != "" {
		seeds = 300
	}
	for seed := range seeds {
		oneIn, size := []int{2, 10, 200}[seed%3], []int{2000, 60, 300, 2000, 30}[seed%5]
		lacking := func(seed int) string { return without(fmt.Sprint("id >= ", size, " OR ", noise(seed, oneIn))) }
		run(t, []planted{{fmt.Sprint(seed), []string{"id", "id", "code", ""}[seed%4], lacking(seed), lacking(seed + []int{1000, 2000}[seed%2]), nil}})
	}
}

func TestASampleGivesTheWholeRange(t *testing.T) {
	e := postgrestest.New(t)
	e.Do(t, "CREATE TABLE a AS SELECT i AS id, i % 7 AS tenant FROM generate_series(1, 130000) i", "CREATE TABLE b AS SELECT * FROM a WHERE id <= 20001")
	got := rowCauses(t, rowtest.Request{Source: workspace.TableSide{Database: e.DB, Name: "a"}, Target: workspace.TableSide{Database: e.DB, Name: "b"}, Options: rows.Options{On: "id"}})
	if want := []string{"id: all 109,999 rows from 20002 to 130000 are missing in b"}; !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

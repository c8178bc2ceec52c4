//go:build cgo

package rows_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
)

// ruleCase has pairs of values as SQL, with " ~ " between those that match and " ! " between those that do not.
type ruleCase struct {
	rules, sourceType, targetType string
	pairs                         []string
}

const berlin = "v=zone:Europe/Berlin"

var ruleCases = []ruleCase{
	{"trim", "VARCHAR", "VARCHAR COLLATE NOCASE", []string{"'\u00a0\ta b\u3000\r\n' ~ 'a b '", "'c  d' ! 'c d'", "'e' ! 'E '", "' ' ! NULL"}},
	{"ignore-case", "VARCHAR", "VARCHAR", []string{"'Straße' ~ 'STRASSE'", "'ΟΔΟΣ' ~ 'οδος'", "'\u212a' ~ 'k'", "'é' ! 'E'", "'a ' ! 'A'"}},
	{"empty-is-null trim", "VARCHAR", "INT", []string{"'  ' ~ NULL", "' 12 ' ~ 12", "'x' ! 0"}},
	{"trim empty-is-null", "VARCHAR", "TIMESTAMP", []string{"' 2025-01-02T03:04:05Z' ~ '2025-01-02 03:04:05'", "'' ~ NULL"}},
	{"normalize:newlines,unicode", "VARCHAR", "VARCHAR", []string{"'e\u0301\r\n' ~ 'é\n'", "'a ' ! 'a'"}},
	{"round:2", "DECIMAL(9,3)", "DOUBLE", []string{"1.005 ~ 1.01", "-2.004 ~ -2", "3.005 ! 3.004"}},
	{"v=within:1%", "INT", "DOUBLE", []string{"100 ~ 99", "200 ! 197.9"}},
	{"truncate:1ms", "TIMESTAMP", "TIMESTAMP", []string{
		"'2025-01-01 00:00:00.001999' ~ '2025-01-01 00:00:00.001'", "'2025-01-01 00:00:01.001999' ! '2025-01-01 00:00:01.002'",
		"'1969-12-31 23:59:59.9999' ~ '1969-12-31 23:59:59.999'", "'1960-01-01 00:00:00.0001' ! '1959-12-31 23:59:59.9999'", "'infinity' ! '-infinity'",
	}},
	{"truncate:1d", "TIMESTAMP_NS", "DATE", []string{"'2025-01-01 23:59:59.999999999' ~ '2025-01-01'", "'2025-01-03' ! '2025-01-02'"}},
	{"truncate:1s", "TIME", "VARCHAR", []string{"'10:00:00.9' ~ '10:00:00'", "'11:00:00.9' ! '11:00:01'", "'24:00:00' ! '00:00:00'"}},
	{"v=within:2s", "TIMESTAMP", "TIMESTAMP", []string{"'2025-01-01 00:00:02' ~ '2025-01-01'", "'2025-01-02' ! '2025-01-02 00:00:02.000001'", "'2025-01-03' ! NULL", "'infinity' ! '2025-01-04'"}},
	{"v=within:2s", "VARCHAR", "TIMESTAMP_NS", []string{"'2025-01-01T00:00:02' ~ '2025-01-01'", "'2025-01-02' ! '2025-01-02 00:00:02.000000001'", "'soon' ! '2025-01-04'"}},
	{"v=truncate:1m", "VARCHAR", "VARCHAR COLLATE NOCASE", []string{"'2025-01-01T00:00:59' ~ '2025-01-01'", "'soon' ! 'SOON'"}},
	{berlin, "TIMESTAMPTZ", "TIMESTAMP", []string{
		"'2025-01-01 11:00:00+00' ~ '2025-01-01 12:00'", "'2085-07-01 10:00:00+00' ~ '2085-07-01 12:00'", "'2025-07-02 11:00:00+00' ! '2025-07-02 12:00'",
		"'2025-10-26 00:30:00+00' ~ '2025-10-26 02:30'", "'2025-10-26 01:31:00+00' ~ '2025-10-26 02:31'", "'2025-03-30 01:30:00+00' ~ '2025-03-30 02:30'",
		"'2025-03-30 00:31:00+00' ! '2025-03-30 02:31'", "'2025-03-30 00:59:59+00' ~ '2025-03-30 01:59:59'", "'2025-02-01 12:00:00+00' ! '2025-02-01 12:00'", "'infinity' ~ 'infinity'",
	}},
	{"v=zone:+05:30", "TIMESTAMP", "TIMESTAMP", []string{"'2025-01-01' ~ '2025-01-01 05:30'", "'2025-01-02' ~ '2025-01-02 05:30'", "'2025-01-03 05:30' ! '2025-01-03'", "'2025-01-04' ! '2025-01-04'"}},
	{"zone:-03:00", "TIMESTAMP", "TIMESTAMP", []string{"'2025-01-01' ~ '2025-01-01'", "'2025-01-02' ~ '2025-01-02'", "'2025-01-03' ! '2025-01-03 03:00'"}},
	{berlin + " v=truncate:1d", "DATE", "TIMESTAMPTZ", []string{"'2025-01-02' ~ '2025-01-01 23:30:00+00'", "'2025-01-05' ! '2025-01-05 23:30:00+00'"}},
	{berlin + " v=within:2s", "TIMESTAMP", "TIMESTAMP", []string{"'2025-01-01 01:00:01' ~ '2025-01-01'", "'2025-01-02' ! '2025-01-02'"}},
	{"map:Y=true,N=false ignore-case", "VARCHAR", "BOOLEAN", []string{"'y' ~ true", "'N' ! true", "'?' ! NULL"}},
	{"v=map:F=true,M=false", "VARCHAR", "BOOLEAN", []string{"'F' ~ true", "'M' ~ false"}},
	{"v=map:F=true,M=false", "VARCHAR", "BOOLEAN", []string{"'F' ! false"}},
	{"v=map:Y=true,N=false", "VARCHAR", "TINYINT", []string{"'Y' ~ 1", "'N' ~ 0", "'7' ~ 7"}},
	{"v=map:1=open,2.0=shut,3=shut", "DECIMAL(4,1)", "VARCHAR", []string{"1 ~ 'open'", "2 ~ 'shut'", "4.5 ~ '4.50'", "5 ! 'm0'"}},
	{`v=map:"a,b"="x=y",'it''s'=a:b,""=NULL,"NULL"=0`, "VARCHAR", "VARCHAR", []string{"'a,b' ~ 'x=y'", "'it''s' ~ 'a:b'", "'' ~ NULL", "'NULL' ~ '0'"}},
	{"v=map:NULL=0 v=round:1", "DOUBLE", "DECIMAL(5,1)", []string{"NULL ~ 0", "1.26 ~ 1.3", "2 ! NULL"}},
	{"v=map:1900-01-01=NULL", "DATE", "TIMESTAMP", []string{"NULL ~ '1900-01-01'", "'2025-01-01' ~ '2025-01-01'"}},
}

func (c ruleCase) request(t *testing.T) (r request, matches int) {
	t.Helper()
	var tuples [2][]string
	for i, pair := range c.pairs {
		source, target, match := strings.Cut(pair, " ~ ")
		if match {
			matches++
		} else {
			source, target, _ = strings.Cut(pair, " ! ")
		}
		tuples[0], tuples[1] = append(tuples[0], fmt.Sprintf("(%d, %s)", i, source)), append(tuples[1], fmt.Sprintf("(%d, %s)", i, target))
	}
	r = tables(t, "id", filled("id INT, v "+c.sourceType, strings.Join(tuples[0], ","), "id INT, v "+c.targetType, strings.Join(tuples[1], ",")))
	r.Options.Rules = strings.Fields(c.rules)
	return r, matches
}

func TestRulesMatchValuesAndKeys(t *testing.T) {
	for _, c := range ruleCases {
		t.Run(c.rules, func(t *testing.T) {
			r, matches := c.request(t)
			check := func(want string) *rows.Result {
				result := enginetest.ExpectOnce(t, r, want)
				r.Source, r.Target, r.PrefilterSmall = r.Target, r.Source, !r.PrefilterSmall
				return result
			}
			want := fmt.Sprintf("%d/%d/0/0", len(c.pairs), matches)
			for _, row := range check(want).Changed {
				if id, _ := strconv.Atoi(row.Source[0].Text); strings.Contains(c.pairs[id], " ~ ") {
					t.Errorf("no match: %s", c.pairs[id])
				}
			}
			check(want)
			if r.Options.On = "id,v"; !strings.Contains(c.rules, "within") {
				check(fmt.Sprintf("%d/%[1]d/%d/%[2]d", matches, len(c.pairs)-matches))
			}
		})
	}
}

func TestRulesForOneSide(t *testing.T) {
	r := tables(t, "id", alike("id INT, code INT, seen TIMESTAMP", "(1, 1, '2025-01-01 01:00'), (2, 2, NULL), (3, 1, NULL)", "(1, 2, '2025-01-01'), (2, 3, NULL), (3, 1, NULL)"))
	for rules, want := range map[string]string{
		"code=map:1=2,2=3 seen=source-zone:+01:00":        "3/2/0/0",
		"code=target-map:2=1,3=2 seen=target-zone:+01:00": "3/2/0/0",
		"code=source-map:1=2 zone:+01:00":                 "3/1/0/0",
	} {
		r.Options.Rules = strings.Fields(rules)
		enginetest.ExpectOnce(t, r, want)
	}
}

func TestZoneFindsItsSideInEvenlySpacedKeys(t *testing.T) {
	r := tables(t, "hour", `CREATE TABLE s AS SELECT TIMESTAMP '2025-01-01' + INTERVAL (i + 1) HOUR AS hour, i FROM range(50) r(i);
		CREATE TABLE t AS SELECT TIMESTAMP '2025-01-01' + INTERVAL (i) HOUR AS hour, i FROM range(5, 60) r(i)`)
	r.Options.Rules = []string{"zone:Europe/Berlin"}
	contains(t, warnings(expect(t, r, "45/45/5/10")), `in column "hour", s was taken to hold the time in Europe/Berlin, and t UTC`)
}

func TestKeysThatCollideUnderARule(t *testing.T) {
	r := tables(t, "s.code = t.ref", filled("code VARCHAR, n INT", "('a', 1), ('A ', 2), ('', 3)", "ref VARCHAR, n INT", "('A', 2), ('a', 9), (NULL, 3)"))
	r.Options.Rules = []string{"code=trim", "ignore-case", "ref=empty-is-null"}
	result := expect(t, r, "3/2/0/0")
	contains(t, warnings(result), "under the rules, the key is not unique in s (repeated keys: 1)", "the key has NULLs in s (rows: 1)")
}

func TestRuleMistakes(t *testing.T) {
	r := tables(t, "id", filled("id INT, name VARCHAR, day DATE, old VARCHAR", "(1, 'a', '2025-01-01', '')", "id INT, name VARCHAR, day DATE", "(1, 'a', '2025-01-02')"))
	for rules, want := range map[string]string{
		"naem=trim":             `names "naem", which is not a column`,
		"name=round:2":          `names "name", which holds VARCHAR, not numbers`,
		"old=trim":              "is on one side only",
		"id=within:1":           "is in the key",
		"id=map:Y=yes":          "not the values of the map",
		"zone:Europe/Berlin":    "is for timestamps, and fits no column",
		"id=round:1 ID=round:2": "given twice for the same columns",
	} {
		r.Options.Rules = strings.Fields(rules)
		if _, err := rowtest.RunShared(t.Context(), r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", rules, err, want)
		}
	}
}

func TestRulesReadTheTextOfFiles(t *testing.T) {
	r := csvs(t, "id,seen,at,ok,note\n1,2025-07-01 12:00:00,10:00:00.5,Y,x\n2,2025-07-01 12:00:00,11:00:00,N,y\n",
		"id,seen,at,ok,note\n1,2025-07-01T10:00:00Z,10:00,True,x\n2,2025-07-01T12:00:00Z,11:00,False,y\n")
	r.Options.Rules = []string{"zone:Europe/Berlin", "truncate:1s", "map:Y=true,N=false"}
	contains(t, asJSON(t, expect(t, r, "2/1/0/0")), `"seen_matches":1`, `"t__ok":{"0":"False"}`)
	r.Options.Rules = []string{"note=within:1s"}
	expectFailure(t, r, fault.Usage, "holds VARCHAR, not times")
}

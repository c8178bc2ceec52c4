package sqlmesh

import (
	"crypto/md5"
	"fmt"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/project/lineage"
)

func expect(t *testing.T, convert func(string) string, cases map[string]string) {
	t.Helper()
	for given, want := range cases {
		if got := convert(given); got != want {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}
}

func TestTypeName(t *testing.T) {
	expect(t, TypeName, map[string]string{
		"TIMESTAMP": "TIMESTAMPNTZ", "TIMESTAMP_NS": "TIMESTAMP_NS", "UINTEGER": "UINT", "ENUM('a,b', 'c)')": "ENUM('a,b', 'c)')",
		"VARCHAR[][]": "ARRAY<ARRAY<TEXT>>", "INT[3]": "ARRAY<INT>[3]", "MAP(VARCHAR, TIMESTAMP WITH TIME ZONE)": "MAP<TEXT, TIMESTAMPTZ>",
		`STRUCT(BLOB BLOB, "a, b" DECIMAL(4,1)[])`: `STRUCT<BLOB VARBINARY, "a, b" ARRAY<DECIMAL(4, 1)>>`,
	})
}

func TestDuration(t *testing.T) {
	expect(t, Duration, map[string]string{
		"00:00:00": "PT0S", "1 year 1 month 1 day": "P1Y26D", "49:01:02.5": "P2DT1H1M2.5S", "-00:00:00.000001": "-PT0.000001S",
		"1 day -01:00:00": "PT23H", "-2 days 01:00:00": "-P1DT23H",
	})
}

func TestBytes(t *testing.T) {
	expect(t, Bytes, map[string]string{`caf\xC3\xA9\x5C`: `café\`, `a\xFF`: `a\xFF`})
}

func TestKeyOrder(t *testing.T) {
	expect(t, KeyOrder, map[string]string{
		"a=1 AND b=1": "a=1 AND b=1", "a=1 and b=1 AND c=1 AND d=1": "d=1 AND c=1 AND a=1 AND b=1",
		"a=1 AND (b=1 AND c=1)": "a=1 AND b=1 AND c=1", "(a=1) AND b=1": "b=1 AND a=1",
		`s.and="x AND y"`: `s.and="x AND y"`, "(a, b)": "(a, b)", "rock and roll and jazz": "rock and roll and jazz",
	})
}

func TestGrainColumns(t *testing.T) {
	expect(t, func(grains string) string { return strings.Join(grainColumns(strings.Split(grains, ";")), "|") }, map[string]string{
		"id AS order_id": "id", `(a, "B, c") AS pair;d;a`: "a|B, c|d", "[a, b]": "a|b", "[order id]": "order id",
	})
}

func TestViewNames(t *testing.T) {
	expect(t, func(settings string) string {
		parts := strings.Split(settings, ",")
		return Spell((&Environment{Name: parts[0], SuffixTarget: parts[1], CatalogOverride: parts[2]}).View(Snapshot{Name: `"c"."s"."t"`}))
	}, map[string]string{"prod,catalog,": "c.s.t", "prod,catalog,live": "live.s.t", "dev,schema,lab": "lab.s__dev.t", "dev,catalog,lab": "c__dev.s.t"})
}

func TestPhysicalNames(t *testing.T) {
	expect(t, func(convention string) string {
		return Spell(Snapshot{Name: `"c"."s-1"."t"`, Version: "9", PhysicalSchema: "p", NamingConvention: convention}.PhysicalTable(true))
	}, map[string]string{
		"schema_and_table": "c.p.s_1__t__9", "table_only": "c.p.t__9",
		"hash_md5": fmt.Sprintf("c.p.sqlmesh_md5__%x", md5.Sum([]byte("c.p.s_1__t__9"))),
	})
}

func TestSelect(t *testing.T) {
	graph := lineage.NewGraph([]lineage.Node{
		Model{Name: `"c"."s"."a"`}.Node(),
		Model{`"c"."s"."b"`, []string{`"c"."s"."a"`}, []string{"daily"}}.Node(),
		Model{`"c"."x"."b"`, []string{`"c"."s"."b"`}, []string{"daily", "pii"}}.Node(),
		Model{Name: `"c"."x"."a, b"`}.Node(),
	})
	expect(t, func(selector string) (names string) {
		chosen, problem := graph.Select(selector)
		if problem != "" {
			return "refused"
		}
		for _, name := range graph.Order(chosen) {
			names += Model{Name: name}.Short() + " "
		}
		return strings.TrimSpace(names)
	}, map[string]string{
		"S.A": "s.a", "a": "", "*.b": "s.b x.b", "+s.b": "s.a s.b", "s.a+": "s.a s.b x.b", "c.x.b*": "x.b", `x."a, b"`: `x."a, b"`,
		"s.a+1": "s.a s.b", "1+x.b": "s.b x.b", "tag:DAILY": "s.b x.b", "+tag:p*": "s.a s.b x.b", "tag:none": "",
		"tag:daily & s.*": "s.b", "tag:daily,s.*": "s.b", "s.a | tag:pii": "s.a x.b", "s.a tag:pii": "s.a x.b",
		"s.(": "refused", "git:main": "refused", "^tag:pii": "refused", "@s.a": "refused", "+": "refused", "tag:": "refused",
	})
}

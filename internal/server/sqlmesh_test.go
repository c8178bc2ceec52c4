//go:build cgo

package server

import (
	"testing"

	"github.com/sqlparity/sqlparity/internal/fault"
)

func compatible(t *testing.T, script string) client {
	t.Helper()
	options := serving(database(t, t.TempDir(), "shop", script))
	options.SQLMeshCompat = true
	return start(t, options)
}

func TestSQLMeshShapes(t *testing.T) {
	t.Parallel()
	c := compatible(t, shop+`
CREATE TABLE a AS FROM (VALUES (1, 'x', 0.1231::DOUBLE, 5, 'k'), (2, 'y', 0.5, 6, 'k'), (3, 'z', 0.7001, 7, 'k')) v(id, fax, ratio, seats, geo__zone);
CREATE TABLE b AS FROM (VALUES (1, 0.1232::DOUBLE, 5::BIGINT, 'k', true), (2, 0.6, 6, 'k', true), (3, 0.7002, 8, 'k', true)) v(id, ratio, seats, geo__zone, open);
CREATE TABLE none AS FROM old LIMIT 0;
CREATE TABLE odd AS SELECT 1 AS id, 2.50::DECIMAL(12,4) AS d, 0.1::FLOAT AS f, 9007199254740993 AS n, 5::HUGEINT AS h,
  encode('é"') AS raw, INTERVAL '1 month 2 hours' AS span, TIMESTAMPTZ '2026-01-02 03:04:05.5+01' AS seen, {p: 1, q: 'x'} AS s;`)

	c.diff("a", "b", "on", "s.id = t.id", "unknown", "1").counts("3/1/0/0").has(
		"identical", "", "row_diff.decimals", "3", "row_diff.stats.s_count", "3.0",
		"schema_diff.added", `{"open":"BOOLEAN"}`, "schema_diff.removed", `{"fax":"TEXT"}`, "schema_diff.modified", `{"seats":"INT → BIGINT"}`,
		"row_diff.column_stats.pct_match", `{"ratio":66.666666667,"seats":66.666666667,"geo__zone":100}`,
		"row_diff.joined_sample.s__ratio", `{"0":0.5,"1":0.7001}`,
	).holds(`{"id":3,"SOURCE":0.7001,"TARGET":0.7002,"__column_name__":"ratio"`)
	c.diff("none", "odd", "on", "s.id = t.id").has("row_diff.count_pct_change", "null", "row_diff.processed_sample_data.target_only",
		`[{"id":1,"d":2.5,"f":0.10000000149011612,"n":9007199254740993,"h":5.0,"raw":"é\"","span":"P30DT2H","seen":"2026-01-02T02:04:05.500000Z","s":{"p":1,"q":"x"}}]`,
		"schema_diff.target_schema",
		`{"id":"INT","d":"DECIMAL(12, 4)","f":"FLOAT","n":"BIGINT","h":"INT128","raw":"VARBINARY","span":"INTERVAL","seen":"TIMESTAMPTZ","s":"STRUCT<p INT, q TEXT>"}`)
	c.diff("old", "new", "on", "s.id = t.id AND s.name = t.name AND s.sold = t.sold").has("on", `[["sold","sold"],["id","id"],["name","name"]]`)
	// The page stays exact.
	c.get("/api/table_diff/view", "source", "a", "target", "b", "on", "id").has("changed", "3")

	for _, failed := range []reply{c.diff("a", "b").refused(fault.KeyInvalid), c.diff("a", "").refused(fault.Usage)} {
		failed.holds(`"timestamp":1`, `"origin":"`, `"type":"`, `"description":`+failed.at("message"), `"traceback":""`, `"stack":[]`)
	}
}

func TestSQLMeshWrongAnswersAreNotCopied(t *testing.T) {
	t.Parallel()
	c := compatible(t, `
CREATE TABLE a (x VARCHAR, y VARCHAR, n DECIMAL(38,0)); CREATE TABLE b (x VARCHAR, y VARCHAR, n DECIMAL(38,0));
INSERT INTO a VALUES ('p,q', 'r', 1), ('e', NULL, 1), (NULL, NULL, 1), ('twice', '', 1), ('twice', '', 2), ('wide', '', 12345678901234567890);
INSERT INTO b VALUES ('p', 'q,r', 1), ('e', '', 1), (NULL, NULL, 1), ('twice', '', 2), ('wide', '', 12345678901234567891);`)
	c.diff("a", "b", "on", "s.x = t.x AND s.y = t.y").counts("3/2/3/2").has("row_diff.source_count", "6", "row_diff.stats.n_matches", "2.0")
	c.diff("a", "b", "on", "s.x = t.x", "where", "false").counts("0/0/0/0").has("row_diff.column_stats.pct_match.n", "null")
}

func TestSQLMeshSamplesAreTheFirstRows(t *testing.T) {
	t.Parallel()
	c := compatible(t, `CREATE TABLE a AS SELECT range AS id, 0 AS fee, 0 AS tax FROM range(9); CREATE TABLE b AS SELECT id, 1 AS fee, (id = 7)::INT AS tax FROM a`)
	c.diff("a", "b", "on", "s.id = t.id", "limit", "2").has("row_diff.joined_sample.id.1", "1")
}

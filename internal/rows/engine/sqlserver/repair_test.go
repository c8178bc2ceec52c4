//go:build cgo

package sqlserver_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/repair"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/testkit/enginetest"
	"github.com/sqlparity/sqlparity/internal/testkit/rowtest"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

const repairedTables = `CREATE TABLE dbo.zones (id int IDENTITY PRIMARY KEY, code varchar(9) NOT NULL UNIQUE, note nvarchar(max), cost decimal(38, 10), ratio float,
	made datetime, seen datetimeoffset, data varbinary(9), stamp rowversion, twice AS (id * 2))
CREATE TABLE dbo.shops (id int PRIMARY KEY, zone int REFERENCES dbo.zones (id) ON DELETE CASCADE)
CREATE TABLE dbo.visits (day date, shop int)`

const repairedWarehouse = `CREATE TABLE dbo.zones (id bigint IDENTITY, code varchar(9) NOT NULL, note varchar(max), cost decimal(38, 10), ratio float, made datetime2(3), data varbinary(9))
CREATE TABLE dbo.shops (id int, zone int)
CREATE TABLE dbo.visits (day date, shop int)`

const repairedRows = `CREATE TABLE dbo.zones (id INT, code TEXT, note TEXT, cost DECIMAL(38, 10), ratio DOUBLE, made TIMESTAMP, seen TIMESTAMP, data BLOB, stamp BLOB, twice INT);
INSERT INTO dbo.zones (id, code, cost, twice) VALUES (1, 'n', 1, 2), (2, 's', 2, 4), (3, 'w', 3, 6);
CREATE TABLE dbo.shops AS FROM (VALUES (1, 1), (2, 3)) v(id, zone);
CREATE TABLE dbo.visits AS SELECT DATE '2026-03-04' AS day, 1 AS shop FROM range(3);
CREATE MACRO collationproperty(name, property) AS 1252`

func repairOf(t *testing.T, server loopback, files ...string) (string, repair.Summary) {
	t.Helper()
	var requests []rowtest.Request
	for file := range slices.Chunk(files, 3) {
		path := filepath.Join(t.TempDir(), "rows.csv")
		if err := os.WriteFile(path, []byte(file[2]), 0o666); err != nil {
			t.Fatal(err)
		}
		requests = append(requests, rowtest.Request{
			Source: workspace.TableSide{Name: path}, Target: workspace.TableSide{Database: server.url(), Name: file[0]}, Options: rows.Options{On: file[1], Method: rows.Stream},
		})
	}
	return enginetest.RepairScript(t, true, requests...)
}

// TestRepairScript pins the text, since no server here can run it. UPDATE=1 refreshes the files.
func TestRepairScript(t *testing.T) {
	for platform, catalog := range map[schema.Platform]string{schema.SQLServer: repairedTables, schema.FabricWarehouse: repairedWarehouse} {
		script, _ := repairOf(t, start(t, platform, catalog, repairedRows),
			"shops", "id", "id,zone\n1,1\n2,4\n",
			"visits", "day", "day,shop\n2026-03-04,1\n2026-03-04,2\n",
			"zones", "id", "id,code,note,cost,ratio,made,data\n1,s,,1,,,\n2,n,\"a\nGO\n$(x) \\\n'😀\",2.5,0.1,2026-03-04 05:06:07.003,ab\n4,é,,4,,,\n")
		expectFile(t, "repair-"+string(platform)+".sql", script)
		for line := range strings.Lines(script) {
			if strings.Contains(line, "$(") || strings.HasPrefix(line, "GO") || strings.HasSuffix(line, "\\\n") {
				t.Errorf("sqlcmd would act on %q", line)
			}
		}
	}
}

func TestWhatTheServerWouldChangeIsNotWritten(t *testing.T) {
	server := start(t, schema.SQLServer, repairedTables, repairedRows)
	for _, c := range []struct{ on, file, want string }{
		{"id", "id,code\n9,😀\n", `does not fit its column "code"`},
		{"id", "id,code\n9,0123456789x\n", `does not fit its column "code"`},
		{"id", "id,code,made\n9,x,2026-03-04 05:06:07.001\n", `does not fit its column "made"`},
		{"code", "id,code\n9,n\n", `identity column "id" differs`},
	} {
		script, summary := repairOf(t, server, "zones", c.on, c.file)
		if summary.LeftOut != 1 || !strings.Contains(script, c.want) || strings.Contains(script, "INSERT") {
			t.Errorf("want %s:\n%s", c.want, script)
		}
	}
}

func TestRealServerIsRepaired(t *testing.T) {
	e, _ := realServer(t)
	enginetest.Repair(t, enginetest.DuckDB(t), e, e.Exec, 0, 1, 2)
}

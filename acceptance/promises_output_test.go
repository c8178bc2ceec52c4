//go:build cgo

package acceptance

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sqlparity/sqlparity/internal/cli"
	"github.com/sqlparity/sqlparity/internal/report"
	"github.com/sqlparity/sqlparity/internal/report/doctorreport"
	"github.com/sqlparity/sqlparity/internal/report/rowreport"
	"github.com/sqlparity/sqlparity/internal/report/schemareport"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/testkit/promisetest"
	"github.com/sqlparity/sqlparity/internal/testkit/tdstest"
)

// jsonTypes are what each kind of output is made from.
var jsonTypes = map[string]reflect.Type{
	"diff":       reflect.TypeFor[schemareport.SchemaJSON](),
	"check":      reflect.TypeFor[schemareport.CheckJSON](),
	"snapshot":   reflect.TypeFor[schemareport.SnapshotJSON](),
	"table-diff": reflect.TypeFor[rowreport.TableDiffOutput](),
	"explain":    reflect.TypeFor[rowreport.ExplanationBody](),
	"data-diff":  reflect.TypeFor[rowreport.DataDiffBody](),
	"doctor":     reflect.TypeFor[doctorreport.JSON](),
	"error":      reflect.TypeFor[report.Failure](),
}

func TestPromisedJSONAndExitCodes(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/promises/runs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	work := t.TempDir()
	for name, content := range foldersOf(archive) {
		writeFolder(t, filepath.Join(work, name), content)
	}
	config := tdstest.Config{Platform: schema.SQLServer, Token: plantedToken}
	server := serverWithRows(t, config, filepath.Join(work, "prod"), "INSERT INTO dbo.Lot VALUES (1, 'a', 'b', 2)")
	live := strings.NewReplacer("$SERVER", server.url(plantedPassword), "$TRUST", trusting(t, server))

	var exits, fields []string
	outputs := map[string][]string{}
	// The pins are under the package's folder, which the runs leave.
	t.Run("runs", func(t *testing.T) {
		leaveTheCloud(t)
		t.Chdir(work)
		if err := duckdb.RunScript(t.Context(), fileText(t, "settings/databases.sql")); err != nil {
			t.Fatal(err)
		}
		for _, line := range shellLines(string(archive.Comment)) {
			kind, command, _ := strings.Cut(line.text, ": ")
			args := strings.Fields(command)
			for i := range args {
				args[i] = live.Replace(args[i])
			}
			code, stdout, _ := invoke(t, args...)
			outputs[kind] = append(outputs[kind], stdout)
			exits = append(exits, fmt.Sprintf("%s: exits %d, %s", command, code, stateIn(stdout)))
		}
	})
	if len(exits) == 0 {
		t.Skip("nothing was run")
	}
	for kind, madeFrom := range jsonTypes {
		fields = append(fields, promisetest.Fields(t, kind, madeFrom, outputs[kind]...)...)
	}
	for _, cmd := range cli.Commands().Commands() {
		if cmd.Flags().Lookup("json") != nil && !strings.Contains(string(archive.Comment), ": "+cmd.Name()+" ") {
			t.Errorf("runs.txtar has no run of %s", cmd.Name())
		}
	}
	promisetest.Keep(t, "exits", exits)
	promisetest.Keep(t, "json", fields)
}

func stateIn(output string) string {
	_, rest, _ := strings.Cut(output, `"state":"`)
	state, _, _ := strings.Cut(rest, `"`)
	return state
}

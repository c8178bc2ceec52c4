package dbt

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/project/lineage"
)

// The files in testdata are dbt's own, for the project in acceptance/testdata/projects. TestRealDbt writes them.
func manifest(t *testing.T, name string) *Manifest {
	t.Helper()
	m, err := ReadManifest(filepath.Join("testdata", name+".json"), fault.Message{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// listed spells a map by the last parts of its IDs, in order.
func listed[V any](values map[string]V) string {
	var parts []string
	for id, value := range values {
		if text := fmt.Sprint(value); text != "" {
			parts = append(parts, strings.TrimSuffix(strings.SplitN(id, ".", 3)[2]+"="+text, "=true"))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestChangesAreThoseOfDbt(t *testing.T) {
	before, after := manifest(t, "before"), manifest(t, "after")
	changes := after.Changes(before)
	expect(t, "changes", listed(changes), "added=[new] configured=[config] dropped=[removed] flour.v2=[code] grams=[macro] heavy=[code] "+
		"history=[code] prices=[data] rekeyed=[code config] sacks=[code] switched_off=[removed]")

	var names []string
	reached, _ := after.Graph(before, changes).Select("state:modified+")
	for id := range reached {
		if n := after.Nodes[id]; n != nil && n.Type != "exposure" {
			names = append(names, strings.Join(n.FQN, ".")+"\n")
		}
	}
	// dbt also takes a source for changed if it only follows the target into another database.
	names = append(names, "mill.sourced\n")
	slices.Sort(names)
	want, _ := os.ReadFile("testdata/modified.txt")
	expect(t, "dbt ls", strings.Join(names, ""), string(want))
}

func TestOtherChanges(t *testing.T) {
	const grams, fields = "model.mill.grams", "source.mill.farm.fields"
	for want, edit := range map[string]func(m *Manifest){
		"grams=[relation]": func(m *Manifest) { m.Nodes[grams].UnrenderedConfig["alias"] = "weights" },
		"grams=[path]":     func(m *Manifest) { m.Nodes[grams].FQN = []string{"mill", "moved", "grams"} },
		"grams=[contract]": func(m *Manifest) { m.Nodes[grams].Contract.Enforced = true },
		"grams=[version]":  func(m *Manifest) { m.Nodes[grams].Access = "public" },
		"grams=[parents]":  func(m *Manifest) { m.Nodes[grams].DependsOn.Nodes = []string{"seed.mill.prices"} },
		"grams=[macro]":    func(m *Manifest) { delete(m.Macros, "macro.mill.factor") },
		"grams=[docs]": func(m *Manifest) {
			m.Nodes[grams].Description, m.Nodes[grams].Config.PersistDocs.Relation = "New", true
		},
		"grams=[code]":         func(m *Manifest) { m.Nodes[grams].Checksum.Checksum = "0" },
		"grams=[removed]":      func(m *Manifest) { m.Nodes[grams].Config.Materialized = "ephemeral" },
		"heavy=[new]":          func(m *Manifest) { m.Nodes["model.mill.heavy"].Config.Materialized = "table" },
		"farm.fields=[source]": func(m *Manifest) { m.Nodes[fields].Database = "elsewhere" },
		"":                     func(m *Manifest) { m.Metadata.Version, m.Nodes[grams].Checksum.Checksum = "2", "0" },
	} {
		edited := manifest(t, "after")
		edit(edited)
		expect(t, "changes", listed(edited.Changes(manifest(t, "after"))), want)
	}
}

func TestKeys(t *testing.T) {
	m := manifest(t, "after")
	m.Nodes["model.mill.added"].Config.UniqueKey = names{"a || b"}
	m.Nodes["model.mill.lifts"].Constraints = []constraint{{"unique", names{"c"}}, {"primary_key", names{`"a b"`, "c"}}}
	expect(t, "keys", listed(m.Keys()), "flour.v1=[[id]] flour.v2=[[id]] grams=[[kind id]] history=[[id dbt_valid_from]] lifts=[[a b c] [c]] "+
		"rekeyed=[[code] [id]] sacks=[[id] [kilos]] stock=[[id kind]] tariff=[[kind]]")
}

func TestSelectors(t *testing.T) {
	before, after := manifest(t, "before"), manifest(t, "after")
	graph := after.Graph(before, after.Changes(before))
	for selector, want := range map[string]string{
		"stock": "stock", "+stock": "grain loads sacks stock", "sacks+1": "kinds loads sacks", "tag:finance": "stock tariff", "finance": "stock tariff",
		"mill.finance.*": "stock tariff", "models/finance/": "stock tariff", "path:models/grams.sql": "grams", "flour": "flour.v1 flour.v2", "flour_v2": "flour.v2",
		"tag:finance,sacks+ grams": "grams stock", "state:new": "added", "source:farm+": "farm.fields sourced", "1+exposure:menu": "kinds menu", "dropped": "dropped",
		"config.materialized:incremental": "stock", "resource_type:seed,state:unmodified": "grain",
	} {
		chosen, problem := graph.Select(selector)
		expect(t, selector, listed(chosen)+problem, want)
	}
}

func write(t *testing.T, path, text string, age time.Duration) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	_ = os.Chtimes(path, time.Time{}, time.Now().Add(-age))
}

// built is the working directory as dbt leaves it: edited two hours ago, and built an hour ago.
func built(t *testing.T) {
	t.Helper()
	m, manifests := manifest(t, "after"), map[string][]byte{}
	manifests["state"], _ = os.ReadFile("testdata/before.json")
	manifests["target"], _ = os.ReadFile("testdata/after.json")
	t.Chdir(t.TempDir())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "DBT_") {
			t.Setenv(name, "")
		}
	}
	for folder, data := range manifests {
		write(t, folder+"/manifest.json", string(data), 0)
	}
	write(t, projectFile, "profile: mill", 2*time.Hour)
	for _, n := range m.Nodes {
		if n.IsModel() || n.Type == "model" {
			write(t, n.File, n.Code+"\r\n", 2*time.Hour)
			if filepath.Base(n.Path) != filepath.Base(n.File) {
				n.File += "/" + n.Path
			}
			write(t, "target/run/mill/"+n.File, "", time.Hour)
		}
	}
}

func open(t *testing.T, o Options) *Project {
	t.Helper()
	o.State = "state"
	p, err := Open(o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestModelsThatWereNotBuiltWithTheChange(t *testing.T) {
	results := func(args, status string) func() {
		return func() {
			write(t, "target/run_results.json", `{"args": {`+args+`}, "results": [{"unique_id": "seed.mill.prices", "status": "`+status+`"}]}`, 0)
		}
	}
	touch := func(path string) func() { return func() { _ = os.Chtimes(path, time.Time{}, time.Now()) } }
	for _, c := range []struct {
		happen func()
		want   string
	}{
		{func() {}, ""},
		{touch("models/by_target.sql"), ""},
		{touch("target/run/mill/models/sacks.sql"), "kinds stock"},
		{touch("models/sacks.sql"), "kinds sacks stock"},
		{touch("models/heavy.sql"), "lifts"},
		{touch(projectFile), "configured rekeyed"},
		{func() { write(t, "macros/weights.sql", "", 0) }, "grams"},
		{func() { _ = os.Remove("target/run/mill/models/added.sql") }, "added"},
		{results(`"which": "build"`, "error"), "prices tariff"},
		{results(`"which": "build"`, "skipped"), "prices tariff"},
		{results(`"which": "build", "empty": true`, "success"), "prices tariff"},
		{results(`"which": "compile"`, "error"), ""},
	} {
		t.Run(c.want, func(t *testing.T) {
			built(t)
			c.happen()
			p := open(t, Options{})
			changes, unbuilt := p.Current.Changes(p.State), lineage.Set{}
			for id, why := range p.Unbuilt(p.Current.Graph(p.State, changes), changes) {
				unbuilt[id] = why != "" && p.Current.Nodes[id].IsModel()
			}
			maps.DeleteFunc(unbuilt, func(_ string, is bool) bool { return !is })
			expect(t, "unbuilt", listed(unbuilt), c.want)
		})
	}
}

func TestFilesEditedSinceTheManifest(t *testing.T) {
	built(t)
	write(t, "models/kinds.sql", open(t, Options{}).Current.Nodes["model.mill.kinds"].Code, -time.Minute)
	write(t, "models/notes.md", "", -time.Minute)
	expect(t, "outdated", open(t, Options{}).Outdated(), "")
	write(t, "models/later.sql", "", -time.Minute)
	expect(t, "outdated", open(t, Options{}).Outdated(), "models/later.sql")
	_ = os.Remove("models/sacks.sql")
	expect(t, "outdated", open(t, Options{}).Outdated(), "models/sacks.sql")
	write(t, "models/grams.sql", "select 2", 2*time.Hour)
	expect(t, "outdated", open(t, Options{}).Outdated(), "models/grams.sql")
}

func TestTargets(t *testing.T) {
	built(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	profiles := func(dir, target, more string) {
		write(t, filepath.Join(dir, "profiles.yml"), "other: {outputs: {}}\nmill:\n  target: "+target+"\n  outputs:\n"+
			"    dev: {type: duckdb, path: dev.duckdb}\n    ci: {type: duckdb, path: ci.duckdb}\n    cloud: {type: snowflake}\n"+more, 0)
	}
	targets := func(o Options, want string) {
		t.Helper()
		found, err := open(t, o).Targets([2]bool{true, true})
		got := found[0].Label + ":" + found[0].Database + " " + found[1].Label
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	targets(Options{}, "there is no profiles.yml in")
	write(t, filepath.Join(home, ".dbt", "profiles.yml"), "", 0)
	targets(Options{}, "has no profile with outputs")
	profiles(filepath.Join(home, ".dbt"), "ci", "")
	targets(Options{}, "prod:ci ci")
	profiles(".", `"{{ env_var('MILL_TARGET', 'dev') }}"`, "    live: {type: duckdb, path: prod.duckdb}")
	targets(Options{}, "live:prod dev")
	targets(Options{ProdTarget: "ci"}, "ci:ci dev")
	targets(Options{Target: "cloud"}, `"snowflake", which is not supported`)
	targets(Options{Target: "qa"}, `no target "qa"; choose one of "dev", "ci", "cloud", "live"`)
	targets(Options{Profile: "bakery"}, `no profile "bakery"`)
	write(t, ".env", "MILL_TARGET=ci", 0)
	targets(Options{}, "live:prod ci")

	const twins = "    a: {type: duckdb, path: a/prod.duckdb}\n    b: {type: duckdb, path: b/prod.duckdb}\n"
	profiles("twins", "dev", twins)
	profiles("named", "dev", twins+"    production: {type: duckdb, path: prod.duckdb}")
	t.Setenv("DBT_PROFILES_DIR", "twins")
	targets(Options{}, `"a", "b" could each have built`)
	targets(Options{ProfilesDir: "named"}, "production:prod dev")
	write(t, "target/run_results.json", fmt.Sprintf(`{"metadata": {"invocation_id": %q}, "args": {"target": "ci"}}`, open(t, Options{}).Current.Metadata.Invocation), 0)
	targets(Options{ProfilesDir: "named"}, "production:prod ci")
}

//go:build cgo

package acceptance

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// notRun lists the commands that the manual's test cannot run, each with its reason.
var notRun = []struct{ command, reason string }{
	{`^go (test|generate)\b|^scripts/(test|check-page|check-release)$|^scripts/check-python `, "it is the suite that this test is a part of"},
	{`^(eval "\$\(([A-Z_]+=\d+ )?)?scripts/servers\b`, "scripts/test runs it before this test"},
	{`^go (install|build)\b|^scripts/(release|smoke|wheel)\b|^(pipx?|uv tool) install |^uv build `, "scripts/check-release installs the program in each way, and tries it"},
	{`^go run \./cmd/bench\b`, "the benchmark takes many minutes and gigabytes"},
	{`^az login$`, "it signs in to Azure"},
	{`^sqlcmd |^sudo install .*/sqlcmd$`, "it is Microsoft's client, and needs Microsoft's server"},
	{`^gh pr comment |GITHUB_STEP_SUMMARY|^echo "##vso\[|^if \[ -f "[^"]*/summary\.md" \]; then$|^fi$`, "it hands a file to the CI service"},
}

var leadingVariables = regexp.MustCompile(`^([A-Z_]+=\S* )+`)

func reasonNotToRun(command string) string {
	for _, rule := range notRun {
		if regexp.MustCompile(rule.command).MatchString(leadingVariables.ReplaceAllString(command, "")) {
			return rule.reason
		}
	}
	return ""
}

var (
	repositoryPath = regexp.MustCompile(`(?:\bscripts|\./internal|\./cmd)/[\w/-]*\w|\./acceptance[\w/]*`)
	chosenTests    = regexp.MustCompile(` -(?:run|bench|fuzz) (\w+)`)
)

// expectNamesExist checks what can be checked of a command that is not run: its scripts, packages and tests.
func expectNamesExist(t *testing.T, top, command string) {
	t.Helper()
	var tests strings.Builder
	for _, path := range repositoryPath.FindAllString(command, -1) {
		if _, err := os.Stat(filepath.Join(top, path)); err != nil {
			t.Errorf("there is no %s", path)
		}
		sources, _ := filepath.Glob(filepath.Join(top, path, "*_test.go"))
		for _, source := range sources {
			tests.WriteString(fileText(t, source))
		}
	}
	for _, chosen := range chosenTests.FindAllStringSubmatch(command, -1) {
		if !regexp.MustCompile(`(?m)^func \w*` + chosen[1] + `\w*\(\w+ \*testing\.`).MatchString(tests.String()) {
			t.Errorf("no test matches %s", chosen[1])
		}
	}
}

var (
	cloudAddress = regexp.MustCompile(`\b(fabric|s3|az|abfss|onelake)://|\.example\.com\b|\.database\.windows\.net\b|\.fabric\.microsoft\.com\b`)
	// serverURL is the only form of an address for which a test server stands in.
	serverURL = regexp.MustCompile(`^(postgres|mysql|trino|sqlserver)://[\w:]+@localhost(:\d+)?(/\w+)?$`)
	// anyAddress is wide, so that a form which no rule knows is refused and not tried.
	anyAddress = regexp.MustCompile(`://|localhost|^\w[\w-]*([.,:\\][\w-]+)+/`)
)

// needsCloud looks at the arguments, and at the connections that they or their first parts name.
func needsCloud(args []string, connections map[string]string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, ".")
		return cloudAddress.MatchString(arg) || anyAddress.MatchString(connections[name])
	})
}

func unknownAddress(arg string) bool {
	return anyAddress.MatchString(arg) && !serverURL.MatchString(arg) && !strings.HasPrefix(arg, "git:")
}

func TestManualRulesLetNoAddressThrough(t *testing.T) {
	connections := map[string]string{"prod": "fabric://Mill/Sales", "shop": "examples/shop.duckdb"}
	for arg, want := range map[string]string{
		"fabric://Mill/Sales": "cloud", "sql.example.com/Sales": "cloud", "prod": "cloud", "prod.dbo.Orders": "cloud", "s3://lake/orders": "cloud",
		"postgres://ann@pg/shop": "unknown", "--db=mysql://ann@localhost/shop": "unknown", "db.invalid/Sales": "unknown", "db,1433/Sales": "unknown",
		"postgres://ann@localhost/shop": "run", "shop.sales.orders": "run", "examples/data/dev": "run", "git:HEAD:examples/warehouse": "run",
	} {
		got := "run"
		if needsCloud([]string{arg}, connections) {
			got = "cloud"
		} else if unknownAddress(arg) {
			got = "unknown"
		}
		expectText(t, arg, want, got)
	}
}

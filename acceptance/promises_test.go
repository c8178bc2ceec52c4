package acceptance

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/cli"
	"github.com/sqlparity/sqlparity/internal/testkit/promisetest"
)

func TestPromisedCommandsAndFlags(t *testing.T) {
	promisetest.Keep(t, "commands", commandFacts(cli.Commands()))
}

func commandFacts(cmd *cobra.Command) (facts []string) {
	path := cmd.CommandPath()
	for count := range 4 {
		if cmd.Runnable() && cmd.ValidateArgs(make([]string, count)) == nil && cmd.Args != nil {
			facts = append(facts, fmt.Sprintf("%s: arguments %d", path, count))
		}
	}
	flagFacts := func(flag *pflag.Flag) {
		facts = append(facts, fmt.Sprintf("%s --%s: %s, default %q", path, flag.Name, flag.Value.Type(), flag.DefValue))
		if flag.Shorthand != "" {
			facts = append(facts, fmt.Sprintf("%s --%s: also -%s", path, flag.Name, flag.Shorthand))
		}
	}
	cmd.LocalFlags().VisitAll(flagFacts)
	cmd.InheritedFlags().VisitAll(flagFacts)
	for _, child := range cmd.Commands() {
		facts = append(facts, commandFacts(child)...)
	}
	return facts
}

func TestPromisedErrorStates(t *testing.T) {
	promisetest.Keep(t, "states", errorStates(t))
}

var stateConstant = regexp.MustCompile(`\bState += "(\w+)"`)

// errorStates reads the constants of the package fault, which Go cannot list.
func errorStates(t *testing.T) (states []string) {
	t.Helper()
	for _, source := range readFolder(t, "../internal/fault") {
		for _, constant := range stateConstant.FindAllStringSubmatch(source, -1) {
			// The server turns this one into SQLMesh's null, so no user sees it.
			if constant[1] != "model_unchanged" {
				states = append(states, constant[1])
			}
		}
	}
	slices.Sort(states)
	return states
}

// unpromisedFields are set by the commands and the server. docs/go-api.md leaves them out.
var unpromisedFields = []string{"Namer", "CoverLimit", "FirstOnly", "SkipUnchanged", "SideWhere", "ChangedIn", "Ignoring", "CellsOnly", "RulesAreShared", "TableRules", "NormalizeRule", "Export", "Origins"}

func TestPromisedGoNames(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(repositoryTop, "*.go"))
	var facts []string
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				var signature strings.Builder
				node.Body = nil
				_ = printer.Fprint(&signature, token.NewFileSet(), node)
				// The page's view may change.
				if !strings.Contains(signature.String(), "report.") && (node.Recv == nil || !strings.Contains(signature.String(), "formats[")) {
					facts = append(facts, signature.String())
				}
			case *ast.TypeSpec:
				facts = append(facts, "type "+node.Name.Name)
			case *ast.ValueSpec:
				facts = append(facts, "const "+node.Names[0].Name)
			}
			return true
		})
	}
	for name, request := range map[string]any{
		"Options": sqlparity.Options{}, "TableRequest": sqlparity.TableRequest{}, "DataRequest": sqlparity.DataRequest{}, "SchemaRequest": sqlparity.SchemaRequest{},
		"SnapshotRequest": sqlparity.SnapshotRequest{}, "DoctorRequest": sqlparity.DoctorRequest{}, "RenderOptions": sqlparity.RenderOptions{},
	} {
		facts = append(facts, fieldFacts(name, reflect.TypeOf(request))...)
	}
	promisetest.Keep(t, "go", facts)
}

func fieldFacts(path string, of reflect.Type) (facts []string) {
	if of.Kind() != reflect.Struct {
		return []string{fmt.Sprintf("%s: %s", path, of.Kind())}
	}
	for field := range of.Fields() {
		if field.IsExported() && !slices.Contains(unpromisedFields, field.Name) {
			facts = append(facts, fieldFacts(path+"."+field.Name, field.Type)...)
		}
	}
	return facts
}

//go:build cgo

package acceptance

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/sqlparity/sqlparity/internal/cli"
	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/location"
)

// TestManualExamples follows each page as a reader would. docs/development.md has the conventions.
func TestManualExamples(t *testing.T) {
	top, err := filepath.Abs(repositoryTop)
	if err != nil {
		t.Fatal(err)
	}
	leaveTheCloud(t)
	clone := exampleClone(t)
	for _, page := range manualPages(t) {
		t.Run(page.path, func(t *testing.T) {
			work := t.TempDir()
			copyFolder(t, clone, work)
			t.Chdir(work)
			reader := manualReader{page: t, top: top}
			for _, code := range page.snippets {
				reader.follow(code)
			}
		})
	}
}

// manualReader is what a page has set up so far.
type manualReader struct {
	page        *testing.T
	top         string
	connections map[string]string
	// served is the URL of the latest serve.
	served string
	// outputs are those of the latest block of commands, and skipped says that one of them had no server.
	outputs []string
	skipped bool
}

var (
	inlineCommand = regexp.MustCompile(`^([A-Z_]+=\S* )*(sqlparity |go |curl |scripts/[\w-]+( |$))`)
	// synopsis is a command's name alone, or a command with a placeholder.
	synopsis = regexp.MustCompile(`^sqlparity (\S+$|.*(\b[A-Z][A-Z_]+\b|\.\.\.))`)
)

func (r *manualReader) follow(code snippet) {
	switch {
	case code.language == "sh":
		r.outputs, r.skipped = nil, false
		r.script(code.line, code.text)
	case code.language != inlineCode:
		r.step(code.line, func(t *testing.T) { t.Helper(); r.block(t, code) })
	case synopsis.MatchString(code.text):
		r.step(code.line, func(t *testing.T) { t.Helper(); parseOnly(t, strings.Fields(code.text)[1:]) })
	case inlineCommand.MatchString(code.text):
		r.script(code.line, code.text)
	}
}

func (r *manualReader) step(line int, body func(*testing.T)) {
	r.page.Run(fmt.Sprint("line ", line), func(t *testing.T) {
		defer func() { r.skipped = r.skipped || t.Skipped() }()
		body(t)
	})
}

func (r *manualReader) script(line int, text string) {
	for _, command := range shellLines(text) {
		r.step(line, func(t *testing.T) { t.Helper(); r.command(t, command) })
	}
}

func (r *manualReader) block(t *testing.T, code snippet) {
	t.Helper()
	shows, outputs := showsLines, r.outputs
	switch {
	case code.language == "yaml" && strings.HasPrefix(code.text, "version:"):
		r.configure(t, code.text)
		return
	case code.language == "yaml" && dropInName.MatchString(code.text):
		expectDropInsExist(t, code.text)
		return
	case code.language == "yaml":
		r.recipe(t, code.text)
		return
	case code.language == "text" && strings.Contains(code.text, "  ->  "):
		t.Log("a diagram")
		return
	case code.language == "python":
		t.Log("python/tests/test_manual.py runs it")
		return
	case code.language == "go":
		// Those examples are run by go test.
		if !strings.Contains(strings.ReplaceAll(fileText(t, examplesPath), "\n\t", "\n"), code.text) {
			t.Errorf("example_test.go does not have:\n%s", code.text)
		}
		return
	case r.skipped:
		t.Skip("its command was skipped")
	case code.language == "json":
		shows = showsJSON
	case code.language == "sql" && location.Exists("repair.sql"):
		outputs = []string{fileText(t, "repair.sql")}
	case code.language == "sql":
		outputs = slices.Collect(maps.Values(readFolder(t, "schema-compare")))
	case code.language != "text":
		t.Fatalf("no rule checks a block of the language %q", code.language)
	}
	if !slices.ContainsFunc(outputs, func(output string) bool { return shows(code.text, output) }) {
		t.Errorf("the page shows:\n%s\nbut the commands above it gave:\n%s", code.text, strings.Join(outputs, "\n"))
	}
}

func (r *manualReader) configure(t *testing.T, text string) {
	t.Helper()
	writeFolder(t, ".", files{config.DefaultName: text})
	file, err := config.Load("")
	if err != nil {
		t.Fatal(err)
	}
	r.connections = file.Connections
}

// dropInName finds a hook's id, or the inputs that a step gives to the action.
var dropInName = regexp.MustCompile(`- (id: sqlparity.*\n)|uses: \./tools/sqlparity\n(?: +id: .*\n)? +with:\n((?: +[\w-]+: .*\n)+)`)

func expectDropInsExist(t *testing.T, text string) {
	t.Helper()
	top := filepath.Dir(examplesPath)
	for _, found := range dropInName.FindAllStringSubmatch(text, -1) {
		if !strings.Contains(fileText(t, filepath.Join(top, ".pre-commit-hooks.yaml")), found[1]) {
			t.Errorf("there is no hook with the %s", found[1])
		}
		for line := range strings.Lines(found[2]) {
			if input := strings.Fields(line)[0]; !strings.Contains(fileText(t, filepath.Join(top, "action.yml")), "\n  "+input+"\n") {
				t.Errorf("the action has no input %s", input)
			}
		}
	}
}

// ciVariables fills in what a CI service would.
var ciVariables = strings.NewReplacer(
	"$GITHUB_BASE_REF", "main", "${SYSTEM_PULLREQUEST_TARGETBRANCH#refs/heads/}", "main",
	`"$AGENT_TEMPDIRECTORY/sqlparity" `, "sqlparity ", "$REPORT", "schema-report")

func (r *manualReader) recipe(t *testing.T, text string) {
	t.Helper()
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		t.Fatal(err)
	}
	commands := shellLines(ciVariables.Replace(recipeScripts(&root)))
	if len(commands) == 0 {
		t.Fatal("it is not a CI recipe, and a sqlparity.yaml starts with its version")
	}
	for _, command := range commands {
		r.command(t, command)
	}
}

func recipeScripts(node *yaml.Node) (scripts string) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && slices.Contains([]string{"run", "bash", "script", "pwsh", "inlineScript"}, child.Value) {
			scripts += node.Content[i+1].Value + "\n"
		}
		scripts += recipeScripts(child)
	}
	return scripts
}

var promisedCode = regexp.MustCompile(`\b(?:exits|answers) (\d+)$`)

func (r *manualReader) command(t *testing.T, line shellLine) {
	t.Helper()
	t.Log(line.text)
	if args, fromSource := strings.CutPrefix(line.text, "go run ./cmd/sqlparity "); fromSource {
		line.text = "sqlparity " + args
	}
	if reason := reasonNotToRun(line.text); reason != "" {
		t.Log("not run, since", reason)
		expectNamesExist(t, r.top, line.text)
		return
	}
	var code string
	if promised := promisedCode.FindStringSubmatch(line.comment); promised != nil {
		code = promised[1]
	}
	switch words, plain := line.words(); {
	case plain && words[0] == "sqlparity":
		r.sqlparity(t, words[1:], cmp.Or(code, "0"))
	case plain && words[0] == "curl" && len(words) == 2:
		r.curl(t, words[1], cmp.Or(code, "200"))
	default:
		t.Fatal("no rule runs this command, or says why it cannot be run")
	}
}

// parseOnly checks a command line's flags, and runs nothing.
func parseOnly(t *testing.T, args []string) *cobra.Command {
	t.Helper()
	cmd, rest, err := cli.Commands().Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd
}

func (r *manualReader) sqlparity(t *testing.T, args []string, wantCode string) {
	t.Helper()
	if needsCloud(args, r.connections) {
		t.Log("not run, since it needs a cloud")
		cmd := parseOnly(t, args)
		if err := cmd.ValidateArgs(cmd.Flags().Args()); err != nil {
			t.Error(err)
		}
		return
	}
	var flags []string
	for i, arg := range args {
		if unknownAddress(arg) {
			t.Fatalf("no server stands in for %s; write it as SCHEME://user@localhost/database", arg)
		}
		if serverURL.MatchString(arg) {
			db, needed := standIn(t, arg)
			args[i], flags = db, append(flags, needed...)
		}
	}
	if args = append(args, flags...); args[0] == "serve" {
		r.serve(t, args)
		return
	}
	var stdout, stderr bytes.Buffer
	code := cli.Run(t.Context(), args, &stdout, &stderr)
	output := stdout.String() + stderr.String()
	r.outputs = append(r.outputs, output)
	if strconv.Itoa(code) != wantCode {
		t.Errorf("exit code %d, want %s", code, wantCode)
	}
	t.Log(output)
}

// serve leaves the server running until the page ends.
func (r *manualReader) serve(t *testing.T, args []string) {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	var stderr bytes.Buffer
	exited := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exited <- cli.Run(ctx, append(args, "--addr", "127.0.0.1:0"), stdout, &stderr)
	}()
	r.page.Cleanup(func() {
		stop()
		if code := <-exited; code != 0 {
			r.page.Errorf("serve exited with %d: %s", code, &stderr)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	_ = printed.Close()
	var listening bool
	if r.served, listening = strings.CutPrefix(strings.TrimSpace(line), "listening on "); !listening {
		t.Fatalf("serve printed %q", line)
	}
}

func (r *manualReader) curl(t *testing.T, url, wantStatus string) {
	t.Helper()
	path, loopback := strings.CutPrefix(url, "http://127.0.0.1:8000/")
	if !loopback || r.served == "" {
		t.Fatal("curl may ask only a server that the page has started, at its default address")
	}
	body := filepath.Join(t.TempDir(), "body")
	curl := exec.CommandContext(t.Context(), "curl", "--disable", "--silent", "--show-error", "--noproxy", "*",
		"--output", body, "--write-out", "%{http_code}", r.served+"/"+path)
	curl.Stderr = os.Stderr
	status, err := curl.Output()
	if err != nil {
		t.Fatal(err)
	}
	r.outputs = append(r.outputs, fileText(t, body))
	if string(status) != wantStatus {
		t.Errorf("status %s, want %s: %s", status, wantStatus, fileText(t, body))
	}
}

var examplesPath, _ = filepath.Abs(filepath.Join(repositoryTop, "example_test.go"))

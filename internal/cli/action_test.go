//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestTheActionPutsNoExpressionInAShellCommand(t *testing.T) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	text, _ := os.ReadFile("../../action.yml")
	if err := yaml.Unmarshal(text, &action); err != nil || len(action.Runs.Steps) == 0 {
		t.Fatalf("got %+v, %v", action, err)
	}
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("pass it through env: %s", step.Run)
		}
	}
}

func TestTheActionPassesItsInputsAsText(t *testing.T) {
	for _, c := range []struct{ command, source, target, args, base, want string }{
		{"check", "", "", "", "", "<check><--format><github><--><.>"},
		{"check", "-my $(sql)", "", "--var 'A=$HOME `b`'\n--include * --json", "", "<check><--json><--var><A=$HOME `b`><--include><*><--json><--><-my $(sql)>"},
		{"diff", "sql", "", "--full", "main", "<diff><--format><github><--out><REPORT><--full><--><sql><git:origin/main...HEAD:./sql>"},
		{"data-diff", "a", "b", "", "", "<data-diff><--markdown><REPORT/summary.md><--><a><b>"},
		{"diff", "sql", "", "", "", "give a target"},
		{"check", "", "", "--var 'A=1", "", "not closed"},
		{"check sql", "", "", "", "", "one word"},
	} {
		dir := writeFiles(t, map[string]string{"sqlparity": "#!/bin/sh\nprintf '<%s>' \"$@\"\nexit 4\n"})
		if err := os.Chmod(filepath.Join(dir, "sqlparity"), 0o755); err != nil {
			t.Fatal(err)
		}
		step := exec.CommandContext(t.Context(), "bash", "../../scripts/action", "run")
		step.Env = []string{
			"PATH=" + dir + ":" + os.Getenv("PATH"), "RUNNER_TEMP=" + dir, "GITHUB_OUTPUT=" + dir + "/outputs", "GITHUB_BASE_REF=" + c.base,
			"INPUT_COMMAND=" + c.command, "INPUT_SOURCE=" + c.source, "INPUT_TARGET=" + c.target, "INPUT_ARGS=" + c.args,
		}
		printed, err := step.CombinedOutput()
		got := regexp.MustCompile(`[^<]*sqlparity-report\.\w+`).ReplaceAllString(string(printed), "REPORT")
		if err == nil || !strings.Contains(got, c.want) {
			t.Errorf("got %s and %v, want %s", got, err, c.want)
		}
		outputs, _ := os.ReadFile(filepath.Join(dir, "outputs"))
		if c.want[0] == '<' && (step.ProcessState.ExitCode() != 4 || !strings.HasPrefix(string(outputs), "exit-code=4\n")) {
			t.Errorf("the exit code is lost: %v, %s", err, outputs)
		}
	}
}

func TestTheActionKeepsAnEarlierFullBuild(t *testing.T) {
	for earlier, want := range map[string]string{"other": "cgo=0", "sqlparity-1/sqlparity": "cgo=1"} {
		dir := writeFiles(t, map[string]string{earlier: "", "a.go": "", "go.mod": "", "go.sum": "", "VERSION": "", "cmd/a": "", "internal/a": ""})
		step := exec.CommandContext(t.Context(), "bash", "../../scripts/action", "locate")
		step.Env = append(os.Environ(), "INPUT_COMMAND=check", "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
			"RUNNER_TEMP="+dir, "GITHUB_ACTION_PATH="+dir, "GITHUB_OUTPUT="+dir+"/outputs", "GITHUB_PATH="+dir+"/path")
		printed, err := step.CombinedOutput()
		if outputs, _ := os.ReadFile(dir + "/outputs"); err != nil || !strings.HasPrefix(string(outputs), want) {
			t.Errorf("after %s: got %s%s and %v, want %s", earlier, outputs, printed, err, want)
		}
	}
}

package cli

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// PipedFlag asks for RunPiped, if it is the only argument. The Python package of the same version is its one user.
const PipedFlag = "--piped"

// RunPiped reads a command line from stdin as a JSON array, and stops the run when stdin ends.
// It prints the result as --json does, and then a line with its other formats.
func RunPiped(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{stdout: stdout, stderr: stderr, piped: true}
	var args []string
	if err := json.NewDecoder(stdin).Decode(&args); err != nil || len(args) == 0 {
		c.fail(fault.New(fault.Usage, "%s is for the Python package; give a command instead", PipedFlag))
		return exitError
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		cancel()
	}()
	return c.run(ctx, slices.Insert(args, 1, "--json"))
}

type result interface {
	Write(io.Writer, sqlparity.RenderOptions) error
}

// print writes a command's result.
func (c *console) print(r result, with sqlparity.RenderOptions) error {
	if err := r.Write(c.stdout, with); err != nil || !c.piped {
		return err
	}
	formats := map[string]string{}
	add := func(name string, r result, format sqlparity.Format) {
		if text := new(strings.Builder); r.Write(text, sqlparity.RenderOptions{Format: format}) == nil {
			formats[name] = text.String()
		}
	}
	for _, format := range []sqlparity.Format{sqlparity.Text, sqlparity.HTML, sqlparity.SQL} {
		add(string(format), r, format)
	}
	switch r := r.(type) {
	case *sqlparity.SchemaResult:
		formats["differs"] = strconv.FormatBool(r.Differs())
	case *sqlparity.DataResult:
		for name, table := range r.Compared() {
			add("text of "+name, table, sqlparity.Text)
		}
	}
	return json.NewEncoder(c.stdout).Encode(formats)
}

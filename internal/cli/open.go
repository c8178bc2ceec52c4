package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
	"github.com/sqlparity/sqlparity/internal/report"
)

// opener is --open.
type opener struct {
	wanted bool
	// dir outlives the run, since the browser reads the report later. The next run sweeps it away.
	dir tempdir.Dir
}

func (o *opener) register(flags *pflag.FlagSet, what string) {
	flags.BoolVar(&o.wanted, "open", false, "open "+what+" in the default browser")
}

// place gives a report that has no path a private one.
func (o *opener) place(path *string) (err error) {
	if !o.wanted || *path != "" {
		return nil
	}
	if o.dir, err = tempdir.New(); err != nil {
		return atomicfile.Unwritable(os.TempDir(), err)
	}
	*path = filepath.Join(o.dir.Path, "report.html")
	return nil
}

// show leaves the exit code as it is, since the comparison stands with or without a browser.
func (o *opener) show(c *console, open func(string) error, place string) {
	if !o.wanted {
		return
	}
	// What a browser prints would spoil the JSON.
	browser.Stdout, browser.Stderr = nil, nil
	if open(place) != nil {
		fmt.Fprintln(c.stderr, "warning: no browser could be started; open", report.Printable(place), "yourself")
	}
}

func (o *opener) showFile(c *console, path string) {
	o.show(c, browser.OpenFile, path)
}

// Package demo builds the example data of serve --demo: a coffee roastery in dev and in prod.
package demo

import (
	"cmp"
	"context"
	"embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
)

// The comparison that shows the most.
const (
	Source = "dev.sales.orders"
	Target = "prod.sales.orders"
	Key    = "order_id"
)

// Environments name the two databases, and the two folders of scripts.
var Environments = [2]string{"dev", "prod"}

//go:embed schemas
var schemas embed.FS

//go:embed demo.sql
var script string

// Data is the demo in a temporary folder.
type Data struct {
	Config *config.File
	// Files is a folder of data files, and Schemas one of folders of scripts.
	Files, Schemas string
	dir            tempdir.Dir
}

// Create builds the demo. Remove must be called even if it fails.
func Create(ctx context.Context) (data Data, err error) {
	if data.dir, err = tempdir.New(); err == nil {
		data.Files, data.Schemas = filepath.Join(data.dir.Path, "files"), filepath.Join(data.dir.Path, "schemas")
		err = cmp.Or(os.Mkdir(data.Files, 0o700), os.CopyFS(data.dir.Path, schemas))
	}
	if err != nil {
		return data, atomicfile.Unwritable(os.TempDir(), err)
	}
	data.Config = &config.File{
		Connections:  map[string]string{"dev": filepath.Join(data.dir.Path, "dev.duckdb"), "prod": filepath.Join(data.dir.Path, "prod.duckdb")},
		Environments: map[string]config.Environment{"dev": {Connection: "dev"}, "prod": {Connection: "prod"}},
		Models: map[string]config.Model{
			"sales.orders":        {Key: config.List{Key}},
			"sales.daily_revenue": {Key: config.List{"order_date", "channel"}},
			"roasting.batches":    {Key: config.List{"batch_id"}, IgnoreColumns: config.List{"loaded_at"}},
		},
	}
	return data, run(ctx, strings.ReplaceAll(script, "$DIR", strings.ReplaceAll(filepath.ToSlash(data.dir.Path), "'", "''")))
}

// Remove deletes all that Create wrote.
func (d Data) Remove() { d.dir.Remove() }

package starter

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/location"
)

// mostListed bounds the findings of one kind.
const mostListed = 10

//go:embed sqlparity.yaml.tmpl
var layout string

// Result is the file that was written.
type Result struct {
	Path string
	// Found has a line for each finding, and Commands some to try, in the file's folder.
	Found, Commands []string
}

// draft is what the template is given.
type draft struct {
	Result
	Connections [][2]string
	// Schemas and Rows are set if the file needs such settings, and NeedsKind if a folder does not say what it is for.
	Schemas, Rows, NeedsKind, Fabric bool
}

// Write makes sqlparity.yaml in a folder that has none.
func Write(ctx context.Context, dir string) (Result, error) {
	if !location.IsFolder(dir) {
		return Result{}, fault.New(fault.Usage, "that is no folder; give the top of a repository, or nothing for the current folder")
	}
	d := draft{Result: Result{Path: filepath.Join(dir, config.DefaultName)}}
	s := survey{top: dir}
	if s.walk(ctx, ".", false); ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	d.describe(s)
	file, err := os.OpenFile(d.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return Result{}, fault.New(fault.OutputUnwritable, "%s is there already, and was left as it is; edit it, or move it away to start again", d.Path)
	} else if err != nil {
		return Result{}, atomicfile.Unwritable(d.Path, err)
	}
	if err := cmp.Or(template.Must(template.New("").Parse(layout)).Execute(file, d), file.Close()); err != nil {
		_ = os.Remove(d.Path)
		return Result{}, atomicfile.Unwritable(d.Path, err)
	}
	return d.Result, nil
}

func (d *draft) describe(s survey) {
	slices.SortStableFunc(s.found, func(a, b Finding) int { return cmp.Compare(a.Path, b.Path) })
	counts := map[Kind]int{}
	for _, f := range s.found {
		if counts[f.Kind]++; counts[f.Kind] <= mostListed {
			d.Found = append(d.Found, f.Path+": "+string(f.Kind))
			d.add(s.top, f)
		}
	}
	if more := len(s.found) - len(d.Found); more > 0 {
		d.Found = append(d.Found, fmt.Sprintf("and %d more", more))
	}
	if s.folders > mostFolders {
		d.Found = append(d.Found, fmt.Sprintf("(only the first %d folders were looked at)", mostFolders))
	}
	if !d.Schemas && !d.Rows {
		d.Schemas, d.Rows, d.NeedsKind = true, true, true
	}
}

func (d *draft) add(top string, f Finding) {
	suggest := func(words ...string) { d.Commands = append(d.Commands, "sqlparity "+strings.Join(words, " ")) }
	switch f.Kind {
	case dbt:
		d.Rows = true
		suggest("dbt --project-dir", argument(f.Path), "--state PROD_STATE")
	case sqlMesh:
		d.Rows = true
		suggest("sqlmesh prod dev --project-dir", argument(f.Path))
	case database:
		name := d.connectionName(top, f.Path)
		d.Rows, d.Connections = true, append(d.Connections, [2]string{name, "./" + f.Path})
		suggest("doctor", name)
	case recorded:
		d.Schemas = true
	default:
		d.Schemas, d.NeedsKind, d.Fabric = true, d.NeedsKind || f.Kind == scripts || f.Kind == history, d.Fabric || f.Kind == fabricItem
		if suggest("check", argument(f.Path)); location.Exists(filepath.Join(top, ".git")) && len(d.Commands) == 1 {
			suggest("diff", argument(f.Path), argument("git:HEAD:"+f.Path))
		}
	}
}

var (
	notInName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9_]+`)
	plainPath = regexp.MustCompile(`^[\w./:-]+$`)
)

// connectionName is one that no other connection has, and that would not hide a path.
func (d *draft) connectionName(top, file string) string {
	stem := cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file))), "_"), "_"), "db")
	name := stem
	for n := 2; name == "null" || location.Exists(filepath.Join(top, name)) || slices.ContainsFunc(d.Connections, func(c [2]string) bool { return c[0] == name }); n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

// argument spells a path so that a shell, and then the flag parser, take it for one.
func argument(text string) string {
	if text[0] == '-' {
		text = "./" + text
	}
	if plainPath.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// bundled lists what DuckDB's libraries hold, since their Go modules carry DuckDB's own licence alone.
//
//go:embed duckdb.txt
var bundled string

const duckDBModule = "github.com/duckdb/duckdb-go-bindings"

var licenceName = regexp.MustCompile(`(?i)^(?:[\w-]+-)?(?:(?:un)?licen[cs]e|copying|copyright|notices?|patents)(?:[-_][\w-]+)?(?:\.(?:txt|md|rst))?$`)

// linked is a package, as go list describes it.
type linked struct {
	Dir    string
	Module *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// notices maps a title to the path of a licence file.
type notices map[string]string

// licences fails for a module that has no licence, rather than ship it without one.
func licences(packages io.Reader, goroot, duckDBSource, compilerLicence string) (string, error) {
	found, withDuckDB := notices{}, false
	found.addFolder("Go", goroot, goroot)
	if compilerLicence != "" {
		found["The C compiler's libraries"] = compilerLicence
	}
	for decoder := json.NewDecoder(packages); decoder.More(); {
		var p linked
		if err := decoder.Decode(&p); err != nil {
			return "", err
		}
		if p.Module == nil || p.Module.Main {
			if bundles := filepath.Join(p.Dir, "bundles"); filepath.Base(p.Dir) == "web" {
				found.addFolder("Preact", bundles, bundles)
			}
			continue
		}
		// A package can have a licence of its own, anywhere below its module's.
		count := 0
		for dir := p.Dir; len(dir) >= len(p.Module.Dir); dir = filepath.Dir(dir) {
			count += found.addFolder(p.Module.Path+" "+p.Module.Version, p.Module.Dir, dir)
		}
		if count == 0 {
			return "", fmt.Errorf("%s has no licence file; find its terms before releasing it", p.Module.Path)
		}
		withDuckDB = withDuckDB || p.Module.Path == duckDBModule
	}
	preface := "sqlparity includes the software below.\n"
	if withDuckDB {
		preface += "\n" + bundled
		if err := found.addDuckDB(duckDBSource); err != nil {
			return "", err
		}
	}
	text, err := found.text()
	return preface + text, err
}

func (n notices) addFolder(owner, root, dir string) (count int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !entry.IsDir() && licenceName.MatchString(entry.Name()) {
			n[owner+", "+filepath.ToSlash(path[len(root)+1:])] = path
			count++
		}
	}
	return count
}

func (n notices) addDuckDB(source string) error {
	if source == "" {
		log.Print("DUCKDB_SOURCE is not set, so what DuckDB bundles is listed without its licences' texts; set it for an archive that is to be published")
		return nil
	}
	source = filepath.Clean(source)
	for _, part := range []string{"third_party", "extension", "src"} {
		err := filepath.WalkDir(filepath.Join(source, part), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				n.addFolder("DuckDB", source, path)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("DUCKDB_SOURCE is not a checkout of DuckDB: %w", err)
		}
	}
	return nil
}

func (n notices) text() (string, error) {
	var out strings.Builder
	rule := strings.Repeat("=", 80)
	for _, title := range slices.Sorted(maps.Keys(n)) {
		text, err := os.ReadFile(n[title])
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "\n%s\n%s\n%s\n\n%s\n", rule, title, rule, text)
	}
	return out.String(), nil
}

//go:build cgo && unix

// Command bench times sqlparity beside its peers, on data that it makes from fixed seeds.
// Each contender is a whole process, they run in turn, and their counts must agree.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
)

// bench is one run of the command.
type bench struct {
	dir, sqlparity, self             string
	python, sqlmesh, mssqldef, coop  string
	postgres, mysql, trino, reladiff string
	runs                             int
	scale                            float64
	// ours keeps sqlparity's figures for each work, which later ones are set against.
	ours   map[string]figures
	missed int
}

// work is one line of the goals.
type work struct {
	name string
	run  func(ctx context.Context, b *bench) error
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	if len(os.Args) > 3 && os.Args[1] == askCommand {
		return ask(ctx, os.Args[2], os.Args[3:])
	}
	b := &bench{ours: map[string]figures{}}
	flag.StringVar(&b.dir, "dir", "", "keep the data in this `FOLDER`, and use it again (default: a temporary one)")
	flag.StringVar(&b.sqlparity, "sqlparity", "", "the `BINARY` to time (default: built from ./cmd/sqlparity)")
	flag.StringVar(&b.python, "python", "", "a Python `COMMAND` that has datacompy, diffly, koala-diff, datadiffer and sqlparity")
	flag.StringVar(&b.sqlmesh, "sqlmesh", "", "SQLMesh's `COMMAND`, with its web extra")
	flag.StringVar(&b.mssqldef, "mssqldef", "", "sqldef's mssqldef `COMMAND`")
	flag.StringVar(&b.coop, "coop", "", "the `COMMAND` of coop-schema-compare")
	flag.StringVar(&b.postgres, "postgres", os.Getenv("SQLPARITY_TEST_POSTGRES"), "the `URL` of a PostgreSQL database in which tables may be made")
	flag.StringVar(&b.mysql, "mysql", os.Getenv("SQLPARITY_TEST_MYSQL"), "the `URL` of a MySQL or MariaDB server on which a database may be made")
	flag.StringVar(&b.trino, "trino", "", "the `URL` of a Trino cluster without TLS that has the catalog tpch")
	flag.StringVar(&b.reladiff, "reladiff", "", "reladiff's `COMMAND`, with its postgresql and mysql extras")
	flag.IntVar(&b.runs, "runs", 3, "run each contender `N` times, and take the median")
	flag.Float64Var(&b.scale, "scale", 1, "multiply every size by this `FACTOR`; the goals are for 1")
	only := flag.String("only", "", "run the works whose names match this `PATTERN`")
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil || b.runs < 1 || b.scale <= 0 || flag.NArg() > 0 {
		return fmt.Errorf("give a regular expression for -only, and numbers above 0 for -runs and -scale")
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "sqlparity-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	if err := b.prepare(ctx); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, scale %v, median of %d runs\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.scale, b.runs)
	for _, w := range slices.Concat(fileWorks, serverWorks, schemaWorks) {
		if chosen.MatchString(w.name) {
			fmt.Printf("\n%s\n", w.name)
			if err := w.run(ctx, b); err != nil {
				return fmt.Errorf("%s: %w", w.name, cmp.Or(ctx.Err(), err))
			}
		}
	}
	fmt.Printf("\nGoals missed: %d\n", b.missed)
	return nil
}

func (b *bench) prepare(ctx context.Context) (err error) {
	if b.dir, err = filepath.Abs(filepath.Join(b.dir, fmt.Sprint("scale-", b.scale))); err != nil {
		return err
	}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if err := os.MkdirAll(b.dir, 0o777); err != nil || b.sqlparity != "" {
		return err
	}
	b.sqlparity = b.path("sqlparity")
	build := exec.CommandContext(ctx, "go", "build", "-o", b.sqlparity, "./cmd/sqlparity")
	build.Stderr = os.Stderr
	return build.Run()
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// scaled keeps a size a multiple of unit, so that the planted changes come out whole.
func (b *bench) scaled(size, unit int) int { return max(int(float64(size)*b.scale)/unit, 1) * unit }

// made makes a file or folder unless an earlier run did.
func (b *bench) made(name string, create func(path string) error) (string, error) {
	path, done := b.path(name), b.path(name+".done")
	if _, err := os.Stat(done); err == nil {
		return path, nil
	}
	if err := cmp.Or(os.RemoveAll(path), create(path)); err != nil {
		return "", fmt.Errorf("making %s: %w", name, err)
	}
	return path, os.WriteFile(done, nil, 0o666)
}

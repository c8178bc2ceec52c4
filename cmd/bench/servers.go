//go:build cgo && unix

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"
)

var serverWorks = []work{{"rows/postgres", onPostgres}, {"rows/postgres-mysql", inOwnDatabase}, {"rows/trino", onTrino}}

// serverTables makes tables with names of their own, and returns how to drop them.
func (b *bench) serverTables(ctx context.Context, database string, d dialect, count int, tables ...[2]string) (names []string, drop func(), err error) {
	var statements []string
	for i, table := range tables {
		name := fmt.Sprintf("sqlparity_bench_%d_%d", os.Getpid(), i)
		names, statements = append(names, name), append(statements, d.table(name, count, table[0], table[1], "PRIMARY KEY")...)
		if strings.HasPrefix(database, "postgres") {
			statements = append(statements, "VACUUM ANALYZE "+name)
		}
	}
	return names, func() {
		_ = b.execute(context.WithoutCancel(ctx), database, "DROP TABLE IF EXISTS "+strings.Join(names, ", "))
	}, b.execute(ctx, database, statements...)
}

func onPostgres(ctx context.Context, b *bench) error {
	if b.postgres == "" {
		fmt.Println("  not run: give -postgres")
		return nil
	}
	count := b.scaled(2_000_000, rowUnit)
	names, drop, err := b.serverTables(ctx, b.postgres, postgreSQL, count, [2]string{notInSource, noneChanged}, [2]string{notInTarget, fewChanged})
	defer drop()
	if err != nil {
		return err
	}
	var same []string
	for column := range strings.FieldsSeq("ref customer status email note amount ratio quantity paid due placed") {
		same = append(same, fmt.Sprintf("s.%s IS NOT DISTINCT FROM t.%[1]s", column))
	}
	join := fmt.Sprintf("SELECT concat_ws(' ', count(s.id + t.id), count(*) FILTER (WHERE s.id = t.id AND %s), count(*) - count(t.id), count(*) - count(s.id)) FROM %s s FULL JOIN %s t ON s.id = t.id",
		strings.Join(same, " AND "), names[0], names[1])
	f, err := b.race(ctx, planted(count, fewChanged, true), b.tableDiff(names[0], names[1], "--db", b.postgres),
		contender{"a bare full join", []string{b.self, askCommand, b.postgres, join}, fourCounts}, b.reladiffOf(b.postgres, names[0], names[1]))
	if err == nil {
		b.atMost("times the join", f[0].seconds, f[1].seconds, 1.3)
		b.atLeast("times reladiff's speed", f[2].seconds, f[0].seconds, 3)
	}
	return err
}

// inOwnDatabase runs a work in a new MySQL database.
func inOwnDatabase(ctx context.Context, b *bench) error {
	server := b.mysql
	u, err := url.Parse(server)
	if err != nil || b.postgres == "" || server == "" {
		fmt.Println("  not run: give -postgres and -mysql")
		return err
	}
	name := fmt.Sprint("sqlparity_bench_", os.Getpid())
	if err := b.execute(ctx, server, "CREATE DATABASE "+name); err != nil {
		return err
	}
	u.Path = "/" + name
	b.mysql = u.String()
	return cmp.Or(acrossServers(ctx, b), b.execute(context.WithoutCancel(ctx), server, "DROP DATABASE "+name))
}

// account is what sqlparity said of its last run.
type account struct {
	Method  string
	Fetched float64 `json:"rows_fetched"`
}

func (a *account) of(c contender) contender {
	c.counts = func(output []byte) (string, error) {
		counts, err := jsonCounts(output)
		return counts, cmp.Or(err, json.Unmarshal(output, a))
	}
	return c
}

// reladiffOf compares every column, with a thread for each core. It takes a URL, a table, perhaps another URL, and a table.
func (b *bench) reladiffOf(sides ...string) contender {
	sides[0] = strings.Replace(sides[0], "postgres:", "postgresql:", 1)
	return contender{"reladiff", append([]string{b.reladiff, "-k", "id", "-c", "%", "--stats", "--json", "-j", fmt.Sprint(runtime.NumCPU())}, sides...), func(output []byte) (string, error) {
		var n struct {
			Updated, Unchanged int
			SourceOnly         int `json:"exclusive_A"`
			TargetOnly         int `json:"exclusive_B"`
		}
		err := json.Unmarshal(output, &n)
		return tally(n.Updated+n.Unchanged, n.Unchanged, n.SourceOnly, n.TargetOnly), err
	}}
}

// reladiffSettings stands for a MySQL URL, and undoes the odd defaults of the tests' server, which reladiff would keep.
func (b *bench) reladiffSettings(database string) (path string, err error) {
	u, err := url.Parse(database)
	if err != nil {
		return "", err
	}
	password, _ := u.User.Password()
	path = b.path("reladiff.toml")
	return path, os.WriteFile(path, fmt.Appendf(nil, "[database.target]\ndriver = 'mysql'\nhost = %q\nport = %s\nuser = %q\npassword = %q\ndatabase = %q\ninit_command = %q\n",
		u.Hostname(), cmp.Or(u.Port(), "3306"), u.User.Username(), password, u.Path[1:], "SET sql_select_limit = 18446744073709551615, sql_mode = ''"), 0o600)
}

// across is a table in PostgreSQL, and those in MySQL with few rows changed, all, and none.
type across struct {
	*bench
	count                  int
	source, few, all, none string
}

func acrossServers(ctx context.Context, b *bench) error {
	count := b.scaled(2_000_000, rowUnit)
	sources, dropSources, err := b.serverTables(ctx, b.postgres, postgreSQL, count, [2]string{notInSource, noneChanged})
	defer dropSources()
	targets, dropTargets, targetErr := b.serverTables(ctx, b.mysql, mySQL, count, [2]string{notInTarget, fewChanged}, [2]string{notInTarget, allChanged}, [2]string{notInSource, noneChanged})
	defer dropTargets()
	if err := cmp.Or(err, targetErr); err != nil {
		return err
	}
	a := across{b, count, sources[0], targets[0], targets[1], targets[2]}
	for _, step := range []func(context.Context) error{a.onLoopback, a.lackingADay, a.onSlowLink, a.allChanged} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a across) by(method, target string, urls []string, more ...string) contender {
	c := a.tableDiff(append([]string{a.source, target, "--source-db", urls[0], "--target-db", urls[1], "--method", method}, more...)...)
	c.name = method
	return c
}

// raceMethods takes the URLs of the default, the checksum, the stream and reladiff.
func (a across) raceMethods(ctx context.Context, urls [4][]string) error {
	settings, err := a.reladiffSettings(urls[3][1])
	if err != nil {
		return err
	}
	defer os.Remove(settings)
	var how account
	f, err := a.race(ctx, planted(a.count, fewChanged, true), how.of(a.by("auto", a.few, urls[0])), a.by("checksum", a.few, urls[1]), a.by("stream", a.few, urls[2]),
		a.reladiffOf(urls[3][0], a.source, "toml://"+settings+"#target", a.few))
	if err == nil {
		a.atMost("times the better, by "+how.Method, f[0].seconds, min(f[1].seconds, f[2].seconds), 1.1)
		a.atLeast("times reladiff's speed", f[3].seconds, f[0].seconds, 2)
	}
	return err
}

func (a across) onLoopback(ctx context.Context) error {
	fmt.Println("  On loopback")
	urls := []string{a.postgres, a.mysql}
	return a.raceMethods(ctx, [4][]string{urls, urls, urls, urls})
}

func (a across) onSlowLink(ctx context.Context) (err error) {
	fmt.Println("  On a link of 20 ms and 50 Mbit/s")
	var links [4]*link
	var urls [4][]string
	for i := range links {
		links[i] = slowLink()
		defer links[i].close()
		if urls[i], err = links[i].to(a.postgres, a.mysql); err != nil {
			return err
		}
	}
	if err = a.raceMethods(ctx, urls); err == nil {
		a.atMost("% of streaming's bytes", 100*float64(links[0].bytes.Load()), float64(links[2].bytes.Load()), 5)
	}
	return err
}

func (a across) allChanged(ctx context.Context) error {
	fmt.Println("  Every row changed")
	urls := []string{a.postgres, a.mysql}
	f, err := a.race(ctx, planted(a.count, allChanged, true), a.by("auto", a.all, urls), a.by("stream", a.all, urls))
	if err == nil {
		a.atMost("times streaming", f[0].seconds, f[1].seconds, 1.1)
	}
	return err
}

// lackingADay takes one day in 50 from the target. It counts rows, so one run tells.
func (a across) lackingADay(ctx context.Context) error {
	fmt.Println("  One day's rows missing")
	day, alone := a.count/50, a.count/rowUnit
	for _, c := range []struct {
		name, kept string
		missing    int
	}{
		{"a run of keys", fmt.Sprint("id >= ", day), day - (day+rowUnit-6)/rowUnit},
		{"scattered", "id % 50 <> 11", day},
	} {
		var how account
		pairs := a.count - alone - c.missing
		f, err := a.once(ctx, how.of(a.by("auto", a.none, []string{a.postgres, a.mysql}, "--target-where", c.kept)), tally(pairs, pairs, c.missing, 0))
		if err != nil {
			return err
		}
		fmt.Printf("  %-28s %7.2f s\n", c.name, f.seconds)
		a.atMost("times the missing rows fetched", how.Fetched, float64(c.missing), 3)
	}
	return nil
}

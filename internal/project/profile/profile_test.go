package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlparity/sqlparity/internal/connect/mssql"
)

var variables = Environment{"HOST": "db.5ecret", "PORT": "6432", "PASS": "5ecret &/@#{x}", "EMPTY": "", "USER": "etl"}

// connectionIn reads what is under the key "it" of a file.
func connectionIn(t *testing.T, read func(string, Environment) (Settings, error), text string) (Connection, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := read(path, variables)
	if err != nil {
		return Connection{}, err
	}
	return ReadConnection("the target", settings.Get("it"), "project")
}

func TestTemplates(t *testing.T) {
	for template, want := range map[string]string{
		`{{ env_var('PORT') | int }}`: "6432", `{{ env_var("PORT")|as_number }}`: "6432", `{{ env_var('NONE', 5432) | as_native }}`: "5432",
		`{{ env_var('NONE', default='a') | upper }}_{{ user() }}`: "A_etl", `{{ env_var('EMPTY', 'unused') }}`: "", `{{ env_var('EMPTY') or 'b' }}`: "b",
		`{{ env_var('NONE', env_var('HOST')) | replace('.', '-') | as_text }}`: "db-5ecret", `{{ 'a' if env_var('PORT') == '1' else 'b' ~ 'c' }}`: "bc",
		`{% if env_var('NONE', '') %}a{% else %}b{% endif %}{# c #}`: "b", `{{ var('x', 'y') }}`: "y", `{{ env_var('PASS') }}`: variables["PASS"], "a{b}": "a{b}",
	} {
		if got, err := variables.render(template, needs); got != want || err != nil {
			t.Errorf("%s gives %q and %v, want %q", template, got, err, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for _, c := range []struct{ yaml, database, want string }{
		{`{type: postgres, host: "{{ env_var('HOST') }}", port: 1, user: a, pass: "{{ env_var('PASS') }}", dbname: shop, role: r, threads: "{{ env_var('NONE') }}"}`, "",
			"postgres:///shop?host=db.5ecret&password=5ecret%20%26%2F%40%23%7Bx%7D&port=1&role=r&user=a"},
		{"{<<: [*base, {host: b, user: b}], password: 0123, sslmode: require}", "a/b", "postgres:///a%2Fb?host=a&password=0123&sslmode=require&user=b"},
		{"&loop {<<: *loop, type: mysql, host: a, user: b, password: no, ssl_disabled: true}", "", "mysql://a:3306/?password=no&ssl-mode=DISABLED&user=b"},
		{"{type: sqlserver, server: a, port: 1434, UID: b, PWD: c, database: d, trust_cert: True}", "e", "sqlserver://a:1434/e?password=c&trustservercertificate=true&user%20id=b"},
		{`{type: mssql, host: 'a\b', port: 1433, user: b, password: c, database: d, encrypt: false}`, "", `sqlserver://a\b/d?encrypt=false&password=c&user%20id=b`},
		{"{type: sqlserver, server: 'tcp:a,1', database: d, windows_login: yes}", "", "sqlserver://a,1/d?authenticator=winsspi"},
		{"{type: fabric, server: a, database: d, authentication: CLI, user: b}", "", "sqlserver://a/d?"},
		{"{type: fabric, workspace: My Mill, database: d}", "", "fabric://My Mill/d"},
		{"{type: trino, method: ldap, host: a, port: 443, user: b, password: c, catalog: d, schema: s, roles: {hive: r}, client_tags: [x, y]}", "e",
			"trino://a:443/e?clientTags=x%2Cy&password=c&roles=hive%3Ar&user=b"},
		{"{type: trino, host: a, user: b, database: d, schema: s}", "", "trino://a/d?user=b"},
		{"{type: trino, host: a, user: b, catalog: d}", "", "trino://a/d?SSL=true&user=b"},
		{"{type: duckdb, path: Dev.v1.duckdb}", "Dev", filepath.Join("project", "Dev.v1.duckdb")},
		{"{type: duckdb, path: a.duckdb, attach: [{path: b.duckdb, alias: live}]}", "live", filepath.Join("project", "b.duckdb")},
		{"{type: duckdb, database: a.db}", "", filepath.Join("project", "a.db")},
		{"{type: duckdb, catalogs: {z: {type: duckdb, path: z.db}, a: a.db}}", "", filepath.Join("project", "z.db")},
	} {
		connection, err := connectionIn(t, ReadValues, "\ufeffbase: &base {type: postgres, host: a}\r\nit: "+c.yaml)
		if err != nil {
			t.Fatal(c.yaml, err)
		}
		address, err := connection.Address(c.database)
		if _, valid := mssql.ParseAddress(string(address)); string(address) != c.want || err != nil || !valid && strings.HasPrefix(c.want, mssql.Scheme) {
			t.Errorf("%s gives %s and %v, want %s", c.yaml, string(address), err, c.want)
		}
	}
}

func TestLogins(t *testing.T) {
	for settings, want := range map[string]string{
		"authentication: ServicePrincipal, tenant_id: t, client_id: c, client_secret: s":                         "{t c s }",
		"odbc_properties: {Authentication: ActiveDirectoryServicePrincipal}, tenant_id: t, user: c, password: s": "{t c s }",
		"authentication: ActiveDirectoryAccessToken, access_token: k":                                            "{   k}",
		"authentication: auto, tenant_id: t, client_secret: s":                                                   "{t   }",
	} {
		connection, err := connectionIn(t, ReadValues, "it: {type: fabric, host: a, database: d, "+settings+"}")
		if got := fmt.Sprint(connection.Login); got != want || err != nil {
			t.Errorf("%s gives %s and %v, want %s", settings, got, err, want)
		}
	}
}

func TestMistakesAreNamedWithNoValue(t *testing.T) {
	for _, c := range []struct {
		read       func(string, Environment) (Settings, error)
		text, want string
	}{
		{ReadValues, "it: {type: snowflake, account: 5ecret}", `the type "snowflake", which is not supported`},
		{ReadValues, "it: {type: 'postgres://5ecret'}", "the type (hidden)"},
		{ReadValues, "it:\n  type: postgres\n  host: \"{{ env_var('NONE') }}\"", "line 3 needs the environment variable NONE"},
		{ReadValues, "it:\n  type: postgres\n  host: {{ env_var('HOST') }}", "put it in quotes"},
		{ReadValues, "it: {type: postgres, host: a, password: '5ecret{{'}", "has Jinja that is malformed"},
		{ReadValues, `it: {type: postgres, host: "{{ env_var('5ecret!') }}"}`, "has Jinja that is malformed"},
		{ReadValues, "it: {type: postgres, host: a, port: 5ecret}", "has a port that is not a number"},
		{ReadValues, "it: {type: sqlserver, host: 'a@5ecret/b'}", "has a host that is not written as"},
		{ReadValues, "it: {type: trino, host: 5ecret, method: kerberos}", `the method "kerberos"`},
		{ReadValues, "it:\n\tpassword: 5ecret", "line 2 is not valid YAML"},
		{ReadValues, "it: {type: duckdb, path: 'md:shop?motherduck_token=5ecret'}", "MotherDuck"},
		{ReadTemplate, "other: {{ env_var('OTHER') }}\nit:\n  type: mysql\n  host: {{ env_var('HOST') }}\n  password: {{ env_var('NONE') }}", "line 5 needs the environment variable NONE"},
		{ReadTemplate, "it: {{ secret('5ecret') }}", "has Jinja that is malformed"},
	} {
		connection, err := connectionIn(t, c.read, c.text)
		if err == nil {
			_, err = connection.Address("")
		}
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "5ecret") {
			t.Errorf("%s gives %v, want %s", c.text, err, c.want)
		}
	}
}

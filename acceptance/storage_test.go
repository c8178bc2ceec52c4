//go:build cgo

package acceptance

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/cli"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/testkit/storagetest"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// lake is a bucket, and the folder in which the program keeps what it fetches.
type lake struct {
	*storagetest.Bucket
	root, temporary string
}

func newLake(t *testing.T, bucket *storagetest.Bucket, scheme string) *lake {
	t.Helper()
	l := &lake{bucket, scheme + "://" + bucket.Name, t.TempDir()}
	t.Setenv("TMPDIR", l.temporary)
	return l
}

var lakes = map[string]func(testing.TB) *storagetest.Bucket{"s3": storagetest.MinIO, "az": storagetest.Azurite}

// expect runs a command line in which ~ is the bucket. Nothing may be left of what it fetched, and no secret printed.
func (l *lake) expect(t *testing.T, code int, line string, parts ...string) {
	t.Helper()
	got, stdout, stderr := printed(t, strings.Fields(strings.ReplaceAll(line, "~", l.root))...)
	if got != code {
		t.Errorf("%s exits %d:\n%s%s", line, got, stdout, stderr)
	}
	expectContains(t, strings.ReplaceAll(stdout+stderr, l.Name, "NAME"), parts...)
	for _, secret := range append(l.Secrets, "5ecret", l.temporary+"/") {
		if strings.Contains(stdout+stderr, secret) {
			t.Errorf("%s prints %s:\n%s%s", line, secret, stdout, stderr)
		}
	}
	l.expectNothingLeft(t)
}

func (l *lake) expectNothingLeft(t *testing.T) {
	t.Helper()
	if left, _ := os.ReadDir(l.temporary); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
}

func TestStorageHoldsFilesFoldersAndTables(t *testing.T) {
	const local, same = "../examples/data/prod/orders.csv", "are identical: 39 rows"
	for scheme, open := range lakes {
		t.Run(scheme, func(t *testing.T) {
			l := newLake(t, open(t), scheme)
			l.Copy(t, "", os.DirFS("../examples/lakehouse"))
			l.Put(t, "odd[1]/é+&%2F#.csv", fileText(t, local))
			l.Put(t, "bare", fileText(t, local))
			l.Put(t, "empty.csv", "")
			l.Put(t, "Files/orders/_SUCCESS", "")
			l.Put(t, "Files/orders/Status=placed/", "")

			for _, side := range []string{"odd[1]/é+&%2F#.csv", "odd[1]", "bare", "Files/orders", "Files/orders/", "Files/orders/*/*.csv"} {
				l.expect(t, 0, "table-diff ~/"+side+" "+local+" --on OrderId", same)
			}
			l.expect(t, 0, "table-diff ~/Tables/orders ~/Tables/orders --source-as-of -1 --on OrderId", "orders@v0 and orders@v1 differ in 6 rows")
			l.expect(t, 0, "table-diff ~/Tables/orders ../examples/lakehouse/Tables/orders --on OrderId --json --fail-on-diff", "://NAME/Tables/orders")
			l.expect(t, 0, "table-diff ~/Tables/orders ~/bare --on OrderId --explain", "SELECT")
			l.expect(t, 0, "data-diff ~/Tables ~/Tables --source-as-of 2026-03-30T12:00Z --jobs 2", "Tables@2026-03-30T12:00Z and Tables differ in 1 of 2 tables")
			l.expect(t, 0, "doctor ~/Tables", "can be listed")

			l.expect(t, 1, "table-diff ~/absent.csv "+local, "there is no file in or at", "NAME/absent.csv")
			l.expect(t, 1, "table-diff ~/Files/*.parquet "+local, "no file matches", "NAME/Files/*.parquet")
			l.expect(t, 1, "table-diff ~/empty.csv "+local, "NAME/empty.csv")
			l.expect(t, 1, "table-diff ~x/a.csv "+local, "there is no such")
			l.expect(t, 1, "table-diff ~/Tables/orders/*.parquet "+local, "lies in a Delta table")
			l.expect(t, 1, "data-diff ~/bare ~/Tables", "one data file")
			l.expect(t, 1, "table-diff a b --db ~/shop.duckdb", "no database is opened")
		})
	}
}

func TestStorageHoldsEveryFormatAndDeltaFeature(t *testing.T) {
	archive, err := zip.OpenReader("../internal/rows/dataset/testdata/tables.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	dir := t.TempDir()
	for _, table := range []string{"v2_checkpoint_parquet", "partition_types", "spark_json"} {
		folder, _ := fs.Sub(archive, "tables/"+table)
		if err := os.CopyFS(filepath.Join(dir, table), folder); err != nil {
			t.Fatal(err)
		}
	}
	for _, format := range []string{"tsv", "jsonl", "parquet", "xlsx"} {
		printed(t, "table-diff", "../examples/data/dev/orders.csv", "../examples/data/prod/orders.csv", "--on", "OrderId", "--export", filepath.Join(dir, "as_"+format+"."+format))
	}
	for scheme, open := range lakes {
		t.Run(scheme, func(t *testing.T) {
			l := newLake(t, open(t), scheme)
			l.Copy(t, "", os.DirFS(dir))
			l.expect(t, 0, "data-diff ~ "+dir+" --fail-on-diff", "identical: 7 tables")
		})
	}
}

func TestStorageFetchesWhatIsNeededOnce(t *testing.T) {
	l := newLake(t, storagetest.MinIO(t), "s3")
	l.Copy(t, "", os.DirFS("../examples/lakehouse/Tables"))
	l.Put(t, "customers/never-committed.parquet", "5ecret")
	l.Put(t, "customers/_delta_log/00000000000000000001.json", `{"commitInfo": {}}`)
	var mutex sync.Mutex
	var fetched []string
	l.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		mutex.Lock()
		defer mutex.Unlock()
		if extension := filepath.Ext(r.URL.Path); extension != "" {
			fetched = append(fetched, extension)
		}
		return false
	}
	l.expect(t, 0, "table-diff ~/customers ~/customers --source-as-of 0 --fail-on-diff")
	l.expect(t, 1, "table-diff ~/customers absent.csv", "there is no file absent.csv")
	expectText(t, "requests", "[.json .json .parquet]", fmt.Sprint(slices.Sorted(slices.Values(fetched))))

	for address, want := range map[string]string{"gone.parquet": "if VACUUM removed it", "s3://other/a.parquet": "another store", "file:///a.parquet": "another store"} {
		l.Put(t, "customers/_delta_log/00000000000000000002.json", `{"add": {"path": "`+address+`"}}`)
		l.expect(t, 1, "table-diff ~/customers ~/customers", want)
	}
}

func TestStorageThatChangesOrFailsGivesNoResult(t *testing.T) {
	for scheme, open := range lakes {
		t.Run(scheme, func(t *testing.T) {
			l := newLake(t, open(t), scheme)
			l.Put(t, "t/part-0.csv", "id\n1\n")
			l.Put(t, "t/part-1.csv", "id\n2\n")
			var during func()
			l.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
				if strings.HasSuffix(r.URL.Path, "part-1.csv") {
					during()
				}
				return false
			}
			during = func() { l.Put(t, "t/part-1.csv", "id\n3\n") }
			l.expect(t, 1, "table-diff ~/t ~/t", "part-1.csv changed while it was fetched")

			ctx, interrupt := context.WithCancel(t.Context())
			during = func() {
				copies, _ := filepath.Glob(filepath.Join(l.temporary, "*", "*.csv"))
				for _, path := range append(copies, filepath.Dir(copies[0])) {
					if info, _ := os.Stat(path); info.Mode().Perm()&0o077 != 0 {
						t.Errorf("others may read %s", path)
					}
				}
				interrupt()
			}
			var stderr strings.Builder
			cli.Run(ctx, []string{"table-diff", l.root + "/t", l.root + "/t"}, io.Discard, &stderr)
			expectContains(t, stderr.String(), "cancelled")
			l.expectNothingLeft(t)

			// Without this answer, it is not known whether the files lie in a Delta table.
			l.Copy(t, "", os.DirFS("../examples/lakehouse/Tables/customers"))
			l.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Query().Get("prefix") == "_delta_log/" {
					fmt.Fprint(w, "<html/>")
					return true
				}
				return false
			}
			l.Put(t, "p=1/a.parquet", "PAR1")
			l.expect(t, 1, "table-diff ~/p=1 ~/p=1", "not that of object storage")
		})
	}
}

func TestStorageTakesAWSCredentials(t *testing.T) {
	l := newLake(t, storagetest.MinIO(t), "s3")
	l.Put(t, "a.csv", "id\n1\n")
	dir := writeFolder(t, t.TempDir(), files{
		"config":         fmt.Sprintf("[profile own]\nendpoint_url = %s\naws_access_key_id = %s\naws_secret_access_key = %s\n", l.Endpoint, l.Secrets[0], l.Secrets[1]),
		"sqlparity.yaml": "connections: {lake: 's3://own@" + l.Name + "'}",
	})
	t.Setenv("AWS_SECRET_ACCESS_KEY", "5ecret")
	l.expect(t, 1, "table-diff ~/a.csv ~/a.csv", "for the source", "access was refused", "s3:GetObject")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	l.expect(t, 1, "table-diff ~/a.csv ~/a.csv", "no AWS credentials")
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(dir, "config"))
	l.expect(t, 1, "table-diff s3://5ecret@"+l.Name+"/a.csv ~/a.csv", "no such AWS profile")
	l.expect(t, 0, "data-diff lake lake --config "+filepath.Join(dir, "sqlparity.yaml"), "identical: 1 table")
}

func TestStorageTakesAzureCredentials(t *testing.T) {
	l := newLake(t, storagetest.Azurite(t), "az")
	l.Copy(t, "Gold.Lakehouse/Tables", os.DirFS("../examples/lakehouse/Tables"))
	const table, local = "/Gold.Lakehouse/Tables/orders", " ../examples/lakehouse/Tables/orders --fail-on-diff"
	long := "abfss://" + l.Name + "@" + l.Secrets[0] + ".dfs.core.windows.net" + table
	l.Secrets = append(l.Secrets, "windows.net", "microsoft.com")
	l.expect(t, 0, "table-diff "+long+local)

	t.Setenv("AZURE_STORAGE_CONNECTION_STRING", "")
	t.Setenv("AZURE_STORAGE_ACCOUNT", l.Secrets[0])
	t.Setenv("AZURE_STORAGE_SERVICE_ENDPOINT", l.Endpoint)
	page := filepath.Join(filepath.Dir(l.temporary), "page.html")
	l.expect(t, 0, "table-diff "+long+"?"+l.Signature+local+" --json --html "+page, "az://NAME"+table)
	if text := fileText(t, page); strings.Contains(text, "sig=") || strings.Contains(text, l.Secrets[0]) {
		t.Error("the page has the address")
	}
	l.expect(t, 1, "table-diff "+long+"?"+strings.Replace(l.Signature, "sig=", "sig=5ecret", 1)+local, "the key or SAS in the address")
	l.expect(t, 1, "table-diff "+long+local, "set STORAGE_ACCESS_TOKEN")

	// Azurite takes tokens only over TLS, so the proxy trades this one for the SAS.
	t.Setenv("SQLPARITY_ONELAKE_ENDPOINT", l.Endpoint)
	l.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer 5ecret" {
			r.Header.Del("Authorization")
			r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&"+l.Signature, "&")
		}
		return false
	}
	t.Setenv("STORAGE_ACCESS_TOKEN", "5ecret")
	l.expect(t, 0, "table-diff onelake://"+l.Name+"/gold/Tables/orders"+local)
	l.expect(t, 0, "data-diff abfss://"+l.Name+"@onelake.dfs.fabric.microsoft.com/Gold.Lakehouse/Tables ../examples/lakehouse/Tables", "identical in the tables this login can see: 2 tables")
	t.Setenv("STORAGE_ACCESS_TOKEN", "old-5ecret")
	l.expect(t, 1, "table-diff onelake://"+l.Name+table+local, "access was refused", "ReadAll")
}

func TestStorageIsNotServed(t *testing.T) {
	l := newLake(t, storagetest.MinIO(t), "s3")
	l.Intercept = func(http.ResponseWriter, *http.Request) bool {
		t.Error("a request reached the bucket")
		return true
	}
	w, err := sqlparity.Open(sqlparity.Options{Served: &workspace.Served{Files: "../examples/data"}})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _, _, err := w.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	side, folder := sqlparity.TableSide{Name: l.root + "/a.csv"}, sqlparity.TableSide{Database: l.root}
	_, ofTable := w.TableDiff(t.Context(), sqlparity.TableRequest{Source: side, Target: side})
	_, ofColumns := w.Columns(t.Context(), "", side)
	_, ofFolder := w.DataDiff(t.Context(), sqlparity.DataRequest{Source: folder, Target: folder, Jobs: 1})
	for _, err := range []error{ofTable, ofColumns, ofFolder} {
		if !fault.Is(err, fault.SideInvalid) {
			t.Errorf("got %v", err)
		}
	}
}

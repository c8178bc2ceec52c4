package storage

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/testkit/storagetest"
)

func TestMain(m *testing.M) {
	firstWait, pieceSize = time.Millisecond, 10
	m.Run()
}

func TestAddresses(t *testing.T) {
	const id = "0b895197-a0b2-40b4-9ab3-2daeb0e778c0"
	storagetest.Isolate(t)
	t.Setenv("AZURE_STORAGE_ACCOUNT", "usual")
	for text, want := range map[string]string{
		"s3://lake/a b/c%2Fd/":     "s3://lake/a b/c%2Fd",
		"S3A://dev@lake/part-?.pq": "s3://lake/part-?.pq",
		"s3://minio.5ecret.test/a": "s3://.../a",
		"az://lake/a":              "az://lake/a https://usual.blob.core.windows.net/lake",
		"az://lake@other":          "az://lake https://other.blob.core.windows.net/lake",
		"abfss://lake@acct.dfs.core.windows.net/a?sv=1&sig=x/y":            "az://lake/a https://acct.blob.core.windows.net/lake?sv=1&sig=x/y",
		"abfs://acct.dfs.core.chinacloudapi.cn/lake/a":                     "az://lake/a https://acct.blob.core.chinacloudapi.cn/lake",
		"https://acct.z12.blob.storage.azure.net/lake/a%20b":               "az://lake/a b https://acct.z12.blob.storage.azure.net/lake",
		"onelake://My Sales/Gold/Tables/a":                                 "onelake://My Sales/Gold/Tables/a https://onelake.blob.fabric.microsoft.com/My%20Sales",
		"abfss://Prod@onelake.dfs.fabric.microsoft.com/G.Lakehouse/Tables": "onelake://Prod/G.Lakehouse/Tables https://onelake.blob.fabric.microsoft.com/Prod",
		"abfss://" + id + "@westus-onelake.dfs.fabric.microsoft.com/" + id: "onelake://" + id + "/" + id + " https://westus-onelake.blob.fabric.microsoft.com/" + id,
	} {
		at, err := Parse(text)
		got := at.String()
		if at.service != s3 {
			found, _ := accountOf(at.origin)
			address, _, _ := found.url(at.container)
			got += " " + address
		}
		if got != want || err != nil || !Names(text) {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"s3://", "s3://key:5ecret@lake/a", "s3://key:5ec/ret@lake/a", "s3://5ecret:9000/lake", "s3://lake/a?X-Amz-Signature=5ecret", "s3://lake/a//5ecret", "s3://lake/../5ecret",
		"abfss://lake@5ecret.test/a", "abfss://lake@a.dfs.core.windows.net.5ecret.test/a", "abfss://lake@5ecret.test#.dfs.core.windows.net/a", "az://lake/a&sig=5ecret",
		"az://lake/a?sv=5ecret", "az://a:5ecret@acct/a", "onelake://5ecret", "onelake://Prod@5ecret.test/Gold", "abfss://a:5ecret@onelake.dfs.fabric.microsoft.com/Gold",
	} {
		if _, err := Parse(text); !fault.Is(err, fault.SideInvalid) || strings.Contains(err.Error(), "5ec") {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if Names("https://files.example.com/a.csv") || Names("postgres://db/shop") || Names("s3") {
		t.Error("other text is taken for storage")
	}
}

func TestCredentialsGoOnlyToTheirAccount(t *testing.T) {
	for _, c := range []struct{ variables, address, want string }{
		{"ACCOUNT=one SAS_TOKEN=sig=1", "az://c@one", "https://one.blob.core.windows.net/c?sig=1"},
		{"ACCOUNT=one SAS_TOKEN=sig=1", "az://c@two", "https://two.blob.core.windows.net/c"},
		{"ACCOUNT=onelake SAS_TOKEN=sig=1", "onelake://c/i", "https://onelake.blob.fabric.microsoft.com/c"},
		{"ACCOUNT=one KEY=aa", "az://c@one?sig=2", "https://one.blob.core.windows.net/c?sig=2"},
		{"CONNECTION_STRING=BlobEndpoint=https://one.blob.core.windows.net/;SharedAccessSignature=sig=1", "az://c@one", "https://one.blob.core.windows.net/c?sig=1"},
		{"CONNECTION_STRING=BlobEndpoint=https://own.test;SharedAccessSignature=sig=1", "az://c@two", "https://two.blob.core.windows.net/c"},
		{"CONNECTION_STRING=AccountName=one;AccountKey=aa;EndpointSuffix=core.usgovcloudapi.net", "az://c", "https://one.blob.core.usgovcloudapi.net/c"},
		{"SAS_TOKEN=sig=1", "az://c@two", "which account"},
		{"ACCOUNT=one SERVICE_ENDPOINT=http://own.test", "az://c", "must be an https://"},
		{"ACCOUNT=own.test/", "az://c", "names no account"},
	} {
		storagetest.Isolate(t)
		for variable := range strings.FieldsSeq(c.variables) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv("AZURE_STORAGE_"+name, value)
		}
		at, _ := Parse(c.address)
		found, err := accountOf(at.origin)
		got := ""
		if err == nil {
			got, _, err = found.url("c")
		}
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s with %s: got %s, %v", c.address, c.variables, got, err)
		}
	}
}

func TestAWSHosts(t *testing.T) {
	for want, got := range map[string]string{
		"https://lake.s3.eu-west-1.amazonaws.com":     (&s3API{bucket: "lake"}).root("eu-west-1"),
		"https://s3.eu-west-1.amazonaws.com/a.b":      (&s3API{bucket: "a.b"}).root("eu-west-1"),
		"https://lake.s3.cn-north-1.amazonaws.com.cn": (&s3API{bucket: "lake"}).root("cn-north-1"),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// mocked opens an address whose service is a handler.
func mocked(t *testing.T, address string, handler http.HandlerFunc) (*Bucket, string, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return openAt(t, address, server.URL, Options{})
}

func openAt(t *testing.T, address, endpoint string, options Options) (*Bucket, string, error) {
	t.Helper()
	storagetest.Isolate(t)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": endpoint, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "5ecret", oneLakeVariable: endpoint,
		"AZURE_STORAGE_ACCOUNT": "acct", "AZURE_STORAGE_SERVICE_ENDPOINT": endpoint, "STORAGE_ACCESS_TOKEN": "5ecret",
	} {
		t.Setenv(name, value)
	}
	at, err := Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	options.Timeout, options.Tokens = time.Minute, &azure.Tokens{}
	return Open(t.Context(), at, options)
}

const content = "0123456789abcdefghijABCDEFGHIJxyz"

func serve(w http.ResponseWriter, r *http.Request, version, text string) {
	if asked := r.Header.Get("X-Ms-Range"); asked != "" {
		r.Header.Set("Range", asked)
	}
	w.Header().Set("ETag", `"`+version+`"`)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
}

// cutShort drops the connection after so many bytes of the body.
type cutShort struct {
	http.ResponseWriter
	after int
}

func (c cutShort) Write(p []byte) (int, error) {
	_, _ = c.ResponseWriter.Write(p[:min(c.after, len(p))])
	_ = http.NewResponseController(c.ResponseWriter).Flush()
	panic(http.ErrAbortHandler)
}

func fetch(t *testing.T, b *Bucket, version string) (string, error) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "copy"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	err = b.Download(t.Context(), "a/b.csv", version, file)
	got, _ := os.ReadFile(file.Name())
	return string(got), err
}

func expectFailure(t *testing.T, err error, want string) {
	t.Helper()
	if _, ours := errors.AsType[*fault.Error](err); !ours || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "5ecret") || strings.Contains(err.Error(), "127.0") {
		t.Errorf("got %v, want %q", err, want)
	}
}

type attempt struct {
	http.ResponseWriter
	request *http.Request
	// number counts from 1.
	number int64
}

func (a attempt) serve(version, text string) { serve(a.ResponseWriter, a.request, version, text) }

func (a attempt) without(headers ...string) attempt {
	for _, header := range headers {
		a.request.Header.Del(header)
	}
	return a
}

func (a attempt) if1(first, later string) string {
	if a.number == 1 {
		return first
	}
	return later
}

func TestADownloadIsWholeOrFails(t *testing.T) {
	for name, c := range map[string]struct {
		answer  func(attempt)
		failure string
	}{
		"in pieces":      {func(a attempt) { a.serve("1", content) }, ""},
		"ranges ignored": {func(a attempt) { a.without("Range", "X-Ms-Range").serve("1", content) }, ""},
		"throttled and cut": {func(a attempt) {
			switch a.number {
			case 1:
				a.WriteHeader(http.StatusServiceUnavailable)
			case 2, 3, 5:
				serve(cutShort{a, 2}, a.request, "1", content)
			default:
				a.serve("1", content)
			}
		}, ""},
		"always cut":          {func(a attempt) { serve(cutShort{a, 1}, a.request, "1", content) }, "broke off 6 times"},
		"always busy":         {func(a attempt) { a.WriteHeader(http.StatusTooManyRequests) }, "busy or failing (HTTP 429)"},
		"replaced":            {func(a attempt) { a.serve(a.if1("1", "2"), content) }, "changed while"},
		"replaced, unchecked": {func(a attempt) { a.without("If-Match").serve(a.if1("1", "2"), content) }, "changed while"},
		"grown":               {func(a attempt) { a.serve("1", content+a.if1("", "more")) }, "changed while"},
		"another range": {func(a attempt) {
			a.without("X-Ms-Range").request.Header.Set("Range", "bytes=0-9")
			a.serve("1", content)
		}, "not that of object storage"},
		"a proxy's page":        {func(a attempt) { fmt.Fprint(a, "<html>5ecret</html>") }, "not that of object storage"},
		"redirected":            {func(a attempt) { http.Redirect(a, a.request, "/5ecret", http.StatusTemporaryRedirect) }, "not followed"},
		"refused with our text": {func(a attempt) { http.Error(a, "<Error><Code>5ecret</Code></Error>", http.StatusForbidden) }, "access was refused"},
	} {
		for _, service := range []string{s3, blobs} {
			t.Run(name+" on "+service, func(t *testing.T) {
				var count atomic.Int64
				b, _, _ := mocked(t, service+"://lake", func(w http.ResponseWriter, r *http.Request) {
					if r.Method != http.MethodGet || r.URL.EscapedPath() != "/lake/a/b.csv" || r.Header.Get("Authorization") == "" {
						t.Errorf("got %s %s", r.Method, r.URL)
					}
					c.answer(attempt{w, r, count.Add(1)})
				})
				if got, err := fetch(t, b, ""); c.failure != "" {
					expectFailure(t, err, c.failure)
				} else if got != content || err != nil {
					t.Errorf("got %q, %v", got, err)
				}
			})
		}
	}
}

func TestAnObjectThatWasListedMustStillBeThere(t *testing.T) {
	b, _, _ := mocked(t, "s3://lake", http.NotFound)
	if _, err := fetch(t, b, ""); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	_, err := fetch(t, b, "1")
	expectFailure(t, err, "changed while")
}

func TestASilentServiceIsGivenUp(t *testing.T) {
	b, _, _ := mocked(t, "az://lake", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	b.timeout = 20 * time.Millisecond
	_, err := fetch(t, b, "")
	expectFailure(t, err, "did not answer in time")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.List(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestACertificateIsChecked(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, "1", content) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	b, _, _ := openAt(t, "s3://lake", server.URL, Options{})
	_, err := fetch(t, b, "")
	expectFailure(t, err, "not trusted")

	authority := filepath.Join(t.TempDir(), "ca.pem")
	_ = os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600)
	b, _, _ = openAt(t, "s3://lake", server.URL, Options{CAFile: authority})
	if got, err := fetch(t, b, ""); got != content {
		t.Errorf("got %q, %v", got, err)
	}
}

func s3Page(next string, keys ...string) string {
	var page bytes.Buffer
	for _, key := range keys {
		fmt.Fprintf(&page, "<Contents><Key>%s</Key></Contents>", key)
	}
	return fmt.Sprintf("<ListBucketResult><EncodingType>url</EncodingType><IsTruncated>%t</IsTruncated><NextContinuationToken>%s</NextContinuationToken>%s</ListBucketResult>",
		next != "", strings.TrimSpace(next), &page)
}

func blobPage(next string, keys ...string) string {
	var page bytes.Buffer
	for _, key := range keys {
		key, kind, _ := strings.Cut(key, ":")
		fmt.Fprintf(&page, "<Blob><Name>%s</Name><Properties><ResourceType>%s</ResourceType></Properties></Blob>", key, kind)
	}
	return fmt.Sprintf("<EnumerationResults><Blobs>%s</Blobs><NextMarker>%s</NextMarker></EnumerationResults>", &page, next)
}

func TestAListIsWholeOrFails(t *testing.T) {
	for _, c := range []struct{ service, first, second, want string }{
		{s3, s3Page("2", "t/", "t/b+c%2B", "t/d", "t/d_$folder$"), s3Page("", "t/a", "t/d/e"), "[a b c+ d/]"},
		{blobs, blobPage("2"), blobPage("", "T:directory", "T/a:file", "T/d:directory"), "[a d/]"},
		{oneLake, blobPage("", "t/_SUCCESS", "t/a.csv", "t/shortcut"), "", "[_SUCCESS a.csv shortcut/]"},
		{s3, s3Page("2", "t/a"), "", "HTTP 404"},
		{s3, s3Page(" ", "t/a"), "", "not that of object storage"},
		{blobs, blobPage("2", "t/a"), blobPage("2", "t/a"), "not that of object storage"},
		{s3, "<html/>", "", "not that of object storage"},
		{blobs, "<html/>", "", "not that of object storage"},
		{s3, s3Page("", "t//a.csv"), "", "whose name is empty"},
	} {
		b, _, _ := mocked(t, c.service+"://lake/a.Lakehouse", func(w http.ResponseWriter, r *http.Request) {
			switch query := r.URL.Query(); {
			case query.Get("marker")+query.Get("continuation-token") == "":
				fmt.Fprint(w, c.first)
			case c.second == "":
				http.NotFound(w, r)
			default:
				fmt.Fprint(w, c.second)
			}
		})
		objects, err := b.List(t.Context(), "t")
		var names []string
		for _, object := range objects {
			names = append(names, object.Name+map[bool]string{true: "/"}[object.Folder])
		}
		if fmt.Sprint(names) != c.want {
			expectFailure(t, err, c.want)
		}
	}
}

func TestOneLakeItemsGetTheirTypes(t *testing.T) {
	const id = "0b895197-a0b2-40b4-9ab3-2daeb0e778c0"
	for address, want := range map[string]string{
		"Prod/gold/Tables/a": "Gold.Lakehouse/Tables/a", "Prod/Sales": "Sales.Warehouse", "Prod/Any.Lakehouse/Files": "Any.Lakehouse/Files", id + "/" + id: id,
		"Shared/Gold/Tables": "Gold.Lakehouse/Tables", "Prod/Twin": "write one of Twin.Lakehouse, Twin.Warehouse", "Prod/Gild": "nearest names are Gold.Lakehouse",
	} {
		_, key, err := mocked(t, "onelake://"+address, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/Prod" || r.Header.Get("Authorization") != "Bearer 5ecret" {
				w.WriteHeader(http.StatusForbidden)
			}
			fmt.Fprint(w, blobPage("", "Gold.Lakehouse/", "Gold.SemanticModel/", "Sales.Warehouse/", "Twin.Lakehouse/", "Twin.Warehouse/"))
		})
		if key != want {
			expectFailure(t, err, want)
		}
	}
}

func TestALogNamesOnlyItsOwnBucket(t *testing.T) {
	b, _, _ := mocked(t, "az://lake", http.NotFound)
	for text, want := range map[string]bool{
		"abfss://lake@acct.dfs.core.windows.net/a": true, "az://lake/a": true,
		"abfss://lake@other.dfs.core.windows.net/a": false, "abfss://pond@acct.dfs.core.windows.net/a": false, "s3://lake/a": false, "file:///lake/a": false, "hdfs://lake/a": false,
	} {
		if address, _ := url.Parse(text); b.Holds(address) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func TestBucketInTheHost(t *testing.T) {
	t.Setenv("AWS_VIRTUAL_HOSTED_STYLE_REQUEST", "true")
	for _, text := range []string{"https://oss.example", "https://lake.oss.example/"} {
		endpoint, _ := parseEndpoint(text, "")
		if got := (&s3API{bucket: "lake", endpoint: endpoint}).root("north"); got != "https://lake.oss.example" {
			t.Errorf("%s gives %s", text, got)
		}
	}
}

// Package storagetest makes buckets in MinIO and Azurite, and points the environment at them alone.
package storagetest

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"
	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go/encoding/httpbinding"
)

// Isolate takes away the machine's own credentials and the Azure CLI, and switches instance metadata off.
func Isolate(tb testing.TB) {
	tb.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "AZURE_") {
			tb.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"STORAGE_ACCESS_TOKEN": "", "SQLPARITY_ONELAKE_ENDPOINT": "", "PATH": "",
	} {
		tb.Setenv(name, value)
	}
}

// Bucket is a new bucket or container, which the program reaches through a loopback proxy.
type Bucket struct {
	Name string
	// Secrets are what no output may have.
	Secrets []string
	// Endpoint is the proxy's. Signature is a SAS that may read and list, for a container.
	Endpoint, Signature string
	// Intercept, if set, sees each of the program's requests, and reports whether it has answered.
	Intercept func(http.ResponseWriter, *http.Request) bool

	put func(key string, data []byte) error
}

func start(tb testing.TB, variable string) (b *Bucket, server *url.URL, user, password string) {
	tb.Helper()
	server, err := url.Parse(os.Getenv(variable))
	if err != nil || server.Host == "" {
		tb.Skip(variable + " is not set; see scripts/servers")
	}
	user = server.User.Username()
	password, _ = server.User.Password()
	server.User = nil
	b = &Bucket{Name: "b" + strings.ToLower(rand.Text()), Secrets: []string{user, password, server.Hostname(), "sig="}}
	// The host is signed, so it is passed on as it came.
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: server.Scheme, Host: server.Host})
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if b.Intercept == nil || !b.Intercept(w, r) {
			forward.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(proxy.Close)
	b.Endpoint = proxy.URL + server.Path
	Isolate(tb)
	return b, server, user, password
}

// MinIO sets the variables of AWS.
func MinIO(tb testing.TB) *Bucket {
	tb.Helper()
	b, server, user, password := start(tb, "SQLPARITY_TEST_MINIO")
	tb.Setenv("AWS_ENDPOINT_URL", b.Endpoint)
	tb.Setenv("AWS_ACCESS_KEY_ID", user)
	tb.Setenv("AWS_SECRET_ACCESS_KEY", password)
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
	b.put = func(key string, data []byte) error {
		request, _ := http.NewRequestWithContext(tb.Context(), http.MethodPut, server.String()+"/"+b.Name+"/"+httpbinding.EscapePath(key, false), bytes.NewReader(data))
		request.Header.Set("X-Amz-Content-Sha256", "UNSIGNED-PAYLOAD")
		_ = signer.SignHTTP(tb.Context(), aws.Credentials{AccessKeyID: user, SecretAccessKey: password}, request, "UNSIGNED-PAYLOAD", "s3", "eu-north-1", time.Now())
		response, err := http.DefaultClient.Do(request)
		if err == nil && response.Body.Close() == nil && response.StatusCode != http.StatusOK {
			tb.Errorf("storing %s: %s", key, response.Status)
		}
		return err
	}
	b.Put(tb, "", "")
	return b
}

// olderVersion asks for a version of the API that Azurite knows.
type olderVersion struct{}

func (olderVersion) Do(request *policy.Request) (*http.Response, error) {
	request.Raw().Header["x-ms-version"] = []string{"2023-11-03"}
	return request.Next()
}

// Azurite sets the connection string.
func Azurite(tb testing.TB) *Bucket {
	tb.Helper()
	b, server, user, password := start(tb, "SQLPARITY_TEST_AZURITE")
	tb.Setenv("AZURE_STORAGE_CONNECTION_STRING", "AccountName="+user+";AccountKey="+password+";BlobEndpoint="+b.Endpoint)
	key, _ := container.NewSharedKeyCredential(user, password)
	client, err := container.NewClientWithSharedKeyCredential(server.String()+"/"+b.Name, key,
		&container.ClientOptions{ClientOptions: azcore.ClientOptions{PerCallPolicies: []policy.Policy{olderVersion{}}}})
	if err == nil {
		_, err = client.Create(tb.Context(), nil)
	}
	if err != nil {
		tb.Fatal(err)
	}
	signed, _ := sas.BlobSignatureValues{Version: "2023-11-03", ContainerName: b.Name, Permissions: "rl", ExpiryTime: time.Now().Add(time.Hour)}.SignWithSharedKey(key)
	b.Signature = signed.Encode()
	b.put = func(key string, data []byte) error {
		_, err := client.NewBlockBlobClient(key).UploadBuffer(tb.Context(), data, nil)
		return err
	}
	return b
}

// Put stores an object.
func (b *Bucket) Put(tb testing.TB, key, text string) {
	tb.Helper()
	if err := b.put(key, []byte(text)); err != nil {
		tb.Error(err)
	}
}

// Copy stores the files of a folder below a key.
func (b *Bucket) Copy(tb testing.TB, key string, folder fs.FS) {
	tb.Helper()
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(folder, name)
			b.Put(tb, path.Join(key, name), string(data))
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
}

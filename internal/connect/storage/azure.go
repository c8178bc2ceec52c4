package storage

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/fault"
)

// blobAPI reads through the Blob API, which Data Lake Storage and OneLake have too.
type blobAPI struct {
	account
	client *container.Client
	tokens *azure.Tokens
	token  azure.TokenRequest
}

// openBlobs fills in the account of an address that names none.
func openBlobs(ctx context.Context, at *origin, options Options) (api, error) {
	found, err := accountOf(*at)
	if err != nil {
		return nil, err
	}
	at.account = found.name
	b := &blobAPI{account: found, tokens: options.Tokens, token: azure.TokenRequest{Resource: azure.Storage, Tenant: options.Tenant}}
	address, own, err := found.url(at.container)
	if err != nil {
		return nil, err
	}
	client, err := newClient(options, own)
	if err != nil {
		return nil, err
	}
	settings := &container.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: client, Retry: policy.RetryOptions{MaxRetries: -1}, PerCallPolicies: []policy.Policy{b},
	}}
	if found.usesToken() {
		// The Azure CLI may take longer than a request is given.
		if _, err := b.tokens.Get(ctx, b.token); err != nil {
			return nil, err
		}
	}
	if found.key == "" {
		b.client, err = container.NewClientWithNoCredential(address, settings)
		return b, err
	}
	key, err := container.NewSharedKeyCredential(found.name, found.key)
	if err != nil || found.name == "" {
		return nil, fault.New(fault.Usage, "the account key in %s is not in Base64, or comes without the account's name; copy it again", found.source)
	}
	b.client, err = container.NewClientWithSharedKeyCredential(address, key, settings)
	return b, err
}

// Do completes each request. It asks for the token each time, so a run can outlast one.
func (b *blobAPI) Do(request *policy.Request) (*http.Response, error) {
	raw := request.Raw()
	// The library's own version is newer than emulators know, and it escapes the slashes of a key.
	raw.Header["x-ms-version"] = []string{"2023-11-03"}
	raw.URL.RawPath = strings.ReplaceAll(raw.URL.RawPath, "%2F", "/")
	if b.usesToken() {
		token, err := b.tokens.Get(raw.Context(), b.token)
		if err != nil {
			return nil, err
		}
		raw.Header.Set("Authorization", "Bearer "+token)
	}
	return request.Next()
}

func (b *blobAPI) list(ctx context.Context, prefix, marker string) (objects []Object, next string, err error) {
	options := &container.ListBlobsHierarchyOptions{}
	if prefix != "" {
		options.Prefix = &prefix
	}
	if marker != "" {
		options.Marker = &marker
	}
	page, err := b.client.NewListBlobsHierarchyPager("/", options).NextPage(ctx)
	if err != nil {
		return nil, "", asRefusal(err)
	}
	if page.Segment == nil {
		return nil, "", errStrange
	}
	for _, item := range page.Segment.BlobItems {
		about := valueOf(item.Properties)
		objects = append(objects, Object{
			Name: valueOf(item.Name), Folder: valueOf(about.ResourceType) == "directory",
			Size: valueOf(about.ContentLength), Modified: valueOf(about.LastModified), Version: string(valueOf(about.ETag)),
		})
	}
	for _, folder := range page.Segment.BlobPrefixes {
		objects = append(objects, Object{Name: valueOf(folder.Name), Folder: true})
	}
	return objects, valueOf(page.NextMarker), nil
}

func (b *blobAPI) get(ctx context.Context, key, version string, offset, count int64) (response *http.Response, err error) {
	options := &blob.DownloadStreamOptions{Range: blob.HTTPRange{Offset: offset, Count: count}}
	if version != "" {
		options.AccessConditions = &blob.AccessConditions{ModifiedAccessConditions: &blob.ModifiedAccessConditions{IfMatch: new(azcore.ETag(`"` + version + `"`))}}
	}
	_, err = b.client.NewBlobClient(key).DownloadStream(policy.WithCaptureResponse(ctx, &response), options)
	return response, asRefusal(err)
}

func (b *blobAPI) advice() fault.Message {
	if !b.usesToken() {
		return fault.Text("check that the key or SAS in %s is right and unexpired, and may read and list", b.source)
	}
	role := "the role Storage Blob Data Reader"
	if b.name == "" {
		role = "the ReadAll permission on the item or the workspace's Contributor role"
	}
	return fault.Text("the token, from %s, the AZURE_ variables or else the Azure CLI, must be unexpired and for %s, and its owner needs %s", b.token.Holder(), azure.Storage.URL(), role)
}

func asRefusal(err error) error {
	if refused, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return newRefusal(refused.RawResponse, refused.ErrorCode)
	}
	return err
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

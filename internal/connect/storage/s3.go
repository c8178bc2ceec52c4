package storage

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/encoding/httpbinding"
	"github.com/aws/smithy-go/logging"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// s3API has AWS's library find the settings and sign. Its client for S3 would double the cost of building, for two requests.
type s3API struct {
	bucket string
	// endpoint is nil for AWS itself, and credentials if none could be had.
	endpoint    *url.URL
	credentials aws.CredentialsProvider
	region      atomic.Value
	signer      *v4.Signer
	client      *http.Client
}

var (
	regionName = regexp.MustCompile(`^[\w-]+$`)
	hostLabel  = regexp.MustCompile(`^[a-z0-9-]+$`)
)

func openS3(ctx context.Context, at origin, options Options) (api, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(at.profile), config.WithLogger(logging.Nop{}))
	if _, unknown := errors.AsType[config.SharedConfigProfileNotExistError](err); unknown {
		return nil, fault.New(fault.Usage, "there is no such AWS profile; check AWS_PROFILE, or the name before the @, against 'aws configure list-profiles'")
	}
	region := cmp.Or(settings.Region, "us-east-1")
	if err != nil || !regionName.MatchString(region) {
		return nil, fault.New(fault.Usage, "the AWS settings are not valid; check the AWS_ variables and the profile with 'aws configure list'")
	}
	s := &s3API{bucket: at.container, signer: v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })}
	s.region.Store(region)
	if endpoint := endpointOf(ctx, settings); endpoint != "" {
		if s.endpoint, err = parseEndpoint(endpoint, "AWS_ENDPOINT_URL or the AWS profile"); err != nil {
			return nil, err
		}
	}
	// A public bucket needs none.
	if _, err := settings.Credentials.Retrieve(ctx); err == nil {
		s.credentials = settings.Credentials
	}
	options.CAFile = cmp.Or(options.CAFile, os.Getenv("AWS_CA_BUNDLE"))
	s.client, err = newClient(options, s.endpoint != nil)
	return s, err
}

// endpointOf goes by AWS's order: a variable before the profile, and in each S3's own endpoint before that of all services.
func endpointOf(ctx context.Context, settings aws.Config) string {
	for _, source := range settings.ConfigSources {
		var own, general string
		var ignored *bool
		switch source := source.(type) {
		case config.EnvConfig:
			own, _, _ = source.GetServiceBaseEndpoint(ctx, "S3")
			general, ignored = source.BaseEndpoint, source.IgnoreConfiguredEndpoints
		case config.SharedConfig:
			own, _, _ = source.GetServiceBaseEndpoint(ctx, "S3")
			general, ignored = source.BaseEndpoint, source.IgnoreConfiguredEndpoints
		}
		if aws.ToBool(ignored) {
			break
		}
		if endpoint := cmp.Or(own, general); endpoint != "" {
			return endpoint
		}
	}
	return ""
}

// root is the bucket's URL. Its name goes in the path, except where AWS can take it in the host, or the user asks for that.
func (s *s3API) root(region string) string {
	host := "s3." + region + ".amazonaws.com"
	if strings.HasPrefix(region, "cn-") {
		host += ".cn"
	}
	switch {
	case s.endpoint != nil && strings.EqualFold(os.Getenv("AWS_VIRTUAL_HOSTED_STYLE_REQUEST"), "true"):
		// The variable is that of delta-rs, whose endpoint has the bucket already.
		return s.endpoint.Scheme + "://" + s.bucket + "." + strings.TrimPrefix(s.endpoint.Host, s.bucket+".") + s.endpoint.Path
	case s.endpoint != nil:
		return s.endpoint.String() + "/" + s.bucket
	case hostLabel.MatchString(s.bucket):
		return "https://" + s.bucket + "." + host
	}
	return "https://" + host + "/" + s.bucket
}

// send asks once more if the bucket turns out to be in another region.
func (s *s3API) send(ctx context.Context, target string, header http.Header) (*http.Response, error) {
	for moved := false; ; moved = true {
		region, _ := s.region.Load().(string)
		response, err := s.sendTo(ctx, region, target, header)
		if err != nil || response.StatusCode == http.StatusOK || response.StatusCode == http.StatusPartialContent {
			return response, err
		}
		var answer struct{ Code, Region string }
		_ = xml.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&answer)
		discard(response.Body)
		actual := cmp.Or(response.Header.Get("X-Amz-Bucket-Region"), answer.Region)
		if moved || actual == region || !regionName.MatchString(actual) {
			return nil, newRefusal(response, answer.Code)
		}
		s.region.Store(actual)
	}
}

func (s *s3API) sendTo(ctx context.Context, region, target string, header http.Header) (*http.Response, error) {
	const hashOfNothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.root(region)+target, nil)
	if err != nil {
		return nil, errStrange
	}
	if request.Header = header.Clone(); s.credentials != nil {
		request.Header.Set("X-Amz-Content-Sha256", hashOfNothing)
		credentials, err := s.credentials.Retrieve(ctx)
		if err != nil || s.signer.SignHTTP(ctx, credentials, request, hashOfNothing, "s3", region, time.Now()) != nil {
			return nil, fault.New(fault.ConnectionFailed, "the AWS credentials ran out, and could not be renewed; sign in again")
		}
	}
	return s.client.Do(request)
}

func (s *s3API) list(ctx context.Context, prefix, marker string) (objects []Object, next string, err error) {
	query := url.Values{"list-type": {"2"}, "delimiter": {"/"}, "encoding-type": {"url"}, "prefix": {prefix}}
	if marker != "" {
		query.Set("continuation-token", marker)
	}
	response, err := s.send(ctx, "/?"+strings.ReplaceAll(query.Encode(), "+", "%20"), http.Header{})
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	var page struct {
		XMLName                             xml.Name `xml:"ListBucketResult"`
		IsTruncated                         bool
		NextContinuationToken, EncodingType string
		Folders                             []string `xml:"CommonPrefixes>Prefix"`
		Contents                            []struct {
			Key, ETag    string
			Size         int64
			LastModified time.Time
		}
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 64<<20))
	if err != nil {
		return nil, "", err
	}
	if xml.Unmarshal(body, &page) != nil || page.IsTruncated && page.NextContinuationToken == "" {
		return nil, "", errStrange
	}
	for _, file := range page.Contents {
		objects = append(objects, Object{Name: file.Key, Size: file.Size, Modified: file.LastModified, Version: file.ETag})
	}
	for _, folder := range page.Folders {
		objects = append(objects, Object{Name: folder, Folder: true})
	}
	for i := 0; i < len(objects) && page.EncodingType == "url"; i++ {
		objects[i].Name = unescaped(strings.ReplaceAll(objects[i].Name, "+", " "))
	}
	if page.IsTruncated {
		next = page.NextContinuationToken
	}
	return objects, next, nil
}

func (s *s3API) get(ctx context.Context, key, version string, offset, count int64) (*http.Response, error) {
	header := http.Header{}
	if version != "" {
		header.Set("If-Match", `"`+version+`"`)
	}
	if count > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+count-1))
	}
	return s.send(ctx, "/"+httpbinding.EscapePath(key, false), header)
}

func (s *s3API) advice() fault.Message {
	if s.credentials == nil {
		return fault.Text("no AWS credentials could be had, so set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or run 'aws sso login'")
	}
	return fault.Text("check that the AWS credentials are right and unexpired, and allow s3:GetObject and s3:ListBucket")
}

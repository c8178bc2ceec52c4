package storage

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"
)

// pieceSize is what one request asks for. A larger object comes in several at once.
var pieceSize int64 = 16 << 20

// download is one version of an object. The first answer settles its size, and the version if none was given.
type download struct {
	*Bucket
	key, version string
	size         int64
	to           io.WriterAt
}

// Stat returns an object's size and version. It asks for a byte, since an answer to HEAD does not say why it refuses.
func (b *Bucket) Stat(ctx context.Context, key string) (Object, error) {
	d := &download{Bucket: b, key: key, size: -1}
	err := b.retry(ctx, func(ctx context.Context, _ func()) error {
		body, _, err := d.open(ctx, 0, 1)
		if err == nil {
			discard(body)
		}
		return err
	})
	return Object{Size: d.size, Version: d.version}, d.worded(ctx, err)
}

// Download writes the whole of one version of an object, or fails. With no version it takes the one that it first meets.
// An error of the writer is returned as it is, if it is a *fault.Error.
func (b *Bucket) Download(ctx context.Context, key, version string, to io.WriterAt) error {
	d := &download{Bucket: b, key: key, version: version, size: -1, to: to}
	next, err := d.piece(ctx, 0)
	if err == nil {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(Parallel)
		for offset := next; offset < d.size && ctx.Err() == nil; offset += pieceSize {
			group.Go(func() error {
				_, err := d.piece(ctx, offset)
				return err
			})
		}
		err = group.Wait()
	}
	return d.worded(ctx, err)
}

func (d *download) worded(ctx context.Context, err error) error {
	switch {
	case !isMissing(err):
		return d.failure(ctx, "fetch", d.key, err)
	case d.version != "":
		return d.failure(ctx, "fetch", d.key, errChanged)
	}
	return fs.ErrNotExist
}

// piece goes on from where an attempt broke off. It returns where it ended.
func (d *download) piece(ctx context.Context, offset int64) (int64, error) {
	end := offset + pieceSize
	err := d.retry(ctx, func(ctx context.Context, alive func()) error {
		body, until, err := d.open(ctx, offset, end-offset)
		if err != nil {
			return err
		}
		defer discard(body)
		end = max(end, until)
		written, err := io.CopyN(io.NewOffsetWriter(d.to, offset), watched{body, alive}, until-offset)
		if offset += written; err == nil && offset < min(end, d.size) {
			return io.ErrUnexpectedEOF
		}
		return err
	})
	return offset, err
}

// open checks that an answer has the bytes and the version that were asked for, since a service may ignore either.
func (d *download) open(ctx context.Context, offset, count int64) (body io.ReadCloser, until int64, err error) {
	response, err := d.api.get(ctx, d.key, d.version, offset, count)
	if statusOf(err) == http.StatusRequestedRangeNotSatisfiable && offset == 0 {
		// An empty object has no first byte.
		response, err = d.api.get(ctx, d.key, d.version, 0, 0)
	}
	if err != nil {
		return nil, 0, err
	}
	first, last, size := int64(0), response.ContentLength-1, response.ContentLength
	if response.StatusCode == http.StatusPartialContent && size != 0 {
		_, err = fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size)
	}
	switch version := strings.Trim(response.Header.Get("ETag"), `"`); {
	case err != nil, version == "", size < 0, last >= size, last < first && size > 0:
		err = errStrange
	case d.version != "" && version != d.version, d.size >= 0 && size != d.size:
		err = errChanged
	case first != offset:
		err = errStrange
	case d.size < 0:
		d.version, d.size = version, size
	}
	if err != nil {
		discard(response.Body)
	}
	return response.Body, last + 1, err
}

// watched tells of each byte that arrives.
type watched struct {
	io.Reader
	alive func()
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if n > 0 {
		w.alive()
	}
	return n, err
}

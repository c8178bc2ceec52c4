package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/dustin/go-humanize"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/fileio/tempdir"
)

// mostUploadBytes bounds the files of one request together.
const mostUploadBytes = 500_000_000

// uploadPaths take a POST whose parts are files that stand for the sides.
var uploadPaths = []string{"/api/table_diff", "/api/table_diff/view", "/api/table_diff/export", "/api/table_diff/repair", "/api/columns"}

// uploadParts are the parameters that a file may stand for.
var uploadParts = []string{"source", "target", "table"}

// isUpload reports whether a request may have a body. Only on loopback is the sender's disk the server's own.
func (s *Server) isUpload(r *http.Request) bool {
	return s.loopback && r.Method == http.MethodPost && slices.Contains(uploadPaths, r.URL.Path) && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/form-data")
}

// isProxied reports whether a request's headers say that it was passed on, so that its sender may be on any machine.
func isProxied(header func(name string) string) bool {
	return header("Forwarded")+header("X-Forwarded-For") != ""
}

type uploadKey string

// uploaded returns the path of the file that came for a parameter, if one did.
func uploaded(ctx context.Context, parameter string) string {
	path, _ := ctx.Value(uploadKey(parameter)).(string)
	return path
}

// receive keeps a request's files in a private folder, until it is answered.
func (s *Server) receive(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	if !s.isUpload(r) {
		next(ctx)
		return
	}
	if isProxied(ctx.Header) {
		s.refuse(w, fault.New(fault.Forbidden, "the server takes no files through a proxy; put them in the folder that it serves"))
		return
	}
	dir, err := tempdir.New()
	if err != nil {
		s.refuse(w, atomicfile.Unwritable(os.TempDir(), err))
		return
	}
	defer dir.Remove()
	// A client that stops sending must not keep its turn.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(s.options.Limits.Timeout))
	r.Body = http.MaxBytesReader(w, r.Body, mostUploadBytes)
	paths, err := saveParts(r, dir.Path)
	if err != nil {
		s.refuse(w, err)
		return
	}
	_ = control.SetReadDeadline(time.Time{})
	for parameter, path := range paths {
		ctx = huma.WithValue(ctx, uploadKey(parameter), path)
	}
	next(ctx)
}

// saveParts names each file after its parameter, so that no name of the client's is a path.
func saveParts(r *http.Request, dir string) (map[string]string, error) {
	tooLarge := fault.New(fault.Usage, "the files are over %s together, which is the limit; serve their folder with --files", humanize.Bytes(mostUploadBytes))
	if r.ContentLength > mostUploadBytes {
		return nil, tooLarge
	}
	paths := map[string]string{}
	parts, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err != nil {
			break
		}
		parameter := part.FormName()
		if !slices.Contains(uploadParts, parameter) || paths[parameter] != "" || !r.URL.Query().Has(parameter) {
			return nil, fault.New(fault.Usage, "a part of the body stands for no side; name it source or target, and give the file's name in that parameter")
		}
		paths[parameter] = filepath.Join(dir, parameter+dataExtension.FindString(r.URL.Query().Get(parameter)))
		err = save(paths[parameter], part)
	}
	if _, isOver := errors.AsType[*http.MaxBytesError](err); isOver {
		return nil, tooLarge
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return nil, atomicfile.Unwritable(dir, err)
	}
	if err != io.EOF { //nolint:errorlint // A body that is cut short gives a wrapped EOF.
		return nil, fault.New(fault.Usage, "the files did not arrive whole; send them again")
	}
	return paths, nil
}

// dataExtension keeps what tells a file's format.
var dataExtension = regexp.MustCompile(`(?i)\.[a-z]{1,8}(\.gz)?$`)

func save(path string, content io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Close())
}

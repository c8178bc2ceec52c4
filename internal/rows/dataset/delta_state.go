package dataset

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// action is a line of a commit, or a row of a checkpoint, with only what a reader of rows needs.
type action struct {
	Add        *fileAction     `json:"add"`
	Remove     *fileAction     `json:"remove"`
	Metadata   *metadataAction `json:"metaData"`
	Protocol   *protocolAction `json:"protocol"`
	Sidecar    *fileAction     `json:"sidecar"`
	CommitInfo json.RawMessage `json:"commitInfo"`
}

type fileAction struct {
	Path            string            `json:"path"`
	PartitionValues map[string]string `json:"partitionValues"`
	DeletionVector  *vector           `json:"deletionVector"`
}

type metadataAction struct {
	Format           struct{ Provider string }
	SchemaString     string
	PartitionColumns []string
	Configuration    map[string]string
}

type protocolAction struct {
	MinReaderVersion int
	ReaderFeatures   []string
}

// partitionValue is empty for NULL.
func (f *fileAction) partitionValue(column string) string {
	if text, found := f.PartitionValues[column]; found {
		return text
	}
	for name, text := range f.PartitionValues {
		if strings.EqualFold(name, column) {
			return text
		}
	}
	return ""
}

// state is a table after some commits.
type state struct {
	table    Place
	protocol *protocolAction
	metadata *metadataAction
	// files are by their paths in the store.
	files map[string]*fileAction
}

// apply takes one commit. Its actions have no order, and it may remove a file and add it with another deletion vector.
func (s *state) apply(actions []action) {
	for _, a := range actions {
		if a.Remove == nil {
			continue
		}
		at := s.table.resolve(a.Remove.Path)
		if file := s.files[at]; file != nil && file.DeletionVector.id() == a.Remove.DeletionVector.id() {
			delete(s.files, at)
		}
	}
	for _, a := range actions {
		if s.protocol, s.metadata = cmp.Or(a.Protocol, s.protocol), cmp.Or(a.Metadata, s.metadata); a.Add != nil {
			s.files[s.table.resolve(a.Add.Path)] = a.Add
		}
	}
}

// elsewhere starts what resolve gives for an address in another store. No path has it.
const elsewhere = "\x00"

var absoluteAddress = regexp.MustCompile(`^(/|[A-Za-z][A-Za-z0-9+.-]*:/)`)

// resolve turns an address in the log, which is escaped as a URI is, into a path in the store.
func (p Place) resolve(address string) string {
	if !absoluteAddress.MatchString(address) {
		return path.Join(p.Path, unescaped(address))
	}
	if parsed, err := url.Parse(address); err == nil {
		if at, ok := p.Store.Path(parsed); ok {
			return at
		}
	}
	return elsewhere + address
}

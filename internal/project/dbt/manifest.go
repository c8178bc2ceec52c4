// Package dbt reads a dbt project: its manifests, what changed between two of them, each model's keys, whether it was
// built, and the profile that says where.
package dbt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
)

// Manifest is the part of manifest.json that a comparison needs.
type Manifest struct {
	Metadata metadata `json:"metadata"`
	// Nodes also gets all that the other maps hold, but for macros.
	Nodes          map[string]*Node `json:"nodes"`
	Sources        map[string]*Node `json:"sources"`
	Functions      map[string]*Node `json:"functions"`
	Exposures      map[string]*Node `json:"exposures"`
	Metrics        map[string]*Node `json:"metrics"`
	SemanticModels map[string]*Node `json:"semantic_models"`
	Macros         map[string]Node  `json:"macros"`

	path string
}

type metadata struct {
	Version    string `json:"dbt_version"`
	Invocation string `json:"invocation_id"`
	Project    string `json:"project_name"`
}

// Node is a model, a seed, a snapshot, a source, a test, a macro, an exposure or any other resource.
type Node struct {
	Type    string   `json:"resource_type"`
	Name    string   `json:"name"`
	Package string   `json:"package_name"`
	FQN     []string `json:"fqn"`
	Tags    names    `json:"tags"`
	// File is from the package's folder, Path from that of the node's kind, and Patch is the YAML that describes it.
	File  string `json:"original_file_path"`
	Path  string `json:"path"`
	Patch string `json:"patch_path"`

	Database string `json:"database"`
	Schema   string `json:"schema"`
	Alias    string `json:"alias"`

	Code     string `json:"raw_code"`
	MacroSQL string `json:"macro_sql"`
	Checksum struct {
		Name     string `json:"name"`
		Checksum string `json:"checksum"`
	} `json:"checksum"`
	DependsOn struct {
		Nodes  []string `json:"nodes"`
		Macros []string `json:"macros"`
	} `json:"depends_on"`
	Config           config         `json:"config"`
	UnrenderedConfig map[string]any `json:"unrendered_config"`

	Description string `json:"description"`
	Columns     map[string]struct {
		Description string       `json:"description"`
		Constraints []constraint `json:"constraints"`
	} `json:"columns"`
	Constraints []constraint `json:"constraints"`
	Contract    struct {
		Enforced bool   `json:"enforced"`
		Checksum string `json:"checksum"`
	} `json:"contract"`
	// A version is a number or text.
	Version       any    `json:"version"`
	LatestVersion any    `json:"latest_version"`
	Access        string `json:"access"`
	Deprecation   string `json:"deprecation_date"`

	sourceFields
	testFields
	exposureFields
}

type config struct {
	Materialized string `json:"materialized"`
	UniqueKey    names  `json:"unique_key"`
	Where        string `json:"where"`
	PersistDocs  struct {
		Relation any `json:"relation"`
		Columns  any `json:"columns"`
	} `json:"persist_docs"`
	SnapshotColumns struct {
		ValidFrom string `json:"dbt_valid_from"`
	} `json:"snapshot_meta_column_names"`
}

type sourceFields struct {
	Source           string `json:"source_name"`
	Identifier       string `json:"identifier"`
	UnrenderedSchema string `json:"unrendered_schema"`
	External         any    `json:"external"`
}

type exposureFields struct {
	Use   string `json:"type"`
	Owner struct {
		Name string `json:"name"`
	} `json:"owner"`
}

// names is a list of texts, or one. Anything else is none, since users may put any value there.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil && one != "" {
		*n = names{one}
	} else if json.Unmarshal(data, (*[]string)(n)) != nil {
		*n = nil
	}
	return nil
}

// IsModel reports whether the node has a table or view that dbt builds.
func (n *Node) IsModel() bool {
	return n != nil && slices.Contains([]string{"model", "seed", "snapshot"}, n.Type) && n.Config.Materialized != "ephemeral"
}

// Title is the name as dbt prints it.
func (n *Node) Title() string {
	if n.Version != nil && n.Version != "" {
		return fmt.Sprintf("%s.v%v", n.Name, n.Version)
	}
	return n.Name
}

// Relation is the database, the schema and the table.
func (n *Node) Relation() []string { return []string{n.Database, n.Schema, cmp.Or(n.Alias, n.Name)} }

const mostManifestBytes = 1 << 30

// readJSON reads one of dbt's artifacts. Its error is the cause alone.
func readJSON(path string, into any) (cause string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return fault.FileCause(err)
	case !info.Mode().IsRegular():
		return "it is not a regular file"
	case info.Size() > mostManifestBytes:
		return "it is over 1 GB, which is the limit"
	}
	data, err := os.ReadFile(path)
	var text string
	if err == nil {
		text, err = charset.Decode(data)
	}
	if err != nil {
		return fault.FileCause(err)
	}
	err = json.Unmarshal([]byte(text), into)
	if wrong, isType := errors.AsType[*json.UnmarshalTypeError](err); isType {
		return fmt.Sprintf("the value that ends at byte %d is not of the type that dbt writes", wrong.Offset)
	} else if err != nil {
		return "it is not JSON, or is cut short"
	}
	return ""
}

// ReadManifest reads one. hint is the next step if it cannot.
func ReadManifest(path string, hint fault.Message) (*Manifest, error) {
	m := &Manifest{path: path}
	cause := readJSON(path, m)
	if cause == "" && m.Nodes == nil {
		cause = "it has no nodes, so it is not a manifest"
	}
	if cause != "" {
		return nil, fault.New(fault.StateUnreadable, "cannot read %s: %s; %s", path, cause, hint)
	}
	for _, others := range []map[string]*Node{m.Sources, m.Functions, m.Exposures, m.Metrics, m.SemanticModels} {
		maps.Copy(m.Nodes, others)
	}
	maps.DeleteFunc(m.Nodes, func(_ string, n *Node) bool { return n == nil })
	for id, node := range m.Nodes {
		kind, _, _ := strings.Cut(id, ".")
		node.Type = cmp.Or(node.Type, kind)
		// dbt writes the separator of the system that it ran on.
		node.File, node.Path = strings.ReplaceAll(node.File, `\`, "/"), strings.ReplaceAll(node.Path, `\`, "/")
	}
	return m, nil
}

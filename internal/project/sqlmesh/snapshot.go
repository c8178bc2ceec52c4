package sqlmesh

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/project/lineage"
	"github.com/sqlparity/sqlparity/internal/rows"
)

type reference struct {
	Name string `json:"name"`
}

// Snapshot is one version of a model.
type Snapshot struct {
	// Name is "catalog"."schema"."table".
	Name        string `json:"name"`
	Fingerprint struct {
		Data           string `json:"data_hash"`
		Metadata       string `json:"metadata_hash"`
		ParentData     string `json:"parent_data_hash"`
		ParentMetadata string `json:"parent_metadata_hash"`
	} `json:"fingerprint"`
	Version          string      `json:"version"`
	DevVersion       string      `json:"dev_version"`
	DevSuffix        string      `json:"dev_table_suffix"`
	PhysicalSchema   string      `json:"physical_schema"`
	NamingConvention string      `json:"table_naming_convention"`
	VirtualMode      string      `json:"virtual_environment_mode"`
	ForwardOnly      bool        `json:"forward_only"`
	ChangeCategory   int         `json:"change_category"`
	Kind             string      `json:"kind_name"`
	NodeType         string      `json:"node_type"`
	Parents          []reference `json:"parents"`
}

// Parts returns the model's catalog, which may be empty, its schema and its table.
func (s Snapshot) Parts() []string {
	parts, valid := rows.ParseTableName(s.Name)
	if !valid {
		return nil
	}
	return slices.Concat([]string{"", "default"}[:3-len(parts)], parts)
}

// ParentNames returns the models that this one reads.
func (s Snapshot) ParentNames() (names []string) {
	for _, parent := range s.Parents {
		names = append(names, parent.Name)
	}
	return names
}

func (s Snapshot) identifier() string {
	f := s.Fingerprint
	return fmt.Sprint(crc32.ChecksumIEEE([]byte(strings.Join([]string{f.Data, f.Metadata, f.ParentData, f.ParentMetadata}, ";"))))
}

func (s Snapshot) forwardOnly() bool {
	const forwardOnlyCategory = 3
	return s.ForwardOnly || s.ChangeCategory == forwardOnlyCategory
}

// SharesData reports whether two snapshots of a model read one physical table.
// A forward-only change keeps its version, but is previewed in a table of its own.
func (s Snapshot) SharesData(other Snapshot) bool {
	return s.Fingerprint == other.Fingerprint || s.Version == other.Version && !s.forwardOnly() && !other.forwardOnly()
}

var unsafeInName = regexp.MustCompile(`[^a-zA-Z0-9_]`)

// PhysicalTable returns the parts of the name of the table that holds a snapshot's rows.
// Deployed says whether production has this same snapshot.
func (s Snapshot) PhysicalTable(deployed bool) []string {
	parts := s.Parts()
	if deployed && s.VirtualMode == "dev_only" {
		return parts
	}
	version := s.Version
	if !deployed && (s.forwardOnly() || s.VirtualMode == "dev_only") {
		version = cmp.Or(s.DevVersion, version) + "__" + cmp.Or(s.DevSuffix, "dev")
	}
	table := unsafeInName.ReplaceAllString(parts[2], "_") + "__" + version
	if s.NamingConvention != "table_only" {
		table = unsafeInName.ReplaceAllString(parts[1], "_") + "__" + table
	}
	if s.NamingConvention == "hash_md5" {
		sum := md5.Sum([]byte(Spell([]string{parts[0], s.PhysicalSchema, table})))
		_, suffix, _ := strings.Cut(version, "__")
		table = strings.TrimSuffix(fmt.Sprintf("sqlmesh_md5__%x__%s", sum, suffix), "__")
	}
	return []string{parts[0], s.PhysicalSchema, table}
}

// Spell writes the parts of a name as SQLMesh shows them.
func Spell(parts []string) string {
	if parts[0] == "" {
		parts = parts[1:]
	}
	return rows.JoinNames(parts, ".")
}

// HasTable reports whether SQLMesh builds a table or a view for the model.
func (s Snapshot) HasTable() bool { return s.Kind != "EXTERNAL" && s.Kind != "EMBEDDED" }

// ChangesTo says what differs in a later snapshot of the model, if the two have tables of their own.
func (s Snapshot) ChangesTo(later Snapshot) []string {
	switch {
	case s.SharesData(later):
		return nil
	case s.Fingerprint.Data != later.Fingerprint.Data:
		return []string{"code"}
	case s.Fingerprint.ParentData != later.Fingerprint.ParentData:
		return []string{lineage.Upstream}
	}
	return []string{"config"}
}

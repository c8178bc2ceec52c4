// Package config reads sqlparity.yaml.
package config

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/charset"
	"github.com/sqlparity/sqlparity/internal/option"
)

// DefaultName is looked for in the working directory.
const DefaultName = "sqlparity.yaml"

// Version is the format version that this build reads.
const Version = 1

// File is the content of sqlparity.yaml. Its zero value stands for no file.
type File struct {
	Version int `yaml:"version"`
	// Encoding is that of data files and scripts with no byte order mark, where none is given.
	Encoding string `yaml:"encoding"`
	// Connections maps a name to a database, with ${VAR} for secrets. See Connection.
	Connections  map[string]string      `yaml:"connections"`
	Environments map[string]Environment `yaml:"environments"`
	// Models is keyed by a model's or a plain table's name.
	Models map[string]Model `yaml:"models"`
	Schema Schema           `yaml:"schema"`

	path string
}

// Path is where the file was read from. Relative paths in it start from that folder.
func (f *File) Path() string { return f.path }

// Environment says where an environment keeps its models.
type Environment struct {
	Connection string `yaml:"connection"`
	// Table is a pattern for a model's table, such as "{schema}_dev.{table}".
	Table string `yaml:"table"`
}

// Model holds the defaults for comparing one model or table.
type Model struct {
	// Target is the table's name in the target of data-diff.
	Target string `yaml:"target,omitempty"`
	Key    List   `yaml:"key,omitempty,flow"`
	NoKey  bool   `yaml:"no_key,omitempty"`
	// SourceWhere and TargetWhere replace Where for one side.
	Where         string `yaml:"where,omitempty"`
	SourceWhere   string `yaml:"source_where,omitempty"`
	TargetWhere   string `yaml:"target_where,omitempty"`
	IgnoreColumns List   `yaml:"ignore_columns,omitempty,flow"`
	Decimals      *int   `yaml:"decimals,omitempty"`
	// Tolerances maps a column to an amount such as 0.01 or 0.5%.
	Tolerances map[string]string `yaml:"tolerances,omitempty"`
	Rules      Rules             `yaml:"rules,omitempty"`
	// MapColumns is last, since a draft's suggestions go on from it.
	MapColumns map[string]string `yaml:"map_columns,omitempty"`
}

// Schema holds defaults for the flags of diff and compare.
type Schema struct {
	Schemas            List              `yaml:"schemas"`
	ExcludeSchemas     List              `yaml:"exclude_schemas"`
	Include            List              `yaml:"include"`
	Exclude            List              `yaml:"exclude"`
	Full               bool              `yaml:"full"`
	Permissions        bool              `yaml:"permissions"`
	Renames            Renames           `yaml:"renames"`
	Encoding           string            `yaml:"encoding"`
	TargetKind         string            `yaml:"target_kind"`
	MapDatabases       map[string]string `yaml:"map_databases"`
	Vars               map[string]string `yaml:"vars"`
	RebuildTablesIn    List              `yaml:"rebuild_tables_in"`
	IgnoreColumnOrder  bool              `yaml:"ignore_column_order"`
	FailOnDiff         bool              `yaml:"fail_on_diff"`
	FailOnDestructive  bool              `yaml:"fail_on_destructive"`
	FailOnBroken       bool              `yaml:"fail_on_broken"`
	FailOnConflict     bool              `yaml:"fail_on_conflict"`
	AllowIncomplete    bool              `yaml:"allow_incomplete"`
	PreviewAlterColumn bool              `yaml:"preview_alter_column"`
	SkipDeployScripts  bool              `yaml:"skip_deploy_scripts"`
	FailOn             List              `yaml:"fail_on"`
	Approved           []Approval        `yaml:"approved"`
	// Backfill maps schema.table.column to an expression.
	Backfill map[string]string `yaml:"backfill"`
}

// Approval accepts the change that has a fingerprint.
type Approval struct {
	Fingerprint string `yaml:"fingerprint"`
	Reason      string `yaml:"reason"`
}

// HasSchema reports whether anything is set under schema.
func (f *File) HasSchema() bool { return !reflect.ValueOf(f.Schema).IsZero() }

const maxBytes = 4 << 20

var plainName = regexp.MustCompile(`(?i)^([a-z]:)?[^:@=;]*\.ya?ml$`)

// readBounded takes a pipe too, and so cannot ask for the size.
func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// Load reads the file at path. With no path it reads DefaultName, which need not exist.
func Load(path string) (*File, error) {
	optional := path == ""
	if optional {
		path = DefaultName
	}
	data, err := readBounded(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return &File{}, nil
	}
	if err != nil {
		// Any other text may be a connection in the wrong place, however malformed.
		if _, missing := os.Lstat(path); missing != nil && (!plainName.MatchString(path) || fault.LooksLikeConnection(path)) {
			path = "(hidden)"
		}
		return nil, fault.New(fault.ConfigInvalid, "cannot read %s: %s; check %s", path, fault.FileCause(err), option.Config)
	}
	if len(data) > maxBytes {
		return nil, fault.New(fault.ConfigInvalid, "%s is over %d MB, which is the limit; check %s", path, maxBytes>>20, option.Config)
	}
	text, err := charset.Decode(data)
	if err != nil {
		return nil, fault.New(fault.ConfigInvalid, "%s: %s; save it as UTF-8", path, fault.FileCause(err))
	}
	file := &File{path: path}
	if problem := file.parse(text); problem != "" {
		return nil, fault.New(fault.ConfigInvalid, "%s: %s", path, problem)
	}
	return file, nil
}

// Find returns the key of a map that a name means, preferring the exact spelling.
func Find[V any](entries map[string]V, name string) (string, bool) {
	if _, found := entries[name]; found {
		return name, true
	}
	var keys []string
	for key := range entries {
		if strings.EqualFold(key, name) {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return "", false
	}
	return slices.Min(keys), true
}

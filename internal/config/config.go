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
	Version      int                    `yaml:"version" doc:"The version of this format"`
	Encoding     string                 `yaml:"encoding" doc:"The encoding of data files and scripts that have no byte order mark"`
	Connections  map[string]string      `yaml:"connections" doc:"Names for databases. Keep passwords in ${VARIABLES}"`
	Environments map[string]Environment `yaml:"environments" doc:"Where each environment keeps its models"`
	Models       map[string]Model       `yaml:"models" doc:"Settings for comparing rows, by the name of a model, table or file"`
	Schema       Schema                 `yaml:"schema" doc:"Defaults for diff, compare and check"`

	path string
}

// Path is where the file was read from. Relative paths in it start from that folder.
func (f *File) Path() string { return f.path }

// Environment says where an environment keeps its models.
type Environment struct {
	Connection string `yaml:"connection" doc:"One of the names under connections"`
	Table      string `yaml:"table" doc:"A pattern for a model's table, such as {schema}_dev.{table}"`
}

// Model holds the defaults for comparing one model or table.
type Model struct {
	Target        string            `yaml:"target,omitempty" doc:"The table's name in the target of data-diff"`
	Key           List              `yaml:"key,omitempty,flow" doc:"The columns that pair rows"`
	NoKey         bool              `yaml:"no_key,omitempty" doc:"Compare whole rows, and look for no key"`
	Where         string            `yaml:"where,omitempty" doc:"A condition for the rows to compare"`
	SourceWhere   string            `yaml:"source_where,omitempty" doc:"Replaces where for the source"`
	TargetWhere   string            `yaml:"target_where,omitempty" doc:"Replaces where for the target"`
	IgnoreColumns List              `yaml:"ignore_columns,omitempty,flow" doc:"The columns to leave out"`
	Decimals      *int              `yaml:"decimals,omitempty" doc:"Round numbers to so many places"`
	Tolerances    map[string]string `yaml:"tolerances,omitempty" doc:"An amount such as 0.01 or 0.5% for each column, or for * as all"`
	Rules         Rules             `yaml:"rules,omitempty" doc:"Known differences to accept, such as trim or round:2, as a list or by column"`
	// MapColumns is last, since a draft's suggestions go on from it.
	MapColumns map[string]string `yaml:"map_columns,omitempty" doc:"The target's name for a column of the source"`
}

// Schema holds defaults for the flags of diff and compare.
type Schema struct {
	Schemas            List              `yaml:"schemas" doc:"Compare only these schemas"`
	ExcludeSchemas     List              `yaml:"exclude_schemas" doc:"Leave out these schemas"`
	Include            List              `yaml:"include" doc:"Compare only the objects that match these patterns"`
	Exclude            List              `yaml:"exclude" doc:"Leave out the objects that match these patterns"`
	Full               bool              `yaml:"full" doc:"Also compare keys, checks, defaults, indexes and more"`
	Permissions        bool              `yaml:"permissions" doc:"Also compare users, roles and permissions"`
	Renames            Renames           `yaml:"renames" doc:"Old names with their new ones, or a list of OLD=NEW"`
	Encoding           string            `yaml:"encoding" doc:"The encoding of scripts that have no byte order mark"`
	TargetKind         string            `yaml:"target_kind" doc:"The kind of server that the script is for"`
	MapDatabases       map[string]string `yaml:"map_databases" doc:"The target's name for a database that the source names"`
	Vars               map[string]string `yaml:"vars" doc:"Values for $(NAME) in files"`
	RebuildTablesIn    List              `yaml:"rebuild_tables_in" doc:"The schemas whose changed tables are dropped and made again"`
	IgnoreColumnOrder  bool              `yaml:"ignore_column_order" doc:"Take the order of columns for no difference"`
	FailOnDiff         bool              `yaml:"fail_on_diff" doc:"Exit 2 if anything differs"`
	FailOnDestructive  bool              `yaml:"fail_on_destructive" doc:"Exit 3 for a destructive change that is not approved"`
	FailOnBroken       bool              `yaml:"fail_on_broken" doc:"Exit 4 if a change breaks a module"`
	FailOnConflict     bool              `yaml:"fail_on_conflict" doc:"Exit 5 if both sides changed one thing since the base"`
	AllowIncomplete    bool              `yaml:"allow_incomplete" doc:"Do not fail for what could not be read"`
	PreviewAlterColumn bool              `yaml:"preview_alter_column" doc:"Use ALTER COLUMN on a Warehouse, where it is a preview"`
	SkipDeployScripts  bool              `yaml:"skip_deploy_scripts" doc:"Leave a project's pre- and post-deployment scripts out"`
	FailOn             List              `yaml:"fail_on" doc:"Exit 3 for a change with one of these hazards, unless it is approved"`
	Approved           []Approval        `yaml:"approved" doc:"The changes that pass the gate"`
	Backfill           map[string]string `yaml:"backfill" doc:"An expression that fills each schema.table.column"`
}

// Approval accepts the change that has a fingerprint.
type Approval struct {
	Fingerprint string `yaml:"fingerprint" doc:"The change's fingerprint, as the report gives it"`
	Reason      string `yaml:"reason" doc:"Why it is accepted"`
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

package dataset

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// deltaLog is the listing of a table's log.
type deltaLog struct {
	table   Place
	commits map[int64]Entry
	// checkpoints has the files of one whole checkpoint for each version that has any.
	checkpoints map[int64][]string
	latest      int64
}

// logName matches a commit, and a checkpoint that is single, one part of several, or named by a UUID.
var logName = regexp.MustCompile(`^\.(?:(json)|checkpoint\.(?:parquet|\d{10}\.(\d{10})\.parquet|[[:xdigit:]-]{36}\.(?:json|parquet)))$`)

// compaction matches the summary of several commits, which is read only for the last version that it names.
var compaction = regexp.MustCompile(`^\.(\d{20})\.compacted\.json$`)

const versionDigits = 20

func listLog(ctx context.Context, table Place) (*deltaLog, error) {
	entries, err := table.Join(logFolder).list(ctx)
	if err != nil {
		return nil, err
	}
	log := &deltaLog{table: table, commits: make(map[int64]Entry, len(entries)), checkpoints: map[int64][]string{}, latest: -1}
	parts := map[string][]string{}
	for _, entry := range entries {
		if entry.Name == "_last_checkpoint" {
			log.latest = max(log.latest, log.lastCheckpoint(ctx, entry))
		}
		digits := entry.Name[:min(versionDigits, len(entry.Name))]
		number, err := strconv.ParseUint(digits, 10, 63)
		version, rest := int64(number), entry.Name[len(digits):]
		if span := compaction.FindStringSubmatch(rest); span != nil {
			last, _ := strconv.ParseInt(span[1], 10, 64)
			log.latest = max(log.latest, last)
		}
		switch name := logName.FindStringSubmatch(rest); {
		case err != nil || name == nil && rest != ".crc":
			continue
		case name == nil:
		case name[1] != "":
			log.commits[version] = entry
		case entry.Size == 0:
		case name[2] == "":
			log.checkpoints[version] = []string{entry.Name}
		default:
			// A writer may have failed before the last part.
			whole := digits + name[2]
			if parts[whole] = append(parts[whole], entry.Name); fmt.Sprintf("%010d", len(parts[whole])) == name[2] {
				log.checkpoints[version] = parts[whole]
			}
		}
		// Any trace of a version shows that it was committed, so that a copy that lacks it is not taken for the table.
		log.latest = max(log.latest, version)
	}
	if log.latest < 0 {
		return nil, table.unreadable("its %s has no commit; check that the table was written or copied in full", logFolder)
	}
	return log, nil
}

// lastCheckpoint is the version that the hint names, or -1. Writers may leave the hint damaged.
func (l *deltaLog) lastCheckpoint(ctx context.Context, hint Entry) int64 {
	named := struct{ Version int64 }{-1}
	data, _ := l.file(hint.Name).read(ctx)
	_ = json.Unmarshal(data, &named)
	return named.Version
}

func (l *deltaLog) file(name string) Place { return l.table.Join(logFolder + "/" + name) }

// start returns the checkpoint from which commits lead to a version, or -1 for none. It fails if a commit is missing.
func (l *deltaLog) start(version int64) (int64, error) {
	at := version
	for ; at >= 0 && l.checkpoints[at] == nil; at-- {
		if _, found := l.commits[at]; found {
			continue
		}
		if version < l.earliest() {
			return 0, fault.New(fault.TableMissing, "the log of %s no longer has version %d; choose one from %d to %d", l.table.Name, version, l.earliest(), l.latest)
		}
		return 0, l.table.unreadable("its log lacks the commit of version %d; check that the table was copied in full", at)
	}
	return at, nil
}

// earliest is the first version that needs no earlier one.
func (l *deltaLog) earliest() int64 {
	if _, found := l.commits[0]; found || len(l.checkpoints) == 0 {
		return 0
	}
	return slices.Min(slices.Collect(maps.Keys(l.checkpoints)))
}

// replay returns the table's state at a version.
func (l *deltaLog) replay(ctx context.Context, version int64, options Options) (*state, error) {
	start, err := l.start(version)
	if err != nil {
		return nil, err
	}
	s := &state{table: l.table, files: map[string]*fileAction{}}
	if start >= 0 {
		if err := l.readCheckpoint(ctx, s, l.checkpoints[start], options); err != nil {
			return nil, err
		}
	}
	// Commits are read ahead so many at a time.
	const batch, readers = 512, 16
	for next := start + 1; next <= version; next += batch {
		commits := make([][]action, min(batch, version-next+1))
		failures := make([]error, len(commits))
		var group sync.WaitGroup
		for reader := range readers {
			group.Go(func() {
				for i := reader; i < len(commits); i += readers {
					commits[i], failures[i] = l.readJSON(ctx, l.commits[next+int64(i)].Name)
				}
			})
		}
		group.Wait()
		if err := cmp.Or(failures...); err != nil {
			return nil, err
		}
		for _, commit := range commits {
			s.apply(commit)
		}
	}
	return s, nil
}

func (l *deltaLog) readJSON(ctx context.Context, name string) (actions []action, err error) {
	data, err := l.file(name).read(ctx)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var next action
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF) && len(actions) > 0:
			return actions, nil
		case err != nil:
			return nil, l.damaged(name)
		}
		actions = append(actions, next)
	}
}

func (l *deltaLog) damaged(name string) error {
	return l.table.unreadable("%s/%s is damaged or cut short; run again once it is written, or restore it", logFolder, name)
}

// checkpointColumns are the parts of a checkpoint that an action has.
var checkpointColumns = map[string]string{
	"add": `STRUCT(path VARCHAR, partitionValues MAP(VARCHAR, VARCHAR),
		deletionVector STRUCT(storageType VARCHAR, pathOrInlineDv VARCHAR, "offset" BIGINT, sizeInBytes BIGINT, cardinality BIGINT))`,
	"metaData": "STRUCT(format STRUCT(provider VARCHAR), schemaString VARCHAR, partitionColumns VARCHAR[], configuration MAP(VARCHAR, VARCHAR))",
	"protocol": "STRUCT(minReaderVersion BIGINT, readerFeatures VARCHAR[])",
	"sidecar":  "STRUCT(path VARCHAR)",
}

// readCheckpoint also reads the sidecars, in which a checkpoint may keep its files.
func (l *deltaLog) readCheckpoint(ctx context.Context, s *state, names []string, options Options) (err error) {
	var actions []action
	var paths, sidecars []string
	for _, name := range names {
		paths = append(paths, l.file(name).Path)
	}
	if path.Ext(names[0]) == ".json" {
		actions, err = l.readJSON(ctx, names[0])
	} else {
		actions, err = l.readParquet(ctx, names[0], paths, options)
	}
	for _, a := range actions {
		if a.Sidecar != nil {
			// They are always in this folder, whatever their address says.
			sidecars = append(sidecars, l.file("_sidecars/"+path.Base(unescaped(a.Sidecar.Path))).Path)
		}
	}
	if s.apply(actions); err == nil && sidecars != nil {
		actions, err = l.readParquet(ctx, "_sidecars", sidecars, options)
		s.apply(actions)
	}
	return err
}

func (l *deltaLog) readParquet(ctx context.Context, name string, paths []string, options Options) ([]action, error) {
	paths, err := l.table.local(ctx, paths, "check that the table was copied in full")
	if err != nil {
		return nil, err
	}
	objects, err := options.ReadParquet(ctx, paths, checkpointColumns)
	if fault.Is(err, fault.FileUnreadable) {
		return nil, l.damaged(name)
	}
	actions := make([]action, len(objects))
	for i, object := range objects {
		if json.Unmarshal([]byte(object), &actions[i]) != nil {
			return nil, l.damaged(name)
		}
	}
	return actions, err
}

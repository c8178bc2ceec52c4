package dataset

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/exact"
)

// versionAsOf reads a version, a count of versions back from the latest, or a time. It gives the latest for no text.
func (l *deltaLog) versionAsOf(ctx context.Context, text string, given option.Option) (int64, error) {
	if text == "" {
		return l.latest, nil
	}
	if version, err := strconv.ParseInt(text, 10, 64); err == nil {
		if version < 0 {
			version += l.latest
		}
		if version < 0 || version > l.latest {
			return 0, fault.New(fault.TableMissing, "%s has no version %s; give %s from %d to %d", l.table.Name, text, given, l.earliest(), l.latest)
		}
		return version, nil
	}
	moment, ok := exact.ParseMoment(text)
	if !ok {
		return 0, CheckAsOf(text, given)
	}
	// Commits that came before the first checkpoint may be left, and the commit of a checkpoint may be gone.
	versions := slices.DeleteFunc(slices.Sorted(maps.Keys(l.commits)), func(v int64) bool { return v < l.earliest() })
	var failure error
	var next time.Time
	count := sort.Search(len(versions), func(i int) bool {
		at, err := l.timeOf(ctx, versions[i])
		if failure = cmp.Or(failure, err); at.After(moment.Time) {
			next = at
		}
		return at.After(moment.Time)
	})
	switch {
	case failure != nil:
		return 0, failure
	case len(versions) == 0:
		return 0, l.table.unreadable("its log has no commit that tells a time; give %s a version", given)
	case count == 0:
		return 0, fault.New(fault.TableMissing, "%s has no version as early as %s; the first in its log is %d, of %s", l.table.Name, text, versions[0], next.UTC().Format(time.RFC3339Nano))
	case count == len(versions):
		return l.latest, nil
	}
	// If commits are missing in between, this fails on them.
	return versions[count] - 1, nil
}

// CheckAsOf refuses text that is neither a version nor a time.
func CheckAsOf(text string, given option.Option) error {
	_, err := strconv.ParseInt(text, 10, 64)
	if _, isTime := exact.ParseMoment(text); text == "" || err == nil || isTime {
		return nil
	}
	return fault.New(fault.Usage, "%s is %q; give a version such as 12, -1 for the one before the latest, or a time such as 2026-01-31T22:00Z", given, text)
}

// timeOf is the in-commit timestamp if there is one. Else the protocol goes by when the commit's file
// was written, but copying a table makes that later, so the commit's own note holds where it is earlier.
func (l *deltaLog) timeOf(ctx context.Context, version int64) (time.Time, error) {
	actions, err := l.readJSON(ctx, l.commits[version].Name)
	written := l.commits[version].Modified.Truncate(time.Millisecond)
	for _, a := range actions {
		// A writer may put anything there.
		var info struct{ Timestamp, InCommitTimestamp int64 }
		_ = json.Unmarshal(a.CommitInfo, &info)
		if info.InCommitTimestamp != 0 {
			return time.UnixMilli(info.InCommitTimestamp), nil
		}
		if noted := time.UnixMilli(info.Timestamp); info.Timestamp != 0 && noted.Before(written) {
			written = noted
		}
	}
	return written, err
}

// CreatedAfter reports whether a folder is a Delta table whose first commit came after the time that asOf gives.
func (p Place) CreatedAfter(ctx context.Context, asOf string) bool {
	moment, isTime := exact.ParseMoment(asOf)
	if !isTime {
		return false
	}
	log, err := listLog(ctx, p)
	if err != nil || log.commits[0].Name == "" {
		return false
	}
	created, err := log.timeOf(ctx, 0)
	return err == nil && created.After(moment.Time)
}

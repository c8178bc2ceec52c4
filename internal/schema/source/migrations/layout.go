package migrations

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// layout is what the names of a folder's scripts say.
type layout struct {
	flyway bool
	// run lists the scripts that build a new database, in order.
	run []string
	// last is the one that the next follows.
	last string
	// skipped are undo scripts and the like. strays have names that Flyway does not know.
	skipped, strays []string
}

var (
	versioned  = regexp.MustCompile(`^([VUB])(\d+(?:[._]\d+)*)(?:__.*)?\.(?i:sql)$`)
	repeatable = regexp.MustCompile(`^R__(.*)\.(?i:sql)$`)
	callback   = regexp.MustCompile(`^(?:(?:before|after)[A-Z][A-Za-z]+|createSchema)(?:__.*)?\.(?i:sql)$`)
	// A dated or numbered name has a prefix, the date or number, and a separator.
	dated    = regexp.MustCompile(`^([A-Za-z]*_?)((?:19|20)\d\d[-_.]?[01]\d[-_.]?\d(?:\d*(?:[-_.T]\d+)*))(\D.*)$`)
	numbered = regexp.MustCompile(`^([A-Za-z]*[-_ ]?)(\d+)(\D.*)$`)
)

// version is a Flyway version's parts, without leading zeros or trailing zero parts.
type version []string

func versionOf(file string) version {
	parts := strings.FieldsFunc(versioned.FindStringSubmatch(path.Base(file))[2], func(r rune) bool { return r == '.' || r == '_' })
	for i := range parts {
		parts[i] = strings.TrimLeft(parts[i], "0")
	}
	for len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return parts
}

func (v version) compare(other version) int {
	return slices.CompareFunc(v, other, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
}

// arrange orders the scripts as Flyway would if any has a name of its, and otherwise as DbUp would.
func arrange(files []string) (layout, error) {
	if !slices.ContainsFunc(files, isFlyway) {
		// DbUp names a script by its path with dots, and sorts the names by code point.
		var l layout
		for _, file := range slices.SortedFunc(slices.Values(files), func(a, b string) int { return strings.Compare(dbUpName(a), dbUpName(b)) }) {
			if strings.HasSuffix(strings.ToLower(file), ".down.sql") {
				l.skipped = append(l.skipped, file)
			} else if l.run = append(l.run, file); numbered.MatchString(path.Base(file)) {
				l.last = file
			}
		}
		return l, nil
	}
	l := layout{flyway: true}
	var ordered, repeated, before, after []string
	for _, file := range files {
		name := path.Base(file)
		event, _, _ := strings.Cut(strings.TrimSuffix(name, path.Ext(name)), "__")
		switch {
		case versioned.MatchString(name) && name[0] != 'U':
			ordered = append(ordered, file)
		case repeatable.MatchString(name):
			repeated = append(repeated, file)
		case event == "beforeMigrate", event == "beforeEachMigrate":
			before = append(before, file)
		case event == "afterMigrate", event == "afterMigrateApplied", event == "afterEachMigrate":
			after = append(after, file)
		case versioned.MatchString(name), callback.MatchString(name):
			l.skipped = append(l.skipped, file)
		default:
			l.strays = append(l.strays, file)
		}
	}
	ordered, err := l.byVersion(ordered)
	slices.SortStableFunc(repeated, func(a, b string) int { return strings.Compare(description(a), description(b)) })
	l.run = slices.Concat(before, ordered, repeated, after)
	return l, err
}

func isFlyway(file string) bool {
	name := path.Base(file)
	return strings.Contains(name, "__") && (versioned.MatchString(name) && name[0] != 'U' || repeatable.MatchString(name))
}

func dbUpName(file string) string { return strings.ReplaceAll(file, "/", ".") }

func description(file string) string {
	return strings.ReplaceAll(repeatable.FindStringSubmatch(path.Base(file))[1], "_", " ")
}

// byVersion sorts versioned scripts. A new database starts at the latest baseline, if there is one.
func (l *layout) byVersion(files []string) ([]string, error) {
	versions := make(map[string]version, len(files))
	for _, file := range files {
		versions[file] = versionOf(file)
	}
	// A baseline takes the place of the V of its version, so it comes after.
	order := func(a, b string) int {
		return cmp.Or(versions[a].compare(versions[b]), cmp.Compare(path.Base(b)[0], path.Base(a)[0]))
	}
	slices.SortStableFunc(files, order)
	start := 0
	for i, file := range files {
		if i > 0 && order(files[i-1], file) == 0 {
			return nil, fault.New(fault.SideInvalid, "the migrations %s and %s have the same version, which Flyway refuses; renumber one, or give the folder of one database", files[i-1], file)
		}
		if l.last = file; path.Base(file)[0] == 'B' {
			start = i
		}
	}
	l.skipped = append(l.skipped, files[:start]...)
	return files[start:], nil
}

// Recognised reports whether the names leave no doubt. Declared schemas are numbered too, as 01_tables.sql or 010_tables.sql.
func Recognised(files []string) bool {
	var flyway, dates int
	var numbers []int
	hasVersion := false
	for i, file := range files {
		switch name := path.Base(file); {
		case !strings.ContainsAny(name, "0123456789") && !strings.HasPrefix(name, "R__") && !strings.HasPrefix(name, "after") && !strings.HasPrefix(name, "before"):
		case versioned.MatchString(name), repeatable.MatchString(name), callback.MatchString(name):
			flyway++
			hasVersion = hasVersion || isFlyway(name)
		case dates < i && len(numbers) < i: // Dates and numbers count only if every file has one.
		case dated.MatchString(name) && plainPrefix(dated.FindStringSubmatch(name)[1]):
			dates++
		case path.Dir(file) == path.Dir(files[0]):
			if parts := numbered.FindStringSubmatch(name); parts != nil && plainPrefix(parts[1]) && len(parts[2]) >= 3 {
				n, _ := strconv.Atoi(parts[2])
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	counted := len(numbers) > 0 && len(numbers) == len(files) && numbers[len(numbers)-1] <= 2*len(numbers)
	return hasVersion && 2*flyway > len(files) || dates > 0 && dates == len(files) || counted && !allMatch(namedByKind, files)
}

// namedByKind matches a part of a declared schema, such as 002_views.sql.
var namedByKind = regexp.MustCompile(`(?i)\d(?:[-_. ]*(?:create|and|database|schemas?|types|sequences|tables|foreign|keys|constraints|indexes|views|functions|stored|` +
	`procedures|procs|triggers|synonyms|roles|users|security|grants|permissions|seeds?|data|teardown|cleanup))+\.sql$`)

func allMatch(pattern *regexp.Regexp, files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return !pattern.MatchString(file) })
}

func plainPrefix(prefix string) bool {
	return slices.Contains([]string{"", "script", "migration"}, strings.ToLower(strings.TrimRight(prefix, "-_ ")))
}

// outOfOrder finds two neighbours that DbUp runs against the order of their numbers, as it does 10 and 2.
func (l layout) outOfOrder() (first, second string) {
	previous := -1
	for i, file := range l.run {
		n := -1
		if parts := numbered.FindStringSubmatch(path.Base(file)); parts != nil {
			n, _ = strconv.Atoi(parts[2])
		}
		if n >= 0 && n < previous && path.Dir(file) == path.Dir(l.run[i-1]) {
			return l.run[i-1], file
		}
		previous = n
	}
	return "", ""
}

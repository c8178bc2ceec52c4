// Package workspace opens what a side names: a schema, a database, a table or a data file.
// The tables in engines.go and schema.go list what it can open.
package workspace

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/connect/azure"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
)

// DefaultConnectTimeout lets a paused serverless database wake, which takes about a minute.
const DefaultConnectTimeout = 90 * time.Second

// Options say what names can refer to, and how servers are reached. The zero value is ready.
type Options struct {
	// Config has named connections, environments and the defaults of models. It may be nil.
	Config *config.File
	// StateDB is the path or connection that holds SQLMesh's state, if it is kept apart.
	StateDB string
	// MemoryLimit is a size such as 2GB, or empty for the engine's own limit.
	MemoryLimit string

	ConnectTimeout, QueryTimeout     time.Duration
	ReadOnlyIntent, TrustCertificate bool
	CAFile                           string
	// Identity holds for a side that has none of its own.
	Identity Identity

	// Served, if set, is all that may be read, and requests are not trusted.
	Served *Served
	// Namer words the options that messages mention.
	Namer fault.Namer
}

// Identity says which tokens a live side uses. Empty fields take the defaults.
type Identity struct {
	TokenVariable, FabricTokenVariable, Tenant string

	login azure.Login
}

// WithLogin adds the sign-in of a project's profile.
func WithLogin(i Identity, login azure.Login) Identity {
	i.login = login
	return i
}

func (i Identity) or(shared Identity) Identity {
	return Identity{cmp.Or(i.TokenVariable, shared.TokenVariable), cmp.Or(i.FabricTokenVariable, shared.FabricTokenVariable), cmp.Or(i.Tenant, shared.Tenant, i.login.Tenant), i.login}
}

// Workspace is what all requests share. It holds no file and no connection open.
type Workspace struct {
	Options
	// Close stops the engine that a served workspace starts ahead of each request.
	Close func()

	// connections keeps those that a server drops from Config, so that no other database is taken for one.
	connections map[string]string
	tokens      *azure.Tokens
	openEngine  compare.Opener
	memoryLimit int64
}

// Open checks the options.
func Open(options Options) (w Workspace, err error) {
	options.Config, options.ConnectTimeout = cmp.Or(options.Config, &config.File{}), cmp.Or(options.ConnectTimeout, DefaultConnectTimeout)
	w = Workspace{Options: options, connections: options.Config.Connections, tokens: &azure.Tokens{}}
	w.openEngine, w.Close = compare.NewOpener(options.Served != nil)
	w.memoryLimit, err = parseMemoryLimit(options.MemoryLimit)
	return w, err
}

var memorySize = regexp.MustCompile(`^(\d{1,12}(?:\.\d+)?) ?([KMGT])(I?)B?$`)

// parseMemoryLimit returns bytes, or 0 for no limit of the user's.
func parseMemoryLimit(text string) (int64, error) {
	const least, most = 1e6, 1e18
	if text == "" {
		return 0, nil
	}
	if parts := memorySize.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))); parts != nil {
		size, _ := strconv.ParseFloat(parts[1], 64)
		step := 1000.0
		if parts[3] != "" {
			step = 1024
		}
		if size *= math.Pow(step, float64(strings.Index("KMGT", parts[2])+1)); size >= least && size <= most {
			return int64(size), nil
		}
	}
	return 0, fault.New(fault.Usage, "%s %s is not a size of 1MB or more; write it like 500MB or 2GiB", option.MemoryLimit, fault.ScrubArguments(strconv.Quote(text), []string{text}))
}

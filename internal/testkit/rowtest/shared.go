//go:build cgo

package rowtest

import (
	"context"
	"errors"
	"log"
	"os"
	"sync"
	"testing"

	"github.com/sqlparity/sqlparity/internal/rows"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
)

var (
	shared      *duckdb.Engine
	sharedMutex sync.Mutex
)

// Main is a TestMain that starts one DuckDB for RunShared, since a start costs several times as much as a small comparison.
func Main(m *testing.M) {
	// This limit gives it one thread, so that none spins while it waits.
	var err error
	if shared, err = duckdb.Open(context.Background(), duckdb.Memory{Limit: 500 << 20}); err != nil {
		log.Fatal(err)
	}
	defer shared.Close()
	m.Run()
}

// RunShared is Run on the engine of Main. A request gets its own if it sets a limit, or if the tests are to be thorough.
func RunShared(ctx context.Context, r Request) (*rows.Result, error) {
	return WithShared(ctx, r, func(*compare.Diff) error { return nil })
}

// WithShared is With on the engine of Main.
func WithShared(ctx context.Context, r Request, use func(*compare.Diff) error) (*rows.Result, error) {
	if shared != nil && r.MemoryLimit == "" && os.Getenv("SQLPARITY_TEST_THOROUGH") == "" {
		sharedMutex.Lock()
		defer sharedMutex.Unlock()
		r.Engine = lent{shared}
	}
	return With(ctx, r, use)
}

// lent outlives a request, and the files of earlier ones.
type lent struct{ *duckdb.Engine }

func (lent) CheckUnchanged() error { return nil }

// Close only lets go of the databases and the work tables.
func (e lent) Close() {
	const work = duckdb.WorkCatalog
	_, closeErr := e.Tables(context.Background(), [2]duckdb.Side{}, [2]*rows.Table{}, rows.Options{})
	_, clearErr := e.Query(context.Background(), "ATTACH ':memory:' AS aside; USE aside; DETACH "+work+"; ATTACH ':memory:' AS "+work+"; USE "+work+"; DETACH aside")
	if err := errors.Join(closeErr, clearErr); err != nil {
		log.Fatal(err)
	}
}

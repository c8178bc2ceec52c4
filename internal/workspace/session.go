package workspace

import (
	"context"
	"sync"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows/compare"
	"github.com/sqlparity/sqlparity/internal/rows/dataset"
	"github.com/sqlparity/sqlparity/internal/rows/engine/duckdb"
	"github.com/sqlparity/sqlparity/internal/rows/engine/sqlite"
)

// Session is what one request has opened. It has an engine of its own, so that between requests no memory is held.
type Session struct {
	Workspace
	Engine *compare.Embedded
	// Progress, if set, is told what is being fetched.
	Progress func(step string)

	stores  []*store
	remotes []*dataset.Remote
	// found has what each address in storage names, by its text and the tenant.
	found     map[[2]string]stored
	reporting sync.Mutex
	// files are the data files that the request names.
	files []string
	// typed is text of the request that messages may quote.
	typed []string
}

// Session starts a request.
func (w Workspace) Session() *Session {
	engine := &compare.Embedded{Open: w.openEngine, Memory: duckdb.Memory{Limit: w.memoryLimit}, Confined: w.Served != nil}
	return &Session{Workspace: w, Engine: engine}
}

// Close ends the connections and the engine, and removes what was fetched. It may be called again.
func (s *Session) Close() {
	for _, db := range s.stores {
		if db.session != nil {
			db.session.Close()
			db.session = nil
		}
	}
	s.Engine.Close()
	for _, remote := range s.remotes {
		remote.Close()
	}
	s.remotes, s.found = nil, nil
}

// Next closes the session, and starts one that takes over its embedded engine where it can.
func (s *Session) Next(ctx context.Context) *Session {
	defer s.Close()
	next := s.Session()
	if s.Engine.Clear(ctx) {
		next.Engine, s.Engine = s.Engine, next.Engine
	}
	return next
}

// Inputs lists the files that the request reads, which no output may replace. A folder that is one table ends in a slash.
func (s *Session) Inputs() []string {
	paths := append([]string{s.Config.Path(), s.CAFile, s.StateDB}, s.files...)
	for _, db := range s.stores {
		// A SQLite database is a file too.
		paths = append(paths, sqlite.Path(db.at.Text()))
	}
	return paths
}

// Reads adds to the Inputs.
func (s *Session) Reads(paths ...string) { s.files = append(s.files, paths...) }

// Typed records text that is kept out of messages if it turns out to be a connection in the wrong place.
func (s *Session) Typed(texts ...string) { s.typed = append(s.typed, texts...) }

// Sentence words a message for the user.
func (s *Session) Sentence(message fault.Message) string {
	return fault.ScrubArguments(message.Render(s.Namer), s.typed)
}

// Failure words an error for the user.
func (s *Session) Failure(err error) *fault.Error {
	known := fault.From(err)
	return &fault.Error{State: known.State, Message: fault.Text("%s", s.Sentence(known.Message)), Choices: known.Choices}
}

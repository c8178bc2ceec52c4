package server

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"golang.org/x/sync/semaphore"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// gate bounds the requests that run, and those that wait.
type gate struct {
	running, admitted *semaphore.Weighted
	wait              time.Duration
}

func newGate(limits Limits) *gate {
	concurrent := int64(limits.Concurrent)
	return &gate{semaphore.NewWeighted(concurrent), semaphore.NewWeighted(concurrent + int64(limits.Queue)), limits.Wait}
}

// pass runs work in its turn, and reports whether it got one.
func (g *gate) pass(ctx context.Context, work func()) bool {
	if !g.admitted.TryAcquire(1) {
		return false
	}
	defer g.admitted.Release(1)
	ctx, cancel := context.WithTimeout(ctx, g.wait)
	defer cancel()
	if g.running.Acquire(ctx, 1) != nil {
		return false
	}
	defer g.running.Release(1)
	work()
	return true
}

// admit holds a turn until the answer is sent, since an answer takes memory or disk too.
func (s *Server) admit(ctx huma.Context, next func(huma.Context)) {
	if !s.gate.pass(ctx.Context(), func() { next(ctx) }) {
		_, w := humago.Unwrap(ctx)
		s.refuse(w, fault.New(fault.Busy, "the server is running as many comparisons as it may; try again in a moment"))
	}
}

package server

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/sqlparity/sqlparity/internal/fault"
)

// gate bounds the requests that run, and those that wait.
type gate struct {
	running, admitted chan struct{}
	wait              time.Duration
}

// lookUpLimits hold for what the page asks beside a comparison, which must not take that one's turn.
var lookUpLimits = Limits{Concurrent: 2, Queue: 32, Wait: time.Minute}

func newGate(limits Limits) *gate {
	return &gate{make(chan struct{}, limits.Concurrent), make(chan struct{}, limits.Concurrent+limits.Queue), limits.Wait}
}

// pass runs work in its turn, and reports whether it got one.
func (g *gate) pass(ctx context.Context, work func()) bool {
	select {
	case g.admitted <- struct{}{}:
		defer func() { <-g.admitted }()
	default:
		return false
	}
	select {
	case g.running <- struct{}{}:
		defer func() { <-g.running }()
		work()
		return true
	case <-time.After(g.wait):
	case <-ctx.Done():
	}
	return false
}

// admit holds a turn until the answer is sent, since an answer takes memory or disk too.
func (s *Server) admit(turns *gate) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		_, w := humago.Unwrap(ctx)
		work := func() {
			// A client that stops reading must not keep its turn. The slack lets a time-out be told.
			const slack = 5 * time.Second
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(2*s.options.Limits.Timeout + slack))
			next(ctx)
		}
		if !turns.pass(ctx.Context(), work) {
			s.refuse(w, fault.New(fault.Busy, "the server is running as many comparisons as it may; try again in a moment"))
		}
	}
}

package cli

import (
	"context"
	"time"
)

// promptly runs work that does not look for an interruption at every step, and gives up on it soon after one.
// The process is about to end then, so the work must be safe to kill.
func promptly[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	const patience = 300 * time.Millisecond
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	var late <-chan time.Time
	for interrupted := ctx.Done(); ; {
		select {
		case err := <-done:
			return result, err
		case <-interrupted:
			interrupted, late = nil, time.After(patience)
		case <-late:
			return none, ctx.Err()
		}
	}
}

package cli

import (
	"context"
	"errors"
	"testing"
)

func TestWorkThatIgnoresAnInterruptionIsGivenUp(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	if got, err := promptly(ctx, func() (int, error) { return 1, nil }); got != 1 || err != nil {
		t.Errorf("got %d and %v", got, err)
	}
	_, err := promptly(ctx, func() (int, error) {
		interrupt()
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

package rows

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestMeterTellsTheTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var line string
		options := Options{Progress: func(step string) { line = step }}
		counted, uncounted := options.Meter("fetching", 4000), options.Meter("counting keys", 0)
		time.Sleep(time.Minute)
		for want, step := range map[string]func(){
			"fetching: 1,000 of 4,000 rows, about 3m0s left": func() { counted.Add(1000) },
			"fetching: 5,000 rows":                           func() { counted.Set(5000, 4000) },
			"counting keys: 50%, about 1m0s left":            func() { uncounted.Share(0.5) },
		} {
			if step(); line != want {
				t.Errorf("got %q, want %q", line, want)
			}
		}
	})
}

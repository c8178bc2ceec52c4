package rows

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

// Meter reports how many of a step's rows are done, and the time left. Several goroutines may use it.
type Meter struct {
	options Options
	doing   string
	started time.Time
	total   int64
	done    atomic.Int64
}

// Meter starts a step over so many rows.
func (o Options) Meter(doing string, total int64) *Meter {
	o.Report(doing)
	return &Meter{options: Options{Progress: o.Progress}, doing: doing, started: time.Now(), total: total}
}

// Add counts a batch of rows as done.
func (m *Meter) Add(rows int64) { m.Set(m.done.Add(rows), m.total) }

// Share is for a step that knows only what part of it is done.
func (m *Meter) Share(done float64) {
	if m.total == 0 && done > 0 {
		m.options.Report(fmt.Sprintf("%s: %.0f%%, about %s left", m.doing, 100*done, m.left(done)))
	}
	m.Set(int64(done*float64(m.total)), m.total)
}

func (m *Meter) left(done float64) time.Duration {
	return max(time.Duration(float64(time.Since(m.started))*(1-done)/done).Round(time.Second), time.Second)
}

// Set is for a step that only learns its total as it goes. One that is too low gives no time.
func (m *Meter) Set(done, total int64) {
	switch {
	case m.options.Progress == nil || done <= 0:
	case done > total:
		m.options.Report(fmt.Sprintf("%s: %s rows", m.doing, humanize.Comma(done)))
	default:
		m.options.Report(fmt.Sprintf("%s: %s of %s rows, about %s left", m.doing, humanize.Comma(done), humanize.Comma(total), m.left(float64(done)/float64(total))))
	}
}

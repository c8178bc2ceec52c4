package repair

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/rows/engine"
)

// Options say how a script is printed.
type Options struct {
	// Source and Target are the labels of the sides.
	Source, Target string
	// RunHeld leaves the steps that can lose data uncommented.
	RunHeld bool
	Word    func(fault.Message) string
}

// printer writes a script, and keeps the first error.
type printer struct {
	*bufio.Writer
	Options
	err error
}

// text leaves an error for Flush to tell.
func (p *printer) text(text string) { _, _ = p.WriteString(text) }

// Write prints the script. The same comparison always gives the same text.
func (s *Script) Write(w io.Writer, with Options) (total Summary, _ error) {
	slices.SortFunc(s.parts, func(a, b *part) int { return cmp.Compare(a.number, b.number) })
	for _, p := range s.parts {
		total.Inserts, total.Updates, total.Deletes, total.LeftOut = total.Inserts+p.Inserts, total.Updates+p.Updates, total.Deletes+p.Deletes, total.LeftOut+p.LeftOut
		total.Warnings = append(total.Warnings, p.Warnings...)
	}
	total.Complete = len(s.gaps) == 0 && !slices.ContainsFunc(s.parts, func(p *part) bool { return p.partial })
	steps := order(s.parts)
	live := len(steps)
	if at := slices.IndexFunc(steps, func(s step) bool { return s.phase > linkingRows }); at >= 0 {
		live = at
	}
	if !with.RunHeld {
		total.Held = len(steps) - live
	}
	if len(steps) > 1 && steps[0].of.script.Begin == "" {
		total.Warnings = append(total.Warnings, fault.Text("the target has no transactions, so the repair script checks all rows first, and then each step commits by itself"))
	}
	p := &printer{Writer: bufio.NewWriterSize(w, 1<<16), Options: with}
	p.comment("", "Repair script: from "+with.Source+" to "+with.Target+". Written by sqlparity, which ran none of it.")
	p.comment("", "It "+total.Effect()+".")
	if !total.Complete {
		p.comment("", "PARTIAL: rows may still differ after all its steps have run. The notes say why.")
	}
	for _, gap := range s.gaps {
		p.comment("", "Note: "+gap+".")
	}
	for _, warning := range total.Warnings {
		p.comment("", "Note: "+with.Word(warning)+".")
	}
	if len(steps) > 0 {
		p.frame(steps, live)
	}
	return total, cmp.Or(p.err, p.Flush())
}

func (p *printer) frame(steps []step, live int) {
	script := steps[0].of.script
	p.comment("", "Run it with: "+script.Client)
	if script.Begin == "" {
		p.comment("", "If a row has changed since the comparison, it stops before its first change. A stop leaves work tables named sqlparity_*.")
		p.section(steps, live, func(s step) (from, to int64) { return s.start, s.changesAt })
		p.text("\n-- ======== All checks have passed\n")
		p.section(steps, live, func(s step) (from, to int64) { return s.changesAt, s.end })
		return
	}
	p.comment("", "It is one transaction. If a row has changed since the comparison, it stops and changes nothing.")
	p.text("\n" + script.Begin + "\n")
	p.section(steps, live, func(s step) (from, to int64) { return s.start, s.end })
	p.text("\n" + script.Commit + "\n")
	done := map[*part]bool{}
	for _, s := range steps {
		if script.ReseedsLast && s.of.reseed != "" && !done[s.of] {
			p.text(s.of.reseed + "\n")
		}
		done[s.of] = true
	}
}

func (p *printer) section(steps []step, live int, span func(step) (from, to int64)) {
	prefix := ""
	for i, s := range steps {
		if i == live {
			p.text("\n-- ============================== DESTRUCTIVE ==============================\n")
			if !p.RunHeld {
				prefix = "-- "
			}
			p.comment(prefix, "Each step below can lose data, or cannot run without one that can.")
			if !p.RunHeld {
				p.comment(prefix, p.Word(fault.Text("To run them, compare again with %s runnable, or remove the first \"-- \" of each line below.", option.Destructive)))
			}
		}
		p.text("\n")
		p.comment(prefix, s.title)
		from, to := span(s)
		p.err = cmp.Or(p.err, p.copyLines(s.of.path, from, to, prefix))
	}
}

// comment keeps a name or a value from ending the line, or from being read by sqlcmd.
func (p *printer) comment(prefix, text string) {
	text = strings.Map(func(r rune) rune {
		if engine.IsAwkward(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	p.text(prefix + "-- " + strings.ReplaceAll(text, "$(", "$ (") + "\n")
}

// copyLines needs no care for what a line holds: no literal spans two, and no name has a line break.
func (p *printer) copyLines(path string, from, to int64, prefix string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, from, to-from))
	for {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		p.text(prefix)
		p.text(line)
	}
}

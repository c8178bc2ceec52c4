package schemadiff

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/fileio/atomicfile"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema/script"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// The files that a schema comparison writes.
const (
	ReportFile   = "report.md"
	PageFile     = "report.html"
	ScriptFile   = "deploy.sql"
	RollbackFile = "rollback.sql"
	// ChecksFile is written when a step puts rows at risk, and SummaryFile for the GitHub format.
	ChecksFile  = "checks.sql"
	SummaryFile = "summary.md"

	previousRollbackFile = "rollback.previous.sql"
)

// Saved says where a comparison was written.
type Saved struct {
	Dir string
	// Kept has a sentence for each earlier file that was moved aside.
	Kept []string
	// Migration is the path of the migration that was written, if any.
	Migration string
}

// Renderings are the texts of a comparison for people. Summary is empty unless it was asked for.
type Renderings struct{ Report, Page, Summary string }

// fileSet is what one run puts into its folder, and the copies that it makes of what was there.
type fileSet struct {
	*Saved
	at            time.Time
	copies, files []atomicfile.File
	// unread is set if a file that would be replaced could not be looked at.
	unread error
}

// earlier returns the file that the folder has under a name. A link is not followed, as a copy would bring in what it leads to.
func (s *fileSet) earlier(name string) string {
	path := filepath.Join(s.Dir, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := os.ReadFile(path)
	if err != nil {
		s.unread = fault.New(fault.OutputUnwritable, "cannot tell whether %s was edited: %s; move it or choose another place", path, fault.FileCause(err))
	}
	return string(data)
}

// put writes a file, or with no text removes that of an earlier run. What a person wrote or edited is kept.
func (s *fileSet) put(name, text string) {
	old := s.earlier(name)
	if old != "" && !untouched(name, old) {
		if text == "" {
			return
		}
		ext := filepath.Ext(name)
		copied := fmt.Sprintf("%s.edited-%s-%.4x%s", strings.TrimSuffix(name, ext), s.at.Format("20060102T150405Z"), sha256.Sum256([]byte(old)), ext)
		s.copies = append(s.copies, atomicfile.File{Name: copied, Data: []byte(old)})
		why := " may hold somebody's work"
		if script.Generated(old) {
			why = " had been edited"
		}
		s.Kept = append(s.Kept, "The earlier "+name+why+", and is kept as "+copied+".")
	}
	if text != "" {
		s.files = append(s.files, atomicfile.File{Name: name, Data: []byte(text)})
	} else if old != "" {
		s.files = append(s.files, atomicfile.File{Name: name})
	}
}

// seal ends a file with a comment that holds its checksum. Scripts have theirs already.
func seal(name, text string) string {
	if text == "" {
		return ""
	}
	return text + lastLine(name, text)
}

func lastLine(name, text string) string {
	form := "<!-- sqlparity %.8x -->\n"
	if filepath.Ext(name) == ".sql" {
		form = "-- sqlparity %.8x\n"
	} else if name == PatchFile {
		form = "# sqlparity %.8x\n"
	}
	return fmt.Sprintf(form, sha256.Sum256([]byte(text)))
}

func untouched(name, text string) bool {
	last := strings.LastIndex(strings.TrimSuffix(text, "\n"), "\n") + 1
	return script.Untouched(text) || last > 0 && lastLine(name, text[:last]) == text[last:]
}

// Save writes the reports and the scripts into dir, or into the default folder if dir is empty.
func (c *Comparison) Save(dir string, rendered Renderings) (Saved, error) {
	saved := Saved{Dir: cmp.Or(dir, c.defaultDir)}
	if err := location.CheckOutput(option.Out, dir); err != nil {
		return saved, err
	}
	if c.anySide(func(side string) bool { return location.SameFile(saved.Dir, side) }) {
		return saved, fault.New(fault.Usage, "%s is one of the compared folders, where the script would be read as source next time; choose another", option.Out)
	}
	next, err := c.nextMigration(saved.Dir)
	if err != nil {
		return saved, err
	}
	err = atomicfile.Hold(saved.Dir, func(folder atomicfile.Folder) error {
		set := &fileSet{Saved: &saved, at: c.TakenAt}
		// The run that checks a deployment must not destroy the way back from it.
		if old := set.earlier(RollbackFile); old != c.Rollback.Text && script.Untouched(old) && script.Undoes(old) {
			set.put(previousRollbackFile, old)
			set.copies, set.files = append(set.copies, set.files...), nil
			set.Kept = append(set.Kept, "The earlier "+RollbackFile+" is kept as "+previousRollbackFile+".")
		}
		// In this order, a kill leaves no script without its way back.
		set.put(RollbackFile, c.Rollback.Text)
		set.put(ScriptFile, c.Script.Text)
		set.put(ChecksFile, seal(ChecksFile, c.Checks.Script(c.Result)))
		set.put(PatchFile, seal(PatchFile, c.patchText()))
		set.put(ReportFile, seal(ReportFile, rendered.Report))
		set.put(PageFile, seal(PageFile, rendered.Page))
		set.put(SummaryFile, seal(SummaryFile, rendered.Summary))
		if err := cmp.Or(set.unread, c.checkUnread(set)); err != nil {
			return err
		}
		return folder.Replace(set.copies, set.files)
	})
	if err == nil {
		err = next.save(&saved)
	}
	return saved, err
}

// checkUnread refuses to replace a file that the run read: its configuration, or a side's own script.
func (c *Comparison) checkUnread(set *fileSet) error {
	for _, file := range slices.Concat(set.copies, set.files) {
		path := filepath.Join(set.Dir, file.Name)
		ownScript := filepath.Ext(path) == ".sql" && set.earlier(file.Name) != "" && !workspace.IsGeneratedScript(path, os.ReadFile)
		if ownScript && c.anySide(func(side string) bool { return within(side, path) }) || location.SameFile(path, c.workspace.Config.Path()) {
			return fault.New(fault.Usage, "%s would overwrite %s, which is an input; choose another folder", option.Out, path)
		}
	}
	return nil
}

// anySide tests where each side's files are. Those of a project are in its folder.
func (c *Comparison) anySide(test func(path string) bool) bool {
	return slices.ContainsFunc([]*workspace.Schema{c.from, c.to, c.base}, func(side *workspace.Schema) bool {
		if side != nil && side.At.Kind == location.File && strings.EqualFold(filepath.Ext(side.Path), ".sqlproj") {
			return test(filepath.Dir(side.Path))
		}
		return side != nil && test(side.Path)
	})
}

func within(dir, path string) bool {
	absolute, _ := filepath.Abs(path)
	for ; absolute != filepath.Dir(absolute); absolute = filepath.Dir(absolute) {
		if location.SameFile(dir, absolute) {
			return true
		}
	}
	return false
}

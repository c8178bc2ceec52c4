package dbt

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project/profile"
)

// Options say where a project's files are. What is empty is found as dbt finds it.
type Options struct {
	// State is the folder that holds production's manifest.json, or that file.
	State                               string
	ProjectDir, ProfilesDir, TargetPath string
	// Target is the one that built the change, and ProdTarget the one through which production is read.
	Profile, Target, ProdTarget string
}

// Project is a dbt project that has been built, and the manifest of its production.
type Project struct {
	State, Current *Manifest
	Warnings       []fault.Message

	options                      Options
	dir, targetDir, profilesFile string
	// folders hold the models, macros, seeds and snapshots.
	folders []string
	env     profile.Environment
	results runResults
}

const projectFile, manifestFile = "dbt_project.yml", "manifest.json"

// Open reads the manifests.
func Open(o Options) (*Project, error) {
	if slices.ContainsFunc([]string{o.State, o.ProjectDir, o.ProfilesDir, o.TargetPath, o.Profile, o.Target, o.ProdTarget}, fault.LooksLikeConnection) {
		return nil, fault.New(fault.Usage, "a URL stands where a local folder or a name belongs; download production's manifest for %s, and give a database with %s", option.State, option.DB)
	}
	p := &Project{dir: cmp.Or(o.ProjectDir, os.Getenv("DBT_ENGINE_PROJECT_DIR"), os.Getenv("DBT_PROJECT_DIR"), nearestProject())}
	process, file, err := profile.ReadEnvironment(p.dir)
	if err != nil {
		return nil, err
	}
	maps.Copy(file, process)
	p.env = file
	for name, value := range map[string]*string{"STATE": &o.State, "PROFILES_DIR": &o.ProfilesDir, "TARGET_PATH": &o.TargetPath, "PROFILE": &o.Profile, "TARGET": &o.Target} {
		*value = cmp.Or(*value, p.env["DBT_ENGINE_"+name], p.env["DBT_"+name])
	}
	if p.options = o; o.State == "" || fault.LooksLikeConnection(o.State) {
		return nil, fault.New(fault.Usage, "there is no production manifest to compare with; give the folder that holds its manifest.json with %s", option.State)
	}
	if err := p.readProjectFile(); err != nil {
		return nil, err
	}
	return p, p.readArtifacts()
}

// nearestProject is the working directory, or the folder above it that holds a project.
func nearestProject() string {
	absolute, _ := os.Getwd()
	for dir := "."; absolute != filepath.Dir(absolute); dir, absolute = filepath.Join(dir, ".."), filepath.Dir(absolute) {
		if location.Exists(filepath.Join(dir, projectFile)) {
			return dir
		}
	}
	return "."
}

// inProject takes a relative path from the project's folder.
func (p *Project) inProject(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.dir, path)
}

// readProjectFile can do without one, as the options can say all that it does.
func (p *Project) readProjectFile() error {
	p.targetDir = p.inProject(cmp.Or(p.options.TargetPath, "target"))
	if !location.Exists(p.inProject(projectFile)) {
		return nil
	}
	settings, err := profile.ReadValues(p.inProject(projectFile), p.env)
	if err != nil {
		return err
	}
	if p.options.Profile == "" {
		p.options.Profile = settings.Text("profile")
	}
	p.targetDir = p.inProject(cmp.Or(p.options.TargetPath, settings.Text("target-path"), "target"))
	for _, kind := range []string{"model", "macro", "seed", "snapshot"} {
		listed := settings.Get(kind + "-paths")
		for _, folder := range listed.Items() {
			p.folders = append(p.folders, folder.Value())
		}
		if !listed.Exists() {
			p.folders = append(p.folders, kind+"s")
		}
	}
	return settings.Err()
}

func (p *Project) readArtifacts() (err error) {
	state, current := p.options.State, filepath.Join(p.targetDir, manifestFile)
	if filepath.Ext(state) != ".json" {
		state = filepath.Join(state, manifestFile)
	}
	// dbt takes it from the project's folder, and a shell completes it from this one.
	if location.Exists(p.inProject(state)) || !location.Exists(state) {
		state = p.inProject(state)
	}
	if location.SameFile(state, current) {
		return fault.New(fault.Usage, "%s is the folder that dbt writes to, so production's manifest has been replaced; keep a copy of it in another folder", option.State)
	}
	if p.Current, err = ReadManifest(current, fault.Text("run dbt build first, or name the project's folder with %s", option.ProjectDir)); err != nil {
		return err
	}
	if p.State, err = ReadManifest(state, fault.Text("give %s a folder with the manifest.json of production's last run", option.State)); err != nil {
		return err
	}
	if results := filepath.Join(p.targetDir, "run_results.json"); location.Exists(results) {
		if cause := readJSON(results, &p.results); cause != "" {
			return fault.New(fault.StateUnreadable, "cannot read %s: %s; run dbt build again", results, cause)
		}
	}
	return nil
}

// Files are those that were read, which no output may replace.
func (p *Project) Files() []string {
	return []string{p.State.path, p.Current.path, p.inProject(projectFile), p.profilesFile}
}

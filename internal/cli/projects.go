package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/option"
)

const selectorHelp = `A SELECTOR is a name or tag:NAME, in which * is any text. A + before it adds the models
upstream, and after it those downstream. With a comma between two, both must match.`

func newDbt(c *console) *cobra.Command {
	var f dataDiffFlags
	var project sqlparity.DbtOptions
	cmd := &cobra.Command{
		Use:   "dbt --state DIR",
		Short: "Compare the changed models of a dbt project with production",
		Long: `Compare each model that changed since production's manifest, and those downstream, with its
table in production. Run it after dbt build. Production is the source, and the build is the target.

The databases come from profiles.yml, and the keys from unique_key, constraints and
uniqueness tests. A model that was not built is never called identical.

` + selectorHelp + `
The default is state:modified+, and --select replaces it, as in dbt.`,
		Example: `  # What did this branch change?
  sqlparity dbt --state prod-artifacts

  # Write a comment for the pull request, and fail if any row differs
  sqlparity dbt --state prod-artifacts --markdown comment.md --fail-on-diff`,
		Args: arguments(0, 0, "no arguments; choose models with --select"),
	}
	flags := cmd.Flags()
	flags.StringVar(&project.State, "state", "", "the `DIR` that holds production's manifest.json (default: DBT_STATE)")
	flags.StringVar(&project.ProjectDir, "project-dir", "", "the project's `DIR` (default: this one, or the nearest above it)")
	flags.StringVar(&project.ProfilesDir, "profiles-dir", "", "the `DIR` that holds profiles.yml (default: the project's, or ~/.dbt)")
	flags.StringVar(&project.Profile, "profile", "", "the `NAME` of the profile (default: that in dbt_project.yml)")
	flags.StringVar(&project.Target, "target", "", "the `TARGET` that built the change (default: that of dbt's last command)")
	flags.StringVar(&project.ProdTarget, "prod-target", "", "the `TARGET` through which to read production (default: the one that fits --state)")
	flags.StringVar(&project.TargetPath, "target-path", "", "the `DIR` to which dbt wrote its manifest (default: target)")
	f.request.Project.Dbt = &project
	f.registerProject(c, cmd, "schema", "exclude-schema")
	cmd.RunE = c.action(func(ctx context.Context, _ []string) error { return f.run(ctx, c, flags) })
	return cmd
}

func newSQLMesh(c *console) *cobra.Command {
	var f dataDiffFlags
	var project sqlparity.SQLMeshOptions
	cmd := &cobra.Command{
		Use:   "sqlmesh SOURCE_ENV TARGET_ENV",
		Short: "Compare the models that differ between two SQLMesh environments",
		Long: `Compare the rows of each model that has another version in one environment than in the other.

The databases come from the gateway in config.yaml, and the keys from the models' grains.
For a project with a config.py, give --db, and --state-db if the state is kept apart.

` + selectorHelp,
		Example: `  # What did the plan for dev change?
  sqlparity sqlmesh prod dev

  # Write a comment for the pull request, on the finance models
  sqlparity sqlmesh prod dev --select tag:finance --markdown comment.md`,
		Args: arguments(2, 2, "two arguments, SOURCE_ENV and TARGET_ENV"),
	}
	flags := cmd.Flags()
	flags.StringVar(&project.ProjectDir, "project-dir", "", "the `DIR` that holds config.yaml (default: this one)")
	flags.StringVar(&project.Gateway, "gateway", "", "the `NAME` of the gateway (default: the project's own)")
	addStateFlag(flags, &f.workspace)
	f.request.Project.SQLMesh = &project
	f.registerProject(c, cmd)
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		f.sides[0].Name, f.sides[1].Name = args[0], args[1]
		return f.run(ctx, c, flags)
	})
	return cmd
}

// registerProject adds the selectors, and data-diff's flags but for those that no model has a use for.
func (f *dataDiffFlags) registerProject(c *console, cmd *cobra.Command, useless ...string) {
	flags, all := cmd.Flags(), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringArrayVarP(&f.request.Project.Select, "select", "s", nil, "compare the models that match `SELECTOR` (repeatable)")
	flags.StringArrayVar(&f.request.Project.Exclude, "exclude", nil, "leave out the models that match `SELECTOR` (repeatable)")
	f.perSide(flags)("db", "read the models from this `DB`, and not from the project's own", func(s *sqlparity.TableSide) *string { return &s.Database })
	f.register(all)
	useless = slices.Concat(useless, []string{"map-schema", "views", "repair", "destructive"}, flagsUnder(readingFiles))
	all.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(useless, generalName(flag.Name)) {
			flags.AddFlag(flag)
		}
	})
	c.addJSONFlag(cmd)
}

func (f *dataDiffFlags) ofProject() bool {
	return f.request.Project.Dbt != nil || f.request.Project.SQLMesh != nil
}

// projectName is dataDiffName for a command that has --db.
func projectName(o option.Option) string {
	if o == option.DB {
		return flagName(o)
	}
	return dataDiffName(o)
}

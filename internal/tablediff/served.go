package tablediff

import (
	"context"
	"maps"
	"slices"

	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/project"
	"github.com/sqlparity/sqlparity/internal/workspace"
)

// CheckServed finds the mistakes in a served workspace before any request does, and drops from the
// session's options the connections that are not served. It returns the names of the databases that are left.
func CheckServed(ctx context.Context, s *workspace.Session) (names, warnings []string, err error) {
	given, err := s.Given(workspace.TableSide{})
	if err != nil {
		return nil, nil, err
	}
	resolver := project.NewResolver(s)
	if err := checkReadable(ctx, resolver, given); err != nil {
		return nil, nil, err
	}
	if _, _, err := s.ServedSchemas(); err != nil {
		return nil, nil, err
	}
	if len(given) > 0 || s.Served.Files != "" {
		keepOnly(s, append(resolver.Catalogs(ctx, given), given...))
	}
	connections, passedOver := s.Connections()
	databases := workspace.Distinct(slices.Concat(given, connections))
	if s.Served.Files != "" || s.Served.Schemas == "" && !slices.ContainsFunc(databases, workspace.Database.IsRemote) {
		if _, err := s.Engine.Start(ctx); err != nil {
			return nil, nil, err
		}
	}
	for _, db := range databases {
		names = append(names, db.Name)
	}
	if warnings = notServed(s, passedOver); len(names) == 0 && s.Served.Files+s.Served.Schemas == "" {
		warnings = append(warnings, s.Sentence(fault.Text("there is nothing to compare; give %s FILE or %s DIR, or try %s", option.DB, option.Files, option.Demo)))
	}
	return names, warnings, nil
}

// checkReadable excuses a locked database, whose owner may be writing to it just now.
func checkReadable(ctx context.Context, r *project.Resolver, given []workspace.Database) error {
	for _, db := range given {
		if _, err := db.List(ctx); err != nil && !fault.Is(err, fault.DatabaseLocked) {
			return err
		}
		if slices.ContainsFunc(given, func(other workspace.Database) bool { return other.Name == db.Name && !other.Same(db) }) {
			return fault.New(fault.Usage, "two databases are called %q; give each a name under connections in sqlparity.yaml", db.Name)
		}
	}
	if _, err := r.ServedFiles(ctx, 0); err != nil || r.StateDB == "" {
		return err
	}
	if _, err := r.State(ctx, nil); !fault.Is(err, fault.DatabaseLocked) {
		return err
	}
	return nil
}

// keepOnly leaves the connections that name one of the databases, and the environments in those.
func keepOnly(s *workspace.Session, needed []workspace.Database) {
	if s.Config.HasConnection(s.StateDB) {
		s.StateDB, _ = s.Config.Connection(s.StateDB)
	}
	kept := *s.Config
	kept.Connections, kept.Environments = maps.Clone(kept.Connections), maps.Clone(kept.Environments)
	maps.DeleteFunc(kept.Connections, func(name, _ string) bool {
		db, err := s.Connection(name)
		return err != nil || !slices.ContainsFunc(needed, db.Same)
	})
	maps.DeleteFunc(kept.Environments, func(_ string, env config.Environment) bool {
		return env.Connection != "" && !kept.HasConnection(env.Connection)
	})
	s.Config = &kept
}

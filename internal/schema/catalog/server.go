package catalog

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
)

const serverQuery = `SELECT CAST(SERVERPROPERTY('EngineEdition') AS int),
	CAST(DATABASEPROPERTYEX(DB_NAME(), 'Edition') AS nvarchar(128)),
	CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)),
	DB_NAME()`

// Azure SQL and contained databases can match names by a collation other than their data's.
const casingQuery = `SELECT name FROM sys.schemas WHERE name = N'DBO'`

func (r *reader) readServer(ctx context.Context) error {
	var engine sql.NullInt64
	var edition, collation, name sql.NullString
	if err := r.session.Query(ctx, "its edition", serverQuery, []any{&engine, &edition, &collation, &name}, func() {}); err != nil {
		return err
	}
	platform, sure := platformOf(engine.Int64, edition.String)
	r.can, r.dataCollation = platform.Abilities(), collation.String
	r.db.Settings = schema.Settings{Database: name.String, Platform: platform, Collation: collation.String, Origin: "the server"}
	if !sure {
		r.note("the server is of a kind that is not known (engine edition %d), and is treated as a %s.", engine.Int64, r.can.Title)
	}
	if !r.can.FullCatalog {
		return nil
	}
	casing := schema.MatchCase
	err := r.session.Query(ctx, "its schemas", casingQuery, []any{&name}, func() { casing = schema.IgnoreCase })
	if casing != r.db.Settings.Casing() {
		r.db.Settings.Collation = map[schema.Casing]string{schema.IgnoreCase: "CI", schema.MatchCase: "CS"}[casing]
	}
	return err
}

// platformOf errs towards the kind that can do least.
func platformOf(engine int64, edition string) (platform schema.Platform, sure bool) {
	switch engine {
	case 2, 3, 4, 9:
		return schema.SQLServer, true
	case 5, 8, 10:
		return schema.AzureSQL, true
	case 12:
		return schema.FabricSQLDatabase, true
	case 6:
		return schema.FabricWarehouse, false
	case 11:
		if strings.EqualFold(edition, "DataWarehouse") {
			return schema.FabricWarehouse, true
		}
		return schema.FabricLakehouse, strings.EqualFold(edition, "LakeWarehouse")
	default:
		return schema.SQLServer, false
	}
}

const permissionsQuery = `SELECT permission_name FROM sys.fn_my_permissions(NULL, 'DATABASE')`

// The owner is a member of public too, but no DENY applies to it.
const deniedQuery = `SELECT p.permission_name FROM sys.database_permissions AS p
JOIN sys.database_principals AS who ON who.principal_id = p.grantee_principal_id
WHERE p.state = 'D' AND p.permission_name IN ('VIEW DEFINITION', 'CONTROL') AND DATABASE_PRINCIPAL_ID() <> 1
	AND (who.principal_id = DATABASE_PRINCIPAL_ID() OR IS_MEMBER(who.name) = 1)`

// readVisibility matters because the catalog leaves out, with no error, what the login may not see.
func (r *reader) readVisibility(ctx context.Context) error {
	var permission string
	var granted []string
	ran, err := r.optional(ctx, "the login's permissions", permissionsQuery, []any{&permission}, func() { granted = append(granted, permission) })
	switch {
	case err != nil:
		return err
	case !ran:
		r.gap("the server would not say what the login may see, so objects may be hidden from it")
		return nil
	case !slices.Contains(granted, "VIEW DEFINITION") && !slices.Contains(granted, "CONTROL"):
		r.gap("the login lacks VIEW DEFINITION on the database, so objects may be hidden from it; grant that permission")
		return nil
	}
	denied := false
	ran, err = r.optional(ctx, "the login's permissions", deniedQuery, []any{&permission}, func() { denied = true })
	if denied {
		r.gap("the login is denied VIEW DEFINITION or CONTROL on something, which is therefore hidden from it; use another login")
	} else if !ran {
		r.note("the server would not say whether single objects are denied to the login; any such object would seem absent.")
	}
	return err
}

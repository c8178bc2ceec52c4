package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schema"
)

// permissionComparer compares what is granted and denied.
type permissionComparer struct{ *comparison }

// securable identifies what a permission is on, by folded name.
type securable struct {
	class schema.Securable
	name  schema.Name
}

var kindClasses = map[schema.Kind]schema.Securable{schema.KindSchema: schema.OnSchema, schema.KindType: schema.OnType}

// compare adds each permission that differs to the change of what it is on.
func (r permissionComparer) compare() {
	if !r.Permissions || !r.knows(schema.PartPermissions) {
		return
	}
	changes := map[securable]*Change{}
	for _, change := range r.Changes {
		changes[securable{cmp.Or(kindClasses[change.Kind], schema.OnObject), r.Casing.Key(change.Name)}] = change
	}
	source, target := r.permissionsOf(r.Source), r.permissionsOf(r.Target)
	both := maps.Clone(source)
	maps.Copy(both, target)
	for _, key := range slices.SortedFunc(maps.Keys(both), schema.Permission.Compare) {
		found, on := PermissionChange{source[key], target[key]}, securable{key.Class, key.On}
		change := changes[on]
		if change != nil && change.Action != Alter {
			// The target's permissions go with its object.
			if found.Target = nil; found.Source == nil || change.Action == Drop || change.Action == Unknown {
				continue
			}
		}
		if found.Source != nil && found.Target != nil && found.Source.State == found.Target.State {
			continue
		}
		if change == nil {
			if change = r.holder(both[key], on); change == nil {
				continue
			}
			changes[on], r.Changes = change, append(r.Changes, change)
		}
		change.Permissions, change.Cosmetic = append(change.Permissions, found), ""
		change.Details = append(change.Details, r.describePermission(found))
		change.lastAbout(found)
	}
}

func (r permissionComparer) permissionsOf(side Side) map[schema.Permission]*schema.Permission {
	byKey := make(map[schema.Permission]*schema.Permission, len(side.Permissions))
	managed := false
	for i := range side.Permissions {
		p := &side.Permissions[i]
		if strings.HasPrefix(p.Grantee, "OLS_") && (r.Platform.Capabilities().OneLakeRoles || side.Settings.Platform.Capabilities().OneLakeRoles) {
			managed = true
		} else {
			byKey[p.Key(r.Casing)] = p
		}
	}
	if managed {
		r.note("In %s, the permissions of OLS_ roles are not compared: OneLake security makes and overwrites them. While it does, a GRANT on a table has no effect.", side.Label)
	}
	return byKey
}

// holder is a new change for a securable that is otherwise the same. It is nil if that is out of scope.
func (r permissionComparer) holder(p *schema.Permission, on securable) *Change {
	change := &Change{Name: p.On, Action: Alter}
	switch on.class {
	case schema.OnDatabase:
		if change.Kind = schema.KindDatabase; len(r.Filter.Only)+len(r.Filter.Objects) > 0 {
			return nil
		}
		return change
	case schema.OnSchema:
		if change.Kind = schema.KindSchema; !r.Filter.KeepsName(schema.KindSchema, p.On) {
			return nil
		}
		return change
	case schema.OnType:
		change.Source, change.Target = r.Source.TypesByName[on.name], r.Target.TypesByName[on.name]
	case schema.OnObject:
		change.Source, change.Target = r.Source.ByName[on.name], r.Target.ByName[on.name]
	}
	if change.Source != nil && change.Target != nil {
		change.Kind, change.Name = change.Source.Kind, change.Source.Name
		return change
	}
	if r.Filter.KeepsName(schema.KindUnknown, p.On) && r.Source.outside[on.name] == nil && r.Target.outside[on.name] == nil {
		r.leaveOut(string(schema.PartPermissions), fault.Text("they differ, and what they are on is not among the compared objects"), true, p.On)
	}
	return nil
}

func (r permissionComparer) describePermission(found PermissionChange) string {
	p := cmp.Or(found.Source, found.Target)
	what := p.Name + either(p.Column != "", " on column "+p.Column, "")
	switch {
	case found.Target == nil:
		return what + " is " + string(p.State) + " to " + p.Grantee + " only in " + r.Source.Label
	case found.Source == nil:
		return what + " is " + string(p.State) + " to " + p.Grantee + " only in " + r.Target.Label
	default:
		return what + " for " + p.Grantee + " is " + r.versus(string(found.Source.State), string(found.Target.State))
	}
}

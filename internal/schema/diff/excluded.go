package diff

import (
	"slices"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/bind"
)

// ExcludedDependency is a change that the filter leaves out, and that objects in scope use.
type ExcludedDependency struct {
	Kind schema.Kind
	Name schema.Name
	// Action is what the target would need for it.
	Action Action
	// By are the objects that use it. Each is in scope, or is another such dependency.
	By []schema.Name
}

// excludedDependencies follows the uses of each change in scope through the changes of a comparison with no filter.
func excludedDependencies(scoped, whole *Result) (list []ExcludedDependency) {
	options := bind.Options{Casing: whole.Casing, Databases: []string{whole.Source.Settings.Database}}
	source := whole.Source.Bind(options)
	leftOut := map[*schema.Object]*Change{}
	for _, change := range whole.Changes {
		inScope := scoped.Source.ByName
		if change.Kind == schema.KindType {
			inScope = scoped.Source.TypesByName
		}
		if change.Source != nil && change.Cosmetic == "" && inScope[whole.Casing.Key(change.Name)] == nil {
			leftOut[change.Source] = change
		}
	}
	var users []*schema.Object
	for _, change := range scoped.Changes {
		if change.Source != nil && change.Action != Unknown {
			users = append(users, change.Source)
		}
	}
	places := map[*schema.Object]int{}
	for ; len(users) > 0 && len(leftOut) > 0; users = users[1:] {
		for _, used := range dependencies(source, users[0]) {
			change := leftOut[used]
			if change == nil || change.Name == users[0].Name {
				continue
			}
			at, known := places[used]
			if !known {
				at, places[used] = len(list), len(list)
				list, users = append(list, ExcludedDependency{Kind: change.Kind, Name: change.Name, Action: change.Action}), append(users, used)
			}
			if !slices.Contains(list[at].By, users[0].Name) {
				list[at].By = append(list[at].By, users[0].Name)
			}
		}
	}
	return list
}

// dependencies lists what an object surely needs. One that the source lacks is nil.
func dependencies(source *bind.Index, object *schema.Object) (list []*schema.Object) {
	if object.Table != nil {
		list = append(list, source.Get(object.Table.History))
	}
	for _, c := range object.Constraints {
		list = append(list, source.Get(c.References))
	}
	for _, used := range source.Uses(object).Objects {
		if used.Certain {
			list = append(list, used.Object)
		}
	}
	return list
}

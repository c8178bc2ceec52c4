package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/feature"
)

// FeatureChange is a feature that differs. Source or Target is nil where that side lacks it.
type FeatureChange struct{ Source, Target *schema.Feature }

// Compares reports whether the features of a part are in scope, and both sides can tell them.
func (r *Result) Compares(part schema.Part) bool {
	return r.Full && (r.Permissions || part != schema.PartPrincipals) && r.Source.Knows(part) && r.Target.Knows(part)
}

// featureComparer adds each feature that differs to the change of what it is on. One that stands alone gets a change of its own.
type featureComparer struct {
	*comparison
	changes map[schema.Owner]*Change
}

func (r featureComparer) compare() {
	if !r.Full || len(r.Source.Features)+len(r.Target.Features) == 0 {
		return
	}
	r.changes = map[schema.Owner]*Change{}
	for _, change := range r.Changes {
		r.changes[r.ownerKey(schema.Owner{Kind: change.Kind, Name: change.Name})] = change
	}
	source, target := r.featuresOf(r.Source), r.featuresOf(r.Target)
	both := maps.Clone(target)
	maps.Copy(both, source)
	assumed := [2]map[string]bool{r.namedPrincipals(r.Source), r.namedPrincipals(r.Target)}
	doubts := [2]map[schema.Part]bool{r.doubted(r.Source, r.Target), r.doubted(r.Target, r.Source)}
	for _, key := range slices.SortedFunc(maps.Keys(both), schema.FeatureKey.Compare) {
		found, lacking := FeatureChange{source[key], target[key]}, 0
		if found.Source != nil {
			lacking = 1
		}
		isPrincipal := key.Kind == schema.KindUser || key.Kind == schema.KindRole
		switch {
		case key.Kind == schema.KindMember && slices.ContainsFunc(r.Filter.ExcludeObjects, func(p schema.Pattern) bool { return p.Matches(schema.KindUser, key.Name) }):
		case found.Source != nil && found.Target != nil:
			r.add(found)
		case doubts[lacking][key.Kind.Feature()]:
		case r.isReader(both[key], []Side{r.Target, r.Source}[lacking], []map[schema.FeatureKey]*schema.Feature{source, target}[lacking]):
			if key.Kind == schema.KindUser {
				r.leaveOut("the user that read a server, and its roles", fault.Text("the other side has no such user"), false, both[key].Name)
			}
		case isPrincipal && assumed[lacking][key.Name.Name]:
			r.leaveOut("users and roles", fault.Text("%s uses them, and no file there creates them", []Side{r.Source, r.Target}[lacking].Label), false, both[key].Name)
		default:
			r.add(found)
		}
	}
}

// isReader is for the user by which a side was read, which no script should drop or copy, unless the other side has it too.
func (r featureComparer) isReader(f *schema.Feature, has Side, others map[schema.FeatureKey]*schema.Feature) bool {
	user := schema.Feature{Kind: schema.KindUser, Name: f.Name}
	return (f.Kind == schema.KindUser || f.Kind == schema.KindMember) && f.Name.Name == has.Reader && others[user.Key(r.Casing)] == nil
}

func (r featureComparer) featuresOf(side Side) map[schema.FeatureKey]*schema.Feature {
	byKey := map[schema.FeatureKey]*schema.Feature{}
	managed := r.Platform.Capabilities().OneLakeRoles || side.Settings.Platform.Capabilities().OneLakeRoles
	for _, f := range side.Features {
		role := cmp.Or(f.On.Name, f.Name).Name
		if part := f.Kind.Feature(); r.Compares(part) && (!managed || part != schema.PartPrincipals || !strings.HasPrefix(role, "OLS_")) {
			byKey[f.Key(r.Casing)] = f
		}
	}
	return byKey
}

// namedPrincipals are those that a side's files use. If none of them creates one, it is taken to exist.
func (r featureComparer) namedPrincipals(side Side) map[string]bool {
	names := map[string]bool{}
	if !side.FromFiles {
		return nil
	}
	for _, p := range side.Permissions {
		names[r.Casing.Fold(p.Grantee)] = true
	}
	for _, f := range side.Features {
		for _, need := range feature.Needs(f) {
			if need.Kind == schema.KindRole {
				names[r.Casing.Fold(need.Name.Name)] = true
			}
		}
	}
	return names
}

// doubted has the parts of which a side may have more than it shows. The result is incomplete then.
func (r featureComparer) doubted(side, other Side) map[schema.Part]bool {
	parts := map[schema.Part]bool{}
	for _, part := range schema.FeatureParts {
		theirs := digests(other.Unmodelled, part.Unapplied())
		parts[part] = len(side.Gaps) > 0 || slices.ContainsFunc(digests(side.Unmodelled, part.Unapplied()), func(digest string) bool { return !slices.Contains(theirs, digest) })
	}
	return parts
}

func (r featureComparer) ownerKey(on schema.Owner) schema.Owner {
	if on.IsObject() && on.Kind != schema.KindType && on.Kind.Feature() == "" {
		on.Kind = schema.KindUnknown
	}
	return schema.Owner{Kind: on.Kind, Name: r.Casing.Key(on.Name)}
}

func (r featureComparer) add(found FeatureChange) {
	f := cmp.Or(found.Source, found.Target)
	on := cmp.Or(f.On, schema.Owner{Kind: f.Kind, Name: f.Name})
	change := r.changes[r.ownerKey(on)]
	if change != nil && change.Action != Alter && on.Kind != schema.KindRole {
		// The target's go with their owner.
		if found.Source != nil && change.Action != Drop && change.Action != Unknown {
			change.Features = append(change.Features, FeatureChange{Source: found.Source})
		}
		return
	}
	details := r.describe(found)
	if details == nil {
		return
	}
	if change == nil {
		if change = r.holder(on); change == nil {
			return
		}
		r.changes[r.ownerKey(on)], r.Changes = change, append(r.Changes, change)
	}
	if f.On == (schema.Owner{}) && found.Source == nil {
		change.Action = Drop
	} else if f.On == (schema.Owner{}) && found.Target == nil {
		change.Action = Add
	}
	change.Features, change.Details, change.Cosmetic = append(change.Features, found), append(change.Details, details...), ""
	change.About(found, details...)
	if f.Kind.Feature() == schema.PartPrincipals {
		r.principals++
	} else if !isExtra(change.Source) {
		r.fullOnly++
	}
}

// holder is a new change for an owner that is otherwise the same. It is nil if that is out of scope.
func (r featureComparer) holder(on schema.Owner) *Change {
	change, key := &Change{Kind: on.Kind, Name: on.Name, Action: Alter}, r.Casing.Key(on.Name)
	switch {
	case on.Kind == schema.KindType:
		change.Source, change.Target = r.Source.TypesByName[key], r.Target.TypesByName[key]
	case on.IsObject() && on.Kind.Feature() == "":
		change.Source, change.Target = r.Source.ByName[key], r.Target.ByName[key]
	case r.Filter.KeepsName(on.Kind, on.Name):
		return change
	}
	if change.Source == nil || change.Target == nil {
		return nil
	}
	change.Kind, change.Name = change.Source.Kind, change.Source.Name
	return change
}

// describe is empty if the two are the same.
func (r featureComparer) describe(found FeatureChange) (details []string) {
	source, target := found.Source, found.Target
	title := ""
	if f := cmp.Or(source, target); f.On != (schema.Owner{}) {
		title = f.Title() + " "
	}
	switch {
	case target == nil:
		return []string{title + "only in " + r.Source.Label}
	case source == nil:
		return []string{title + "only in " + r.Target.Label}
	case feature.Redacted(source) || feature.Redacted(target):
		source, target = new(*source), new(*target)
		feature.Redact(source)
		feature.Redact(target)
		r.leaveOut("passwords and keys", fault.Text("a snapshot was taken without %s", option.KeepSecrets), true, cmp.Or(source.On.Name, source.Name))
	}
	if a, b := source.Setting("LOGIN"), target.Setting("LOGIN"); source.Setting("AUTHENTICATION") == target.Setting("AUTHENTICATION") && (a == "") != (b == "") {
		r.leaveOut("the logins of users", fault.Text("a server did not tell them"), false, source.Name)
	}
	return r.featureDetails(either(title == "", "its ", title+"differs: its "), source, target)
}

func (r *comparison) featureDetails(lead string, source, target *schema.Feature) (details []string) {
	differences := feature.Compare(source, target, r.Casing)
	secret := differences != nil && (feature.Redact(new(*source)) || feature.Redact(new(*target)))
	for _, d := range differences {
		details = append(details, lead+d.What+either(d.A == "" || secret, " is not the same", " is "+r.versus(d.A, d.B)))
	}
	return details
}

// listUnknownFeatures accounts for the parts that a side cannot tell. A snapshot from before they were recorded
// leaves the result as complete as it was then, unless the other side has some.
func (r coverage) listUnknownFeatures(side, other Side, reason fault.Message) {
	for _, part := range schema.FeatureParts {
		if side.Knows(part) || part == schema.PartPrincipals && !r.Permissions {
			continue
		}
		has := slices.ContainsFunc(other.Features, func(f *schema.Feature) bool { return f.Kind.Feature() == part }) ||
			part == schema.PartStorage && slices.ContainsFunc(other.Objects, hasStorage)
		r.leaveOut(string(part), reason, has || side.ColumnsOnly || slices.Contains(side.Lacks, part))
	}
}

// leaveOutPolicies takes the policies that are compared out of the objects that are not.
func (r *comparison) leaveOutPolicies() {
	for _, side := range []Side{r.Source, r.Target, r.Before} {
		if r.Compares(schema.PartPolicies) && len(digests(side.Unmodelled, schema.PartPolicies.Unapplied())) == 0 {
			side.Others = slices.DeleteFunc(slices.Clone(side.Others), func(o schema.Other) bool { return o.Kind == schema.SecurityPolicy })
		}
	}
}

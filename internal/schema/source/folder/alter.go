package folder

import (
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/schema"
	"github.com/sqlparity/sqlparity/internal/schema/tsql"
)

// constraintOf is a constraint by its place among its object's.
type constraintOf struct {
	object *schema.Object
	i      int
}

// applyAdditions takes a script's added constraints, and the statements that leave columns or names in doubt.
func (a *assembly) applyAdditions(s script) {
	for _, addition := range s.Additions {
		objects := a.resolve(addition.To, addition.At)
		if len(objects) == 0 {
			a.db.AddNote(addition.To.Schema, "%s adds %s to %s, which no file creates.", addition.At.WholeLine(), addition.Constraint.Describe(), addition.To)
			a.db.Orphans = append(a.db.Orphans, schema.Possible{Name: addition.To, At: addition.At})
			a.recordStray(addition.To, constraintDigest(addition.Constraint))
		}
		for _, object := range objects {
			a.add(s, object, addition)
		}
	}
	for _, alteration := range s.Alterations {
		a.alter(alteration)
	}
}

// recordStray records a statement about an object that no file creates.
func (a *assembly) recordStray(about schema.Name, digest string) {
	a.db.Unmodelled = append(a.db.Unmodelled, schema.Clause{What: schema.Stray, About: about, Digest: tsql.Digest(strings.ToLower(tsql.Quote(about)) + digest)})
}

func constraintDigest(c schema.Constraint) string {
	return tsql.LooseDigest(tsql.QuoteList(append([]string{c.Name}, c.Columns...)) + tsql.Standalone(schema.Name{}, c).Text)
}

func (a *assembly) alter(alteration tsql.Alteration) {
	if alteration.Text == "" {
		return
	}
	objects := a.resolve(alteration.Of, alteration.At)
	for _, object := range objects {
		object.Edits = append(object.Edits, schema.Edit{At: alteration.At, Text: alteration.Text})
	}
	if len(objects) == 0 {
		possible := schema.Possible{Name: alteration.Of, At: alteration.At}
		// What is renamed may be a constraint or an extra, which a basic comparison does not cover.
		if !alteration.Renames {
			possible.Digest = tsql.Digest(alteration.Text)
		}
		a.db.Possible = append(a.db.Possible, possible)
	}
}

// add lets two copies of a script add the same constraint. A later one of a name replaces the earlier, though an IF may keep it from running.
func (a *assembly) add(s script, object *schema.Object, addition tsql.Addition) {
	added := addition.Constraint
	added.At = addition.At
	i := slices.IndexFunc(object.Constraints, func(c schema.Constraint) bool {
		if added.Name != "" {
			// An index may have the name of a foreign key, check or default.
			apart := (c.Kind == schema.Index) != (added.Kind == schema.Index) && !c.IsKey() && !added.IsKey()
			return strings.EqualFold(c.Name, added.Name) && !apart
		}
		return c.Name == "" && c.Text == added.Text && slices.Equal(c.Columns, added.Columns)
	})
	if i < 0 {
		i, object.Constraints = len(object.Constraints), append(object.Constraints, added)
	} else if earlier := constraintDigest(object.Constraints[i]); earlier != constraintDigest(added) && !dropsFirst(s, addition) {
		a.db.AddNote(object.Name.Schema, "%s defines %s of %s again, in another way.", addition.At.WholeLine(), added.Describe(), object.Name)
		object.Unmodelled = append(object.Unmodelled, schema.Clause{What: schema.Unapplied, Digest: earlier})
	}
	object.Constraints[i], a.addedAt[constraintOf{object, i}] = added, addition.At
}

// dropsFirst reports whether a script drops a constraint before it adds one of that name.
func dropsFirst(s script, addition tsql.Addition) bool {
	return addition.Replaces || slices.ContainsFunc(s.Alterations, func(drop tsql.Alteration) bool {
		return drop.Effect.Does == tsql.Remove && !addition.At.Before(drop.At) && schema.IgnoreCase.Contains(drop.Effect.Names, addition.Constraint.Name)
	})
}

// recordPossible takes the objects that are created in ways that are not read. It follows drops.
func (a *assembly) recordPossible(scripts []script) {
	for _, s := range scripts {
		for _, possible := range s.Possible {
			objects := a.resolve(possible.Name, possible.At)
			if len(objects) == 0 {
				a.db.Possible = append(a.db.Possible, possible)
				a.db.AddNote(possible.Name.Schema, "%s may create %s in a way that is not read (dynamic SQL, SELECT INTO, a rename or a history table).", possible.At.WholeLine(), possible.Name)
			}
			// Beside a definition it is a stub, unless that definition was dropped or renamed.
			for _, object := range objects {
				if len(object.Edits) > 0 && possible.Digest != "" {
					object.Edits = append(object.Edits, schema.Edit{At: possible.At, Text: possible.Digest})
				}
			}
		}
	}
}

// effects applies the statements that set a state, a mask or versioning, in path order. An object keeps a record of the others.
func (a *assembly) effects(scripts []script) {
	a.extrasNamed, a.triggersOn = map[schema.Name][]*schema.Object{}, map[schema.Name][]*schema.Object{}
	for _, extra := range a.db.Extras {
		for _, definition := range append([]*schema.Object{extra}, extra.Rivals...) {
			key := schema.IgnoreCase.Key(extra.Name)
			a.extrasNamed[key] = append(a.extrasNamed[key], definition)
			if definition.Trigger != nil {
				key = schema.IgnoreCase.Key(definition.Trigger.On)
				a.triggersOn[key] = append(a.triggersOn[key], definition)
			}
		}
	}
	for _, s := range scripts {
		var applied, others []tsql.Alteration
		for _, alteration := range s.Alterations {
			if a.effect(alteration) {
				applied = append(applied, alteration)
			} else {
				others = append(others, alteration)
			}
		}
		noteAlterations(a.db, others, "not applied")
		noteAlterations(a.db, applied, "applied")
	}
}

// tableEffects change an object's Table, which another side may share.
var tableEffects = []tsql.Action{tsql.SetMask, tsql.SetCompression, tsql.SetPeriod, tsql.SetVersioning}

// effect reports whether the statement was applied.
func (a *assembly) effect(alteration tsql.Alteration) bool {
	effect, objects := alteration.Effect, a.resolve(alteration.Of, alteration.At)
	if effect.Does == tsql.DisableTriggers || effect.Does == tsql.EnableTriggers {
		return a.switchTriggers(alteration)
	}
	if len(objects) == 0 {
		a.markUncertain(alteration)
		return false
	}
	all := true
	for _, object := range objects {
		if object.Table != nil && !a.ownTables[object.Table] && slices.Contains(tableEffects, effect.Does) {
			object.Table = object.Table.Clone()
			a.ownTables[object.Table] = true
		}
		if a.apply(object, alteration) {
			continue
		}
		all = false
		if effect.Unmodelled.What != "" && (effect.Does != tsql.Remove || a.removes(object, alteration)) {
			object.Unmodelled = append(object.Unmodelled, effect.Unmodelled)
		}
	}
	return all
}

// markUncertain is for a statement about no table or module. It may be about an extra, or rename a constraint.
func (a *assembly) markUncertain(alteration tsql.Alteration) {
	clause := alteration.Effect.Unmodelled
	if alteration.Text != "" {
		clause = schema.Clause{What: schema.Unapplied, Digest: tsql.Digest(alteration.Text)}
	}
	if clause.What == "" || alteration.Effect.Does == tsql.Remove {
		return
	}
	extras := a.extrasNamed[schema.IgnoreCase.Key(alteration.Of)]
	for _, extra := range extras {
		extra.Unmodelled = append(extra.Unmodelled, clause)
	}
	if !alteration.Renames {
		if len(extras) == 0 && alteration.Text == "" {
			a.recordStray(alteration.Of, clause.Digest)
		}
		return
	}
	for _, name := range a.names {
		for _, definition := range a.definitions[name] {
			if object := definition.Object; schema.IgnoreCase.Same(name.Schema, alteration.Of.Schema) && hasConstraint(object, alteration.Of.Name) {
				object.Unmodelled = append(object.Unmodelled, clause)
			}
		}
	}
}

func hasConstraint(object *schema.Object, name string) bool {
	return slices.ContainsFunc(object.Constraints, func(c schema.Constraint) bool { return schema.IgnoreCase.Same(c.Name, name) })
}

// reaches reports whether a statement finds a constraint there, which its own file does not go on to add.
func (a *assembly) reaches(alteration tsql.Alteration, object *schema.Object, i int) bool {
	return !alteration.At.Above(a.addedAt[constraintOf{object, i}])
}

// removes reports whether a DROP does more than make way for what its file goes on to create.
func (a *assembly) removes(object *schema.Object, drop tsql.Alteration) bool {
	byEngine := slices.ContainsFunc(drop.Effect.Names, func(name string) bool { return (&schema.Constraint{Name: name}).EngineNamed() })
	for i, c := range object.Constraints {
		if (selects(drop.Effect, c.Name) || byEngine && c.Name == "") && a.reaches(drop, object, i) && !drop.At.Above(object.At) {
			return true
		}
	}
	return false
}

func (a *assembly) switchTriggers(alteration tsql.Alteration) bool {
	effect, found := alteration.Effect, map[string]bool{}
	for _, object := range a.triggersOn[schema.IgnoreCase.Key(alteration.Of)] {
		if !selects(effect, object.Name.Name) {
			continue
		}
		// CREATE and ALTER leave a trigger enabled.
		if found[schema.IgnoreCase.Fold(object.Name.Name)] = true; !alteration.At.Above(object.At) {
			object.Trigger.Disabled = effect.Does == tsql.DisableTriggers
		}
	}
	if len(found) < len(effect.Names) {
		a.recordStray(alteration.Of, effect.Unmodelled.Digest)
	}
	return len(found) > 0
}

func selects(effect tsql.Effect, name string) bool {
	return effect.Names == nil || schema.IgnoreCase.Contains(effect.Names, name)
}

// apply reports whether the effect is one that can be applied, and fits the object.
func (a *assembly) apply(object *schema.Object, alteration tsql.Alteration) bool {
	table, effect := object.Table, alteration.Effect
	switch effect.Does {
	case tsql.DisableConstraints, tsql.EnableConstraints, tsql.VerifyConstraints, tsql.DisableIndexes, tsql.RebuildIndexes:
		for i := range object.Constraints {
			if c := &object.Constraints[i]; selects(effect, c.Name) && a.reaches(alteration, object, i) {
				setState(c, effect.Does)
			}
		}
		return !slices.ContainsFunc(effect.Names, func(name string) bool { return !hasConstraint(object, name) })
	case tsql.SetMask:
		for i := 0; table != nil && i < len(table.Columns); i++ {
			if selects(effect, table.Columns[i].Name) {
				table.Columns[i].Mask = effect.Mask
				return true
			}
		}
		return false
	case tsql.SetCompression:
		return compress(object, effect)
	case tsql.SetPeriod, tsql.SetVersioning:
		if table != nil {
			setTemporal(table, effect)
		}
		return table != nil
	default:
		return false
	}
}

func setState(c *schema.Constraint, does tsql.Action) {
	if does == tsql.DisableIndexes || does == tsql.RebuildIndexes {
		if c.Indexed() {
			c.Disabled = does == tsql.DisableIndexes
		}
	} else if c.Kind == schema.Check || c.Kind == schema.ForeignKey {
		c.Disabled = does == tsql.DisableConstraints
		// Once off, it is not trusted again until it is checked.
		c.Unchecked = c.Disabled || c.Unchecked && does != tsql.VerifyConstraints
	}
}

func setTemporal(table *schema.Table, effect tsql.Effect) {
	if set := effect.Table; effect.Does == tsql.SetPeriod {
		table.PeriodStart, table.PeriodEnd = set.PeriodStart, set.PeriodEnd
		table.Period, _ = tsql.TableOptions(table)
	} else {
		table.Versioned, table.History, table.Retention, table.HistoryUnchecked = set.Versioned, set.History, set.Retention, set.HistoryUnchecked
		table.Options = tsql.WithVersioning(table)
	}
}

func compress(object *schema.Object, effect tsql.Effect) bool {
	object.InferClustering()
	if effect.Names == nil && object.Table != nil {
		tsql.Compress(object, nil, effect.Compression)
		return true
	}
	for i := range object.Constraints {
		if c := &object.Constraints[i]; c.Indexed() && schema.IgnoreCase.Contains(effect.Names, c.Name) {
			c.Disabled = false
			tsql.Compress(object, c, effect.Compression)
			return true
		}
	}
	return false
}

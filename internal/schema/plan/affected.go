package plan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sqlparity/sqlparity/internal/schema"
)

// affected marks the modules and synonyms of both sides that some step could bear on, so that the rest need not be bound.
// It errs towards more: a text counts if it has the first word of a name that a step shapes, or that passes such columns on.
func (in *interim) affected() map[*schema.Object]bool {
	var queue []string
	for key, nodes := range in.shaping {
		queue = append(queue, firstWord(key.object.Name))
		if step := nodes[0].step; step.Object.Trigger != nil {
			queue = append(queue, firstWord(step.Object.Trigger.On.Name))
		} else if key.column != "" {
			queue = append(queue, firstWord(key.column)) // dynamic SQL may name it without its table
		}
	}
	return reached(queue, slices.Concat(in.source.Modules(), in.existing.Modules()), passesColumnsOn)
}

// reached marks the objects whose text has one of some words, or the first word of the name of a marked one that passes a change on.
func reached(queue []string, objects []*schema.Object, passesOn func(*schema.Object) bool) map[*schema.Object]bool {
	users := usersOf(queue, objects, passesOn)
	found := map[*schema.Object]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, object := range users[queue[0]] {
			if !found[object] && passesOn(object) {
				queue = append(queue, firstWord(object.Name.Name))
			}
			found[object] = true
		}
		delete(users, queue[0])
	}
	return found
}

// passesColumnsOn reports whether an object's columns can change while its text does not.
func passesColumnsOn(object *schema.Object) bool {
	return object.Synonym != nil || object.Module != nil && strings.Contains(object.Module.Body, "*")
}

func splitsWords(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func firstWord(name string) string {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), splitsWords) {
		return word
	}
	return ""
}

// usersOf lists the objects whose text has a word, for some names and for those of the objects that pass a change on.
func usersOf(names []string, objects []*schema.Object, passesOn func(*schema.Object) bool) map[string][]*schema.Object {
	users := map[string][]*schema.Object{}
	for _, word := range names {
		users[word] = nil
	}
	for _, object := range objects {
		if passesOn(object) {
			users[firstWord(object.Name.Name)] = nil
		}
	}
	for _, object := range objects {
		text := strings.Join(object.Synonym, ".")
		if object.Module != nil {
			text = object.Module.Body
		} else if text == "" {
			continue
		}
		note := func(word string) {
			if list, wanted := users[word]; wanted && (list == nil || list[len(list)-1] != object) {
				users[word] = append(list, object)
			}
		}
		note("") // a name with no word in it
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), splitsWords) {
			note(word)
		}
	}
	return users
}

package storage

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlparity/sqlparity/internal/fault"
)

const (
	oneLakeHost = "onelake.blob.fabric.microsoft.com"
	// oneLakeVariable replaces that host, as for a region or a private link.
	oneLakeVariable = "SQLPARITY_ONELAKE_ENDPOINT"
)

// typedItem matches an id, or a name with its type such as Sales.Lakehouse.
var typedItem = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$|\.[A-Za-z]+$`)

// companions are the items that take a Lakehouse's name, and hold none of its files.
var companions = []string{".sqlendpoint", ".sqlanalyticsendpoint", ".semanticmodel", ".report"}

// MayHide reports whether a list can leave out what the sign-in may not read, as OneLake's roles make it.
func (b *Bucket) MayHide() bool { return b.service == oneLake }

// withItemType adds to a key's first part the type that OneLake needs. Asking OneLake itself saves a second token.
func (b *Bucket) withItemType(ctx context.Context, key string) (string, error) {
	item, rest, _ := strings.Cut(key, "/")
	if typedItem.MatchString(item) {
		return key, nil
	}
	listed, err := b.List(ctx, "")
	if fault.Is(err, fault.FileUnreadable) || err == nil && len(listed) == 0 {
		// One with whom only an item is shared may not list its workspace.
		return path.Join(item+".Lakehouse", rest), nil
	}
	var all, matching []string
	for _, each := range listed {
		kind := path.Ext(each.Name)
		if slices.Contains(companions, strings.ToLower(kind)) {
			continue
		}
		if all = append(all, each.Name); strings.EqualFold(strings.TrimSuffix(each.Name, kind), item) {
			matching = append(matching, each.Name)
		}
	}
	switch {
	case err != nil:
		return "", err
	case len(matching) == 1:
		return path.Join(matching[0], rest), nil
	case len(matching) > 1:
		return "", fault.New(fault.SideInvalid, "several items in %s are called %s; write one of %s", b.name(""), item, strings.Join(matching, ", "))
	}
	return "", fault.New(fault.FileMissing, "there is no item %s; the nearest names are %s. If the workspace is given by its id, give the item's id too",
		b.name(item), strings.Join(fault.Nearest(item+".Lakehouse", all), ", "))
}

package run

import (
	"regexp"
	"slices"
	"strings"
)

// TimeNames are the usual names of a creation time, without case or underscores, likeliest first.
var TimeNames = strings.Fields(`createdat insertedat createddate createdtimestamp createdtime createdon
	createtime createdate creationtime creationdate creationtimestamp datecreated createat createdts created`)

// IsTimeName reports whether a column has one of the TimeNames.
func IsTimeName(column, name string) bool {
	return strings.ReplaceAll(strings.ToLower(column), "_", "") == name
}

var (
	wordStart       = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	referenceSuffix = regexp.MustCompile(`_?(uuid|guid|id)s?$|_(fk|ref)s?$`)
)

// SnakeCase writes a name in lower case, with underscores between its words.
func SnakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
}

// TableNamesIn returns what a table could be called if a column were named after it: for last_order_id,
// last_order and its plurals.
func TableNamesIn(column string, isUUID bool) []string {
	name := SnakeCase(column)
	stem := referenceSuffix.ReplaceAllString(name, "")
	if !isUUID && stem == name {
		return nil
	}
	return []string{stem, stem + "s", stem + "es", strings.TrimSuffix(stem, "y") + "ies"}
}

// PointsAt reports whether one of the forms of a column's name is the table's. A text column must match
// exactly, since names such as stripe_customer_id are usual for other systems' keys.
func PointsAt(forms []string, table string, isUUID bool) bool {
	return slices.ContainsFunc(forms, func(form string) bool {
		endsAlike := strings.HasSuffix(form, "_"+table) || strings.HasSuffix(table, "_"+form)
		return form == table || isUUID && endsAlike
	})
}

// SameName compares two names.
type SameName func(a, b string) bool

// Matching returns the items that match exactly or, if there are none, in any letter case.
func Matching[T any](items []T, match func(T, SameName) bool) []T {
	exactly := func(a, b string) bool { return a == b }
	var found []T
	for _, same := range []SameName{exactly, strings.EqualFold} {
		for _, item := range items {
			if match(item, same) {
				found = append(found, item)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

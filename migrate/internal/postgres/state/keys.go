package state

import (
	"regexp"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// keyFormats says how an object's ID is stored. The keys read like English, but they are frozen, and
// no message is made from them.
var keyFormats = map[model.ObjectKind]string{
	model.TableObject:          "table {schema}.{rel}",
	model.ViewObject:           "view {schema}.{rel}",
	model.ColumnObject:         "column {schema}.{rel}.{name}",
	model.IndexObject:          "index {name} on {schema}.{rel}",
	model.CheckObject:          "check {name} on {schema}.{rel}",
	model.TriggerObject:        "trigger {name} on {schema}.{rel}",
	model.ForeignKeyObject:     "foreign key {name} on {schema}.{rel}",
	model.PolicyObject:         "policy {name} on {schema}.{rel}",
	model.StatisticsObject:     "statistics {name} on {schema}.{rel}",
	model.BeforeTriggersObject: "the list of BEFORE triggers and rules on {schema}.{rel}",
}

// keyPatterns are the keyFormats as regular expressions, with a named group for each part.
var keyPatterns = func() map[model.ObjectKind]*regexp.Regexp {
	const identifier = `"(?:[^"]|"")*"|[a-z0-9_]+`
	groups := strings.NewReplacer(".", `\.`, "{", "(?P<", "}", ">"+identifier+")")
	patterns := map[model.ObjectKind]*regexp.Regexp{}
	for kind, format := range keyFormats {
		patterns[kind] = regexp.MustCompile("^" + groups.Replace(format) + "$")
	}
	return patterns
}()

// objectKey returns an object's ID as it is stored. Other objects go by PostgreSQL's description.
func objectKey(id model.ObjectID) string {
	format, known := keyFormats[id.Kind]
	if !known {
		return id.Name
	}
	return strings.NewReplacer(
		"{schema}", sqltext.Display(id.On.Schema),
		"{rel}", sqltext.Display(id.On.Rel),
		"{name}", sqltext.Display(id.Name),
	).Replace(format)
}

func parseObjectKey(key string) model.ObjectID {
	for kind, pattern := range keyPatterns {
		match := pattern.FindStringSubmatch(key)
		if match == nil {
			continue
		}
		parts := map[string]string{}
		for i, group := range pattern.SubexpNames() {
			parts[group] = sqltext.Path(match[i])[0]
		}
		return model.ObjectID{Kind: kind, On: model.Name{Schema: parts["schema"], Rel: parts["rel"]}, Name: parts["name"]}
	}
	return model.ObjectID{Kind: model.OtherObject, Name: key}
}

func encodeFingerprint(fingerprint model.Fingerprint) map[string]string {
	stored := map[string]string{}
	for id, hash := range fingerprint {
		stored[objectKey(id)] = hash
	}
	return stored
}

func decodeFingerprint(stored map[string]string) model.Fingerprint {
	fingerprint := model.Fingerprint{}
	for key, hash := range stored {
		fingerprint[parseObjectKey(key)] = hash
	}
	return fingerprint
}

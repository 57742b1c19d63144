package sqltype_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/sqltype"
)

func TestKeyTakesEverySpellingOfAUUID(t *testing.T) {
	mixed := "0190A6F2" + sampleUUID[8:]
	for text, spelling := range map[string]string{
		sampleUUID:                              sampleUUID,
		strings.ToUpper(sampleUUID):             sampleUUID,
		strings.ReplaceAll(sampleUUID, "-", ""): sampleUUID,
		"{" + sampleUUID + "}":                  sampleUUID,
		"URN:uuid:" + sampleUUID:                sampleUUID,
		mixed:                                   mixed,
	} {
		key, err := sqltype.ParseKey(text)
		uuid, isUUID := key.UUID()
		if _, isID := key.ID(); err != nil || isID || !isUUID || uuid != sampleUUID || key.String() != spelling {
			t.Errorf("%s: got %#v, %v", text, key, err)
		}
		_, err = key.Value()
		wantInvalid(t, err, "gormplugin.ByKey")
	}
}

func TestKeyTakesAnID(t *testing.T) {
	var parsed, bare, gql sqltype.Key
	for _, err := range []error{
		parsed.UnmarshalText([]byte(sampleText)),
		json.Unmarshal([]byte(sampleText), &bare),
		gql.UnmarshalGQL(int64(sample)),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, key := range []sqltype.Key{parsed, bare, gql} {
		id, isID := key.ID()
		value, err := key.Value()
		if _, isUUID := key.UUID(); isUUID || !isID || id != sample || err != nil || value != int64(sample) {
			t.Errorf("got %#v with value %v, %v", key, value, err)
		}
	}
}

func TestKeyIsRefused(t *testing.T) {
	for text, reason := range map[string]string{
		"": "empty", "-1": "negative", "9223372036854775808": "too large",
		sampleUUID[1:]: "neither", "g" + sampleUUID[1:]: "neither", "1 OR 1=1": "neither",
	} {
		_, err := sqltype.ParseKey(text)
		wantInvalid(t, err, reason)
	}
}

func TestKeyJSON(t *testing.T) {
	const want = `["` + sampleText + `","` + sampleUUID + `",null]`
	var keys []sqltype.Key
	if err := json.Unmarshal([]byte(want), &keys); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(keys); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

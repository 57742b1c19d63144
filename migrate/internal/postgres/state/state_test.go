package state

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// The plans beside the golden files were stored by the first release.
func TestFormat1PlansAreReadWhole(t *testing.T) {
	for _, schema := range []string{"shop", "text", "awkward", "dependents"} {
		stored, err := os.ReadFile(filepath.Join("..", "script", "testdata", schema, "plan.json"))
		if err != nil {
			t.Fatal(err)
		}
		plan, err := DecodePlan(stored)
		if err != nil {
			t.Fatal(err)
		}
		again, err := json.Marshal(encodePlan1(plan))
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(parseJSON(t, again), parseJSON(t, stored)) {
			t.Errorf("%s: the plan changed on its way through the model:\n%s", schema, again)
		}
		for id := range plan.Fingerprint {
			if id.Kind == model.OtherObject {
				t.Errorf("%s: the key %q was not understood", schema, id.Name)
			}
		}
	}
}

func parseJSON(t *testing.T, text []byte) (value map[string]any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestObjectKeysSurviveAwkwardNames(t *testing.T) {
	for _, name := range []string{"plain", `a "b" on c.d`, "{rel}", " padded ", "Ünï\ncode", "1st"} {
		on := model.Name{Schema: name, Rel: name + "2"}
		for _, id := range []model.ObjectID{
			{Kind: model.ViewObject, On: on},
			{Kind: model.BeforeTriggersObject, On: on},
			{Kind: model.ColumnObject, On: on, Name: name},
			{Kind: model.ForeignKeyObject, On: on, Name: name},
			{Kind: model.OtherObject, Name: "rule " + name + " on table public.t"},
		} {
			if got := parseObjectKey(objectKey(id)); got != id {
				t.Errorf("%#v came back as %#v", id, got)
			}
		}
	}
}

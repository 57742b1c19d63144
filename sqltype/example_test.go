package sqltype_test

import (
	"encoding/json"
	"fmt"

	"github.com/snowkey-go/snowkey/sqltype"
)

func Example() {
	var post struct {
		ID       sqltype.ID  `json:"id"`
		ParentID *sqltype.ID `json:"parent_id"`
	}
	if err := json.Unmarshal([]byte(`{"id": 1541815603606036481}`), &post); err != nil {
		fmt.Println(err)
	}
	out, _ := json.Marshal(post)
	fmt.Println(string(out))
	// Output: {"id":"1541815603606036481","parent_id":null}
}

func ExampleParse() {
	_, err := sqltype.Parse("1.5e18")
	fmt.Println(err)
	// Output: sqltype: invalid ID "1.5e18": it is in exponent form; want decimal digits only
}

func ExampleParseKey() {
	for _, segment := range []string{"1541815603606036481", "0190A6F2-7C1E-7ABC-8DEF-0123456789AB"} {
		key, err := sqltype.ParseKey(segment)
		if err != nil {
			fmt.Println(err)
		} else if id, ok := key.ID(); ok {
			fmt.Println("id", id)
		} else if uuid, ok := key.UUID(); ok {
			fmt.Println("legacy_uuid", uuid)
		}
	}
	// Output:
	// id 1541815603606036481
	// legacy_uuid 0190a6f2-7c1e-7abc-8def-0123456789ab
}

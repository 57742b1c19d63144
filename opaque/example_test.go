package opaque_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/snowkey-go/snowkey/opaque"
)

func Example() {
	// A real key comes from `snowkey keygen`, and is kept with the service's other secrets.
	if err := opaque.SetKeys("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"); err != nil {
		log.Fatal(err)
	}
	id := opaque.Of(395157473658408960)
	inJSON, _ := json.Marshal(id)
	inSQL, _ := id.Value()
	fmt.Println(string(inJSON), inSQL)
	// Output: "be0c46ca-28a2-429c-96d1-05f91e3844d0" 395157473658408960
}

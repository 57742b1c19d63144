package core_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/snowkey-go/snowkey/core"
)

func Example() {
	gen, err := core.New(7)
	if err != nil {
		log.Fatal(err)
	}
	id, err := gen.Next(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(gen.Layout().Decode(id).Node)
	// Output: 7
}

func ExampleLayout_Decode() {
	twitter, err := core.ParseLayout("twitter")
	if err != nil {
		log.Fatal(err)
	}
	p := twitter.Decode(1541815603606036480)
	fmt.Println(p.Time, p.Datacenter, p.Worker, p.Sequence)
	// Output: 2022-06-28 16:07:40.105 +0000 UTC 11 26 0
}

func ExampleLayout_Bounds() {
	january := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	first, last := core.Layout{}.Bounds(january, january.AddDate(0, 1, 0))
	fmt.Println("WHERE id BETWEEN", first, "AND", last)
	// Output: WHERE id BETWEEN 132633958809600000 AND 143867982643199999
}

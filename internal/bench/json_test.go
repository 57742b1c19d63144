package bench

import (
	"encoding/json"

	"github.com/bwmarrin/snowflake"

	"github.com/snowkey-go/snowkey/internal/bench/report"
	"github.com/snowkey-go/snowkey/sqltype"
)

// encoding times one ID through encoding/json, as callers meet it.
func encoding(p *part) {
	p.uses(bwmarrinModule)
	ourEncode, ourDecode := codec[sqltype.ID](p, report.Snowkey)
	theirEncode, theirDecode := codec[snowflake.ID](p, report.Bwmarrin)
	p.race(report.Encode, 1501, ourEncode, theirEncode)
	p.race(report.Decode, 1501, ourDecode, theirDecode)
}

func codec[ID ~int64](p *part, name string) (encode, decode contender) {
	const want, text = 1541815603606036480, `"1541815603606036480"`
	id, data := ID(want), []byte(text)
	encode = contender{name: name, ops: 1000, run: func(ops int) {
		for range ops {
			if got, err := json.Marshal(&id); err != nil || string(got) != text {
				p.Fatalf("%s encoded %s: %v", name, got, err)
			}
		}
	}}
	var got ID
	decode = contender{name: name, ops: 1000, run: func(ops int) {
		for range ops {
			got = 0
			if err := json.Unmarshal(data, &got); err != nil || got != want {
				p.Fatalf("%s decoded %d: %v", name, got, err)
			}
		}
	}}
	return encode, decode
}

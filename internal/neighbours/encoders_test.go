package neighbours

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"maps"
	"testing"

	"github.com/fxamacker/cbor/v2"
	goccy "github.com/goccy/go-yaml"
	"github.com/google/uuid"
	ugorji "github.com/ugorji/go/codec"
	"github.com/vmihailenco/msgpack/v5"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.yaml.in/yaml/v3"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

type codec struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

var codecs = map[string]codec{
	"cbor":                {cbor.Marshal, cbor.Unmarshal},
	"yaml":                {yaml.Marshal, yaml.Unmarshal},
	"goccy/go-yaml":       {goccy.Marshal, goccy.Unmarshal},
	"vmihailenco/msgpack": {msgpack.Marshal, msgpack.Unmarshal},
	"ugorji/msgpack": { // gin's
		func(value any) (data []byte, err error) {
			err = ugorji.NewEncoderBytes(&data, new(ugorji.MsgpackHandle)).Encode(value)
			return data, err
		},
		func(data []byte, into any) error {
			return ugorji.NewDecoderBytes(data, new(ugorji.MsgpackHandle)).Decode(into)
		},
	},
	"gob": {
		func(value any) ([]byte, error) {
			var data bytes.Buffer
			err := gob.NewEncoder(&data).Encode(value)
			return data.Bytes(), err
		},
		func(data []byte, into any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(into) },
	},
}

// Users have these bytes in caches and queues. A new method on ID, such as
// MarshalBinary, would change them.
func TestSQLTypeIDKeepsItsEncodings(t *testing.T) {
	number := string(binary.BigEndian.AppendUint64(nil, uint64(Number)))
	for name, want := range map[string]string{
		"gob":                 string(Must(codecs["gob"].marshal(Number.Int64()))),
		"cbor":                "\x1b" + number,
		"ugorji/msgpack":      "\xd3" + number,
		"vmihailenco/msgpack": "\xc4\x13" + Decimal, // it prefers MarshalText
		"yaml":                `"` + Decimal + "\"\n",
	} {
		Equal(t, name, fmt.Sprintf("%q", Must(codecs[name].marshal(Number))), fmt.Sprintf("%q", want))
		var got sqltype.ID
		Check(t, codecs[name].unmarshal([]byte(want), &got))
		Equal(t, "decoded by "+name, got, Number)
	}
}

// shapes holds one ID in every shape that a program may give it.
type shapes[ID, NullID, Embedding any] struct {
	Plain     ID
	Pointer   *ID
	List      []ID
	Nullable  NullID
	Embedding Embedding
}

var opaqueShapes = shapes[opaque.ID, opaque.NullID, OrderID]{
	Opaque, &Opaque, []opaque.ID{Opaque}, opaque.NullID{ID: Opaque, Valid: true}, OrderID{ID: Opaque},
}

func uuidShapes() shapes[uuid.UUID, uuid.NullUUID, struct{ uuid.UUID }] {
	id := uuid.MustParse(Sealed)
	return shapes[uuid.UUID, uuid.NullUUID, struct{ uuid.UUID }]{
		id, &id, []uuid.UUID{id}, uuid.NullUUID{UUID: id, Valid: true}, struct{ uuid.UUID }{id},
	}
}

// Bytes that uuid.UUID would have given cannot hold the number.
func TestOpaqueIsEncodedAsUUIDIs(t *testing.T) {
	for name, c := range codecs {
		t.Run(name, func(t *testing.T) {
			got, want := Must(c.marshal(opaqueShapes)), Must(c.marshal(uuidShapes()))
			if name == "gob" { // it writes the names of types too
				old := uuidShapes()
				old.Plain = uuid.Nil
				Check(t, c.unmarshal(got, &old))
				Equal(t, "read as UUIDs", old, uuidShapes())
			} else {
				Equal(t, "bytes", fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
			}

			var read shapes[opaque.ID, opaque.NullID, OrderID]
			Check(t, c.unmarshal(want, &read))
			Equal(t, "read from UUIDs", read, opaqueShapes)
		})
	}
}

// passNumber has a client encode its guess at a number, and a server decode an ID.
func passNumber[Guess any](t *testing.T, guess Guess) {
	t.Helper()
	all := maps.Clone(codecs)
	all["bson"] = codec{bson.Marshal, bson.Unmarshal}
	for name, c := range all {
		var got holder[opaque.ID]
		if err := c.unmarshal(Must(c.marshal(holder[Guess]{guess})), &got); err == nil {
			t.Errorf("%s read %T %v as ID %d", name, guess, guess, got.Key.Number())
		}
	}
}

func TestDecodersTakeNoNumberForOpaque(t *testing.T) {
	octets := binary.BigEndian.AppendUint64(nil, uint64(Number))
	var list []int
	for _, octet := range octets {
		list = append(list, int(octet))
	}
	passNumber(t, Number.Int64())
	passNumber(t, Decimal)
	passNumber(t, octets)
	passNumber(t, [8]byte(octets))
	passNumber(t, list)
}

func TestBSONRefusesOpaque(t *testing.T) {
	_, err := bson.Marshal(holder[opaque.ID]{Opaque})
	ErrorSays(t, err, "string field")
	_, err = bson.Marshal(holder[opaque.NullID]{opaqueShapes.Nullable})
	ErrorSays(t, err, "string field")
	_, err = bson.Marshal(holder[OrderID]{opaqueShapes.Embedding})
	ErrorSays(t, err, "string field")

	var read holder[string]
	Check(t, bson.Unmarshal(Must(bson.Marshal(holder[string]{Opaque.String()})), &read))
	Equal(t, "ID", Must(opaque.Parse(read.Key)), Opaque)
}

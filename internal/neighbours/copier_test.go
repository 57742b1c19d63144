package neighbours

import (
	"testing"

	"github.com/jinzhu/copier"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// asText returns copier's converters between an ID type and a string.
func asText[ID interface{ String() string }](parse func(string) (ID, error)) []copier.TypeConverter {
	var zero ID
	return []copier.TypeConverter{
		{SrcType: zero, DstType: "", Fn: func(id any) (any, error) { return id.(ID).String(), nil }},
		{SrcType: "", DstType: zero, Fn: func(text any) (any, error) { return parse(text.(string)) }},
	}
}

type holder[T any] struct{ Key T }

func copied[To, From any](from From, option copier.Option) (To, error) {
	var to holder[To]
	err := copier.CopyWithOption(&to, holder[From]{from}, option)
	return to.Key, err
}

func TestCopierNeedsConverters(t *testing.T) {
	var none copier.Option
	Equal(t, "sqltype.ID as a string", Must(copied[string](Number, none)), "\uFFFD")
	Equal(t, "opaque.ID as a string", Must(copied[string](Opaque, none)), "\uFFFD")
	Equal(t, "a UUID as an opaque.ID", Must(copied[opaque.ID](Sealed, none)), opaque.ID{})
	// copier calls Scan, which trusts its input.
	Equal(t, "a guessed number as an opaque.ID", Must(copied[opaque.ID](Decimal, none)), Opaque)

	decimal := copier.Option{Converters: asText(sqltype.Parse)}
	Equal(t, "converted sqltype.ID", Must(copied[string](Number, decimal)), Decimal)
	Equal(t, "converted decimal", Must(copied[sqltype.ID](Decimal, decimal)), Number)

	sealed := copier.Option{Converters: asText(opaque.Parse)}
	Equal(t, "converted opaque.ID", Must(copied[string](Opaque, sealed)), Sealed)
	Equal(t, "converted UUID", Must(copied[opaque.ID](Sealed, sealed)), Opaque)
	_, err := copied[opaque.ID](Decimal, sealed)
	ErrorSays(t, err, "it is a number")

	own := copier.Option{Converters: asText(sqltype.ParseAs[OrderID])}
	Equal(t, "converted OrderID", Must(copied[string](OrderID{ID: Opaque}, own)), Sealed)
}

// A converter is for one exact pair of types.
func TestCopierNeedsMoreConvertersForPointersAndSlices(t *testing.T) {
	option := copier.Option{Converters: asText(opaque.Parse)}
	Equal(t, "pointer", Must(copied[string](&Opaque, option)), "\uFFFD")
	Equal(t, "slice", Must(copied[[]string]([]opaque.ID{Opaque}, option)), []string{""})

	option.Converters = []copier.TypeConverter{
		{SrcType: &Opaque, DstType: "", Fn: func(id any) (any, error) { return id.(*opaque.ID).String(), nil }},
		{SrcType: []opaque.ID{}, DstType: []string{}, Fn: func(ids any) (any, error) {
			var texts []string
			for _, id := range ids.([]opaque.ID) {
				texts = append(texts, id.String())
			}
			return texts, nil
		}},
	}
	Equal(t, "converted pointer", Must(copied[string](&Opaque, option)), Sealed)
	Equal(t, "converted slice", Must(copied[[]string]([]opaque.ID{Opaque}, option)), []string{Sealed})
}

func TestCopierCopiesBetweenFieldsOfOneType(t *testing.T) {
	present := opaque.NullID{ID: Opaque, Valid: true}
	for _, option := range []copier.Option{{}, {DeepCopy: true}} {
		Equal(t, "sqltype.ID", Must(copied[sqltype.ID](Number, option)), Number)
		Equal(t, "opaque.ID", Must(copied[opaque.ID](Opaque, option)), Opaque)
		Equal(t, "pointer", Must(copied[*opaque.ID](&Opaque, option)), &Opaque)
		Equal(t, "slice", Must(copied[[]opaque.ID]([]opaque.ID{Opaque}, option)), []opaque.ID{Opaque})
		Equal(t, "NullID", Must(copied[opaque.NullID](present, option)), present)
		Equal(t, "OrderID", Must(copied[OrderID](OrderID{ID: Opaque}, option)), OrderID{ID: Opaque})
	}
}

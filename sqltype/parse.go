package sqltype

// MustParse is [Parse] for fixtures: it panics on an error.
func MustParse(s string) ID {
	id, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return id
}

// ParseAs reads text into an entity's own key type: a struct that embeds [ID]
// or opaque.ID. It takes the text that the embedded type does.
//
//	type UserID struct{ sqltype.ID }
//
//	id, err := sqltype.ParseAs[UserID](r.PathValue("id"))
func ParseAs[T any, P interface {
	*T
	UnmarshalParam(param string) error
}](s string) (T, error) {
	var key T
	err := P(&key).UnmarshalParam(s)
	return key, err
}

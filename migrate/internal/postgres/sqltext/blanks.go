package sqltext

import "regexp"

// typedBlank matches a NULL or an empty array whose type could be that of keys. It also matches quoted
// text, so as to step over that.
var typedBlank = regexp.MustCompile(`(\bNULL|'\{\}'|\bARRAY\[\])::(uuid|text|bpchar|character varying)\b(\[\])?` +
	`|"[^"]*"|'[^']*'`)

// Blanks is a definition that is cut into parts after each NULL and empty array. PostgreSQL prints
// those with the type of what stands beside them, which may be a key. Each field has all the parts.
type Blanks struct {
	// Printed has the blanks as they were, and Untyped has them with no type.
	Printed, Untyped []string
	// Bigint has bigint in place of uuid.
	Bigint []string
}

// CutAtBlanks cuts a definition after each of its blanks.
func CutAtBlanks(sql string) Blanks {
	var b Blanks
	done := 0
	for _, match := range typedBlank.FindAllStringSubmatchIndex(sql, -1) {
		if match[2] < 0 {
			continue
		}
		before, printed := sql[done:match[0]], sql[match[0]:match[1]]
		value, typeName, brackets := sql[match[2]:match[3]], sql[match[4]:match[5]], sql[match[5]:match[1]]
		untyped, bigint := value, printed
		if value == "ARRAY[]" {
			untyped = "'{}'"
		}
		if typeName == "uuid" {
			bigint = value + "::bigint" + brackets
		}
		b.add(before+printed, before+untyped, before+bigint)
		done = match[1]
	}
	b.add(sql[done:], sql[done:], sql[done:])
	return b
}

func (b *Blanks) add(printed, untyped, bigint string) {
	b.Printed = append(b.Printed, printed)
	b.Untyped = append(b.Untyped, untyped)
	b.Bigint = append(b.Bigint, bigint)
}

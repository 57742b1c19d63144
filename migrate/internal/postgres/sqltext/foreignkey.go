package sqltext

import "slices"

// RenameInForeignKey passes each column of a foreign key's definition through child or parent. The
// definition has up to three lists: the child's columns, the parent's, and the child's that a delete sets.
func RenameInForeignKey(def string, child, parent func(column string) string) string {
	tokens := scan(def)
	lists, inList := 0, false
	for i, t := range tokens {
		switch {
		case t == "(":
			lists++
			inList = true
		case t == ")":
			inList = false
		case inList && t != "," && t != " ":
			rename := child
			if lists == 2 {
				rename = parent
			}
			if name := rename(t.name()); name != t.name() {
				tokens[i] = token(Ident(name))
			}
		}
	}
	return join(tokens)
}

// ToPrimaryKey takes the parent's columns out of a foreign key's definition, so that it rests on the
// parent's primary key and on no other index of those columns.
func ToPrimaryKey(def string) string {
	head, rest, _ := Cut(def, "REFERENCES")
	tokens := scan(rest)
	first, last := slices.Index(tokens, "("), slices.Index(tokens, ")")
	return head + "REFERENCES" + join(slices.Delete(tokens, first, last+1))
}

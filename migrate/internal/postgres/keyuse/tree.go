package keyuse

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Tree is a pg_node_tree: a query or an expression as PostgreSQL has parsed and stored it. Its text
// is made of nodes, {KIND :field value ...}, of lists, (item ...), and of words.
type Tree struct {
	// kind is set for a node, and word for a word.
	kind, word string
	// fields has a node's fields by their names, and items has them, or a list's items, in order.
	fields map[string]*Tree
	items  []*Tree
}

var errMalformed = errors.New("the stored expression is not in a form that this release can read")

// Parse reads a tree. Empty text gives nil, which stands for an absent expression.
func Parse(text string) (*Tree, error) {
	if text == "" {
		return nil, nil
	}
	p := &parser{rest: text}
	tree := p.value(p.next())
	if p.failed || p.next() != "" {
		return nil, errMalformed
	}
	return tree, nil
}

type parser struct {
	rest   string
	failed bool
}

// next returns a bracket or a word, with any backslashes still in it, or "" at the end.
func (p *parser) next() string {
	const spaces, brackets = " \n\t", "(){}"
	p.rest = strings.TrimLeft(p.rest, spaces)
	end := 0
	for end < len(p.rest) && strings.IndexByte(spaces+brackets, p.rest[end]) < 0 {
		if p.rest[end] == '\\' {
			end++
		}
		end++
	}
	end = min(max(end, 1), len(p.rest))
	token := p.rest[:end]
	p.rest = p.rest[end:]
	return token
}

func (p *parser) value(token string) *Tree {
	switch token {
	case "{":
		return p.node()
	case "(":
		return p.list()
	case "<>":
		return nil
	case "", ")", "}":
		p.failed = true
		return nil
	default:
		return &Tree{word: token}
	}
}

func (p *parser) list() *Tree {
	list := &Tree{}
	for token := p.next(); token != ")" && !p.failed; token = p.next() {
		list.items = append(list.items, p.value(token))
	}
	return list
}

func (p *parser) node() *Tree {
	node := &Tree{kind: p.next(), fields: map[string]*Tree{}}
	for token := p.next(); token != "}" && !p.failed; token = p.next() {
		name, isField := strings.CutPrefix(token, ":")
		if !isField {
			// The bytes of a constant follow its first word.
			node.items = append(node.items, p.value(token))
			continue
		}
		value := p.value(p.next())
		if name == "location" {
			continue // It is a place in the SQL, in which equal expressions differ.
		}
		node.fields[name] = value
		node.items = append(node.items, value)
	}
	return node
}

// The methods below take nil for an empty tree, so that a caller can reach for what may be absent.

func (t *Tree) field(name string) *Tree {
	if t == nil {
		return nil
	}
	return t.fields[name]
}

func (t *Tree) list(field string) []*Tree {
	if list := t.field(field); list != nil {
		return list.items
	}
	return nil
}

func (t *Tree) text(field string) string {
	if word := t.field(field); word != nil {
		return word.word
	}
	return ""
}

func (t *Tree) is(field string) bool { return t.text(field) == "true" }

// number returns a field that holds a number, or zero.
func (t *Tree) number(field string) int {
	n, _ := strconv.Atoi(t.text(field))
	return n
}

func (t *Tree) oid(field string) uint32 {
	n, _ := strconv.ParseUint(t.text(field), 10, 32)
	return uint32(n)
}

// nth returns an item by its position from 1, or the zero value if there is none.
func nth[T any](items []T, position int) (item T) {
	if position >= 1 && position <= len(items) {
		return items[position-1]
	}
	return item
}

// nodes returns the nodes of one kind, at any depth.
func (t *Tree) nodes(kind string) []*Tree {
	if t == nil {
		return nil
	}
	var found []*Tree
	if t.kind == kind {
		found = append(found, t)
	}
	for _, item := range t.items {
		found = append(found, item.nodes(kind)...)
	}
	return found
}

func same(a, b *Tree) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.kind == b.kind && a.word == b.word && slices.EqualFunc(a.items, b.items, same)
}

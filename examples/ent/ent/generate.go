// Package ent is the client that ent generates from the schema folder.
package ent

//go:generate go tool ent generate ./schema

// Package graph is a client with every kind of edge and key.
package graph

//go:generate go tool ent generate --feature sql/upsert ./schema

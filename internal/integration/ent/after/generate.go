// Package after is package before, as it is once the migration is finalized.
package after

//go:generate go tool ent generate --feature sql/upsert ./schema

// Package before is an application with UUID keys, as it is before the migration.
package before

//go:generate go tool ent generate ./schema

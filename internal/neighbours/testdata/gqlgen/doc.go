// Package gqlgen passes each ID type through a server that gqlgen generated.
package gqlgen

//go:generate go tool gqlgen generate

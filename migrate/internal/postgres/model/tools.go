package model

// StandInTrigger marks a stand-in, and refuses writes to it.
const StandInTrigger = LastTrigger + "_stand_in"

// StandInPrefix begins the name of a stand-in's function.
const StandInPrefix = LastTrigger + "_for_"

// StandIn shows a migration tool's table in a view schema, where the tool looks for it. Without one,
// the tool would take the database for empty and run its first migration again. Stand-ins are no
// part of the plan: the catalog says which exist.
type StandIn struct {
	Name
	// Copy is set for a table that a trigger keeps equal to the original. Any other stand-in is a view.
	Copy bool

	// The rest is known only of a stand-in that is about to be made.
	Original Name
	Columns  []string
	Grants   []Grant
	// ReplacesView is set if a view has stood in so far.
	ReplacesView bool
}

package supplied

import "strings"

// WithLocalSettings returns the SQL with each SET and RESET of a setting made to end with the transaction.
func WithLocalSettings(sql string) string {
	var local strings.Builder
	done := 0
	for _, s := range Parse(sql) {
		verb, rest := s.Tokens[0], s.Tokens[1:].Skip("session")
		if s.Kind != Setting || !verb.Is("set", "reset") || len(rest) == 0 || rest[0].Is("local", "transaction") {
			continue
		}
		end := rest[len(rest)-1].End
		local.WriteString(sql[done:verb.Start] + "SET LOCAL " + sql[rest[0].Start:end])
		switch {
		case verb.Is("set"):
		case rest[0].Is("time"):
			local.WriteString(" DEFAULT")
		default:
			local.WriteString(" TO DEFAULT")
		}
		done = end
	}
	return local.String() + sql[done:]
}

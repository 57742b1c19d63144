package routine

import (
	"regexp"
	"strings"
)

// partitionCode matches code that adds, detaches or lists the partitions of a table whose schema it leaves unsaid.
var partitionCode = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`\bpartition\s+of\s*[^.\s]+(\s|$)`,
	`\s[^.\s]+\s+(attach|detach)\s+partition\b`,
	`\b(pg_inherits|pg_partition_tree)\b`,
}, "|"))

// notePartitionCode has such code see the tables. It often takes the table's name from its caller, so
// the names in it do not tell which table it works on.
func (s *Schema) notePartitionCode(f *Function, report *Report) {
	if s.HasPartitions && partitionCode.MatchString(f.Body) {
		report.NeedsTables, report.FollowsPath = true, true
	}
}

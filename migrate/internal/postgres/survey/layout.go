package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

var (
	leaseRights = kind{"lease_rights", "Grant the role SELECT on it."}
	otherLayout = kind{"layout_not_leased", "Use the application's layout."}
	lateLayout  = kind{
		"late_layout",
		`Give the application this layout; or run "snowkey migrate rollback --purge" and start again with the application's.`,
	}
)

// checkLayout refuses a layout under which migrated IDs could equal leased ones.
func (s *survey) checkLayout(ctx context.Context) error {
	const namespaces = "snowkey.lease_namespaces"
	if !s.session.HasLeases {
		return nil
	}
	if !s.session.MayReadLeases {
		s.block(leaseRights, namespaces,
			"cannot be read by this role, so the layout cannot be checked against the generators'")
		return nil
	}
	leased, err := s.read(ctx, "SELECT DISTINCT layout FROM "+namespaces+" ORDER BY 1")
	if err != nil {
		return fmt.Errorf("read %s: %w", namespaces, err)
	}
	if len(leased) == 0 || slices.Contains(leased, s.Plan.Bits.Layout) {
		return nil
	}
	object := "layout " + s.Plan.Bits.Layout
	problem := "is used by no lease namespace in this database, so its IDs could equal leased ones: they use " +
		strings.Join(leased, " and ")
	if s.underWay {
		s.block(lateLayout, object, problem)
		return nil
	}
	var remedies []remedy
	for _, layout := range leased {
		remedies = append(remedies, remedy{{"--layout", layout}})
	}
	s.block(otherLayout, object, problem, remedies...)
	return nil
}

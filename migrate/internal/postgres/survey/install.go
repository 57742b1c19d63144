package survey

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
)

var (
	layoutNotInstalled = kind{"layout_not_installed", "Use the installed layout."}
	installOwner       = kind{
		"install_owner",
		"Connect as a member of that role; or give the function, and the sequences snowkey.slots and " +
			"snowkey.slots_version, to the tables' owner with ALTER ... OWNER TO.",
	}
)

// checkInstall makes sure that the migration can share snowkey.next_id() with an earlier install.
func (s *survey) checkInstall(ctx context.Context) error {
	install, err := catalog.ReadInstall(ctx, s.tx)
	if install == nil {
		return err
	}
	if install.OtherOwner != "" {
		s.block(installOwner, "snowkey.next_id()",
			"was installed by the role "+install.OtherOwner+", and this role cannot make it again")
	}
	if !s.session.MayUseSnowkey {
		return nil // checkRights has refused that.
	}
	answer, err := s.read(ctx, "SELECT snowkey.installed_layout()")
	if err != nil {
		return fmt.Errorf("read the installed layout: %w", err)
	}
	if installed := answer[0]; installed != s.Plan.Bits.Layout {
		s.block(layoutNotInstalled, "layout "+s.Plan.Bits.Layout,
			"is not the one of snowkey install, so its IDs could equal those given out in "+installed,
			remedy{{"--layout", installed}})
	}
	return nil
}

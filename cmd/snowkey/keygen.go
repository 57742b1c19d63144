package main

import (
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"
)

// keysVariable is the environment variable from which the command reads keys.
const keysVariable = "SNOWKEY_KEYS"

func newKeygenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "keygen",
		Short: "Make a secret key for opaque IDs",
		Long: `Print one random key of 64 hex digits, for opaque.SetKeys and $SNOWKEY_KEYS.

Keep it secret, and back it up. Whoever has it can read and make your IDs, and
without it the UUIDs that clients hold name no row.`,
		Example: "  (umask 077 && snowkey keygen > snowkey.key)",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var key [32]byte
			if _, err := rand.Read(key[:]); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%x\n", key)
			return err
		},
	}
}
